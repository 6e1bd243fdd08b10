#include "render/plan.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <optional>

#include "core/cancel.hpp"
#include "core/error.hpp"
#include "core/narrow.hpp"
#include "core/split.hpp"
#include "core/threads.hpp"
#include "dataset/range_filter.hpp"
#include "render/absorption/sieve.hpp"
#include "render/camera/in_doubles.hpp"
#include "render/culling.hpp"
#include "render/kernels/depths-inl.hpp"
#include "render/one_period.hpp"
#include "render/size_classes.hpp"

namespace hubble {
namespace {

constexpr double most_pieces = 1e7;          // More would take minutes and gigabytes.
constexpr double deepest_float_zoom = 3000;  // Pixels from the origin at which floats err by 1/5000 of a pixel.

double size_of(Interval range) { return std::max(std::abs(range.low), std::abs(range.high)); }

double farthest_in(const Box& box) { return largest(glm::max(glm::abs(box.low), glm::abs(box.high))); }

bool is_simple(const Field& field) { return field.is_column() || field.is_constant(); }

bool is_simple(const Batch& batch) {
  return std::ranges::all_of(batch.position, &Field::is_column) && is_simple(batch.mass) && is_simple(batch.h) &&
         is_simple(batch.value) && batch.weight.is_constant() && batch.weight.offset() == 1;
}

void set_center(Piece& piece, Vec3 center) {
  for (int axis = 0; axis < 3; ++axis) {
    const Split parts = split_in_two(center[axis]);
    piece.center[axis] = parts.high;
    piece.center_low[axis] = parts.low;
  }
}

// Empty if all cells must be looked at: where many are in view, or are not drawn where the group's tree has them.
std::optional<std::vector<uint32_t>> cells_of_zoom(const Batch& batch, const View& view,
                                                   const std::function<bool(const Box&)>& shows) {
  const Group& group = *batch.group;
  if (!group.keeps_tree() || view.tiled() || 4 * view.width > largest(group.bounds().size())) return std::nullopt;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (batch.position[axis] != group.field(position_names[axis])) return std::nullopt;
  }
  // One thread walks the tree, which has two nodes for each cell. All threads share the cells themselves.
  const size_t most = group.cells().size() / (2 * static_cast<size_t>(thread_count()));
  return leaves_in_view(*group.tree(), wrap(view.center, view.period), view.period, most, shows);
}

// The sheets of particles that lie at these places on the stack's axis, and are at most so many sheets wide.
SheetSpan sheets_reached(const KernelStack& stack, Interval places, double width) {
  const double low = (places.low - stack.low) / stack.step, high = (places.high - stack.low) / stack.step;
  const double rounding = 0x1p-20 * (std::abs(stack.low / stack.step) + stack.sheets);
  const double reach = reach_of(stack.shape) * width * (1 + 0x1p-20) + rounding;
  const double first = std::floor(low - reach), last = std::floor(high + reach), sheets = stack.sheets;
  if (stack.wraps) {
    if (!(last - first < sheets && std::abs(first) < 0x1p30)) return {0, stack.sheets};
    return {static_cast<int>(first - sheets * std::floor(first / sheets)), static_cast<int>(last - first) + 1};
  }
  if (!(first <= last && last >= 0 && first < sheets)) return {};
  const auto begin = static_cast<int>(std::max(first, 0.0));
  return {begin, static_cast<int>(std::min(last + 1, sheets)) - begin};
}

// Where among the planes of depth the particles of a shadow may lie. The margin is for the kernels' floats.
Interval planes_reached(const DepthPlanes& planes, const KernelCamera& camera, const Shadow& shadow) {
  const Rectangle& centers = shadow.centers;
  const double margin = 0x1p-18 * (size_of(shadow.depths) + std::abs(planes.tilt[0]) * camera.width +
                                   std::abs(planes.tilt[1]) * camera.height);
  const auto before = [&](bool is_front) {
    const int x = (planes.tilt[0] > 0) == is_front ? centers.left : centers.right;
    const int y = (planes.tilt[1] > 0) == is_front ? centers.bottom : centers.top;
    const float z = saturated(is_front ? shadow.depths.high + margin : shadow.depths.low - margin);
    const scalar::OneLane<float> lane;
    return scalar::planes_before(
        lane, planes, scalar::height_of(lane, planes, camera, {static_cast<float>(x), static_cast<float>(y), z}));
  };
  return {before(true), before(false)};
}

}  // namespace

// Plans one cell after another, for one thread.
class Plan::CellPlanner {
 public:
  CellPlanner(const Plan& plan, const Batch& batch, std::vector<Piece>& pieces)
      : plan_(plan),
        view_(plan.view_),
        batch_(batch),
        positions_(batch.positions()),
        pieces_(pieces),
        extent_(plan.frustum_.extent()),
        center_(wrap(view_.center, view_.period)),
        has_stages_(plan.plugins_.has_stages()) {
    needs_ = plan.frustum_.needs();
    if (plan.job_.staged) needs_ |= staging;
    const bool has_lines = plan.job_.stack.sheets > 0 && plan.job_.stack.depths.count == 0;
    if (!is_simple(batch) || plan.calls_libraries() || plan.job_.stages.has_spin || has_lines) needs_ |= general;
  }

  void plan(size_t cell) {
    cell_ = cell;
    piece_ = {.needs = needs_, .cell = batch_.group->cells()[cell]};
    for (const RangeFilter& filter : batch_.filters) {
      const Passing some = passing(filter, cell);
      if (some == Passing::none) return;
      if (some == Passing::some) piece_.needs |= filtering | (plan_.job_.stack.depths.count > 0 ? 0U : general);
    }
    has_nan_ = batch_.h.has_nan(cell) || batch_.mass.has_nan(cell) || batch_.value.has_nan(cell) ||
               batch_.weight.has_nan(cell) || batch_.position[0].has_nan(cell) || batch_.position[1].has_nan(cell);
    if (has_nan_) piece_.needs |= general;
    take_portion();

    Box box = positions_.bounds(cell);
    const double farthest = farthest_in(box);
    if (batch_.has_residuals && plan_.needs_residuals(box)) piece_.needs |= general | residuals;
    const double rounding = batch_.has_residuals && (piece_.needs & residuals) == 0 ? 0x1p-23 * farthest : 0;
    box = {box.low - center_ - rounding, box.high - center_ + rounding};
    h_ = batch_.h.bounds(cell);
    h_ = {std::max(h_.low, 0.0), std::max(h_.high, 0.0)};
    intact_ = true;
    density_gain_ = 1;
    support_in_box_ = false;

    // Every copy of an unmoved particle is drawn in a tiling, so it does not matter which is the wrapped one.
    const Vec3 center = view_.tiled() && !has_stages_ ? center_ : wrap_box(box);
    set_center(piece_, center);
    if (has_stages_ && !pass_through_plugins(box)) return;
    if (view_.tiled()) {
      add_copies(box, center);
    } else if (!plan_.aligned_ || !plan_.mode_.is_in_plane) {
      add(box);  // The box lies about the picture's middle, so no image of a cell is nearer to the picture than this.
    } else if (plan_.aligned_->holds_plane()) {
      add(plan_.aligned_->nearest_to_plane(box));
    }
  }

 private:
  // Each cell rounds differently, so that a portion smaller than one particle a cell is still fair.
  void take_portion() {
    const uint32_t begin = piece_.cell.begin, count = piece_.cell.count;
    const double golden = static_cast<double>(cell_ + 1) * std::numbers::phi, dither = golden - std::floor(golden);
    const auto place = [&](double fraction) {
      return std::min(count, static_cast<uint32_t>(fraction * count + dither));
    };
    piece_.begin = begin + place(plan_.portion_.from);
    piece_.count = place(plan_.portion_.to) - place(plan_.portion_.from);
  }

  // Moves a box of offsets into the period about the centre. Returns the centre from which it then needs no wrapping,
  // unless it straddles the period's edge.
  Vec3 wrap_box(Box& box) {
    Vec3 center = center_;
    for (int axis = 0; axis < 3; ++axis) {
      const double period = view_.period[axis];
      if (period <= 0) continue;
      const double turns = std::floor(box.low[axis] / period + 0.5);
      if (turns == std::floor(box.high[axis] / period + 0.5)) {
        center[axis] += turns * period;
        box.low[axis] -= turns * period;
        box.high[axis] -= turns * period;
      } else {
        piece_.needs |= wrapping;
        box.low[axis] = -period / 2;
        box.high[axis] = period / 2;
      }
    }
    return (piece_.needs & wrapping) != 0 ? center_ : center;
  }

  bool pass_through_plugins(Box& box) {
    const plugin::CellImage image =
        plan_.plugins_.image_of({box.middle(), 0.5 * glm::length(box.size()) + 2 * h_.high});
    if (image.fate == HUBBLE_DROPPED) return false;
    if (image.untouched && !view_.tiled()) {
      piece_.needs &= ~staging;
      return true;
    }
    intact_ = false;
    piece_.keeps_mass = image.intact;
    density_gain_ = image.intact && !plan_.job_.of_quantity ? image.most_density_gain : infinity;
    bounded_ = image.fate == HUBBLE_BOUNDED;
    if ((plan_.plugins_.changes() & (HUBBLE_POSITION | HUBBLE_H)) == 0) return true;
    h_ = {0, bounded_ && h_.high > 0 ? std::min(h_.high * image.most_stretch, image.sphere.radius / 2) : 0};
    // What may land anywhere is drawn whole; in a tiling, as if it stayed within a period or so of the centre.
    const double anywhere = view_.tiled() ? largest(view_.period) : 1e30 * view_.pixel();
    const Sphere sphere = bounded_ ? image.sphere : Sphere{Vec3{0}, anywhere};
    const double radius = view_.tiled() ? std::min(sphere.radius, 4 * anywhere) : sphere.radius;
    box = {sphere.center - radius, sphere.center + radius};
    support_in_box_ = true;
    return true;
  }

  double support() const { return plan_.support_of(support_in_box_ ? 0 : h_.high); }

  SheetSpan sheets_of(const Shadow& shadow) const {
    const KernelStack& stack = plan_.job_.stack;
    if (stack.depths.count > 0)
      return sheets_reached(stack, planes_reached(stack.depths, plan_.job_.camera, shadow), stack.fixed_width());
    if (stack.is_grid) return sheets_reached(stack, shadow.depths, stack.is_mesh() ? 1 : support() / 2 / view_.pixel());
    return sheets_reached(stack, batch_.along.bounds(cell_), size_of(batch_.blur.bounds(cell_)) / stack.step);
  }

  void add_copies(const Box& box, Vec3 center) {
    cancellation_point();  // The copies of one cell may take milliseconds.
    const Tiles tiles(box, support(), extent_, view_.period);
    const double count = tiles.count();
    const size_t cells = batch_.cells ? batch_.cells->size() : batch_.group->cells().size();
    if (!(count <= Tiles::most && count * static_cast<double>(cells) <= most_pieces)) {
      throw usage_error("this view of the tiling takes {:.3g} copies of the box; lower the width or the depth", count);
    }
    for (int i = 0; i < static_cast<int>(count); ++i) {
      const Vec3 shift = tiles.shift(i);
      piece_.copy = 0;
      for (int axis = 0; axis < 3; ++axis)
        piece_.copy = mixed_with(piece_.copy, static_cast<float>(shift[axis]) + 0.0F);
      if (has_stages_) {
        for (int axis = 0; axis < 3; ++axis) piece_.shift[axis] = static_cast<float>(shift[axis]);
      } else {
        set_center(piece_, center - shift);
      }
      add({box.low + shift, box.high + shift});
    }
  }

  void add(const Box& box) {
    const std::optional<Shadow> shadow = plan_.frustum_.shadow_of(box, support());
    if (!shadow) return;
    const bool is_stacked = plan_.job_.stack.sheets > 0;
    if (is_stacked) piece_.sheets = sheets_of(*shadow);
    if (is_stacked && piece_.sheets.count == 0) return;
    if (piece_.count == 0 && !plan_.job_.is_smooth) return;

    Piece& piece = pieces_.emplace_back(piece_);
    if (shadow->is_cut) piece.needs |= depth_cut;
    piece.reach = shadow->reach;  // Without plugins this must hold every particle, or Blanking loses some.
    piece.centers = shadow->centers;
    piece.least_h = static_cast<float>(plan_.drawn_h(h_.low) * shadow->scale.low);
    piece.most_h = static_cast<float>(plan_.drawn_h(h_.high) * shadow->scale.high);
    const Interval value = batch_.value.bounds(cell_);
    piece.most_value = static_cast<float>(intact_                     ? value.high
                                          : std::isinf(density_gain_) ? infinity
                                                                      : size_of(value) * density_gain_ * 1.001);
    const double mass = size_of(batch_.mass.bounds(cell_)) * size_of(batch_.weight.bounds(cell_));
    piece.most_amount = static_cast<float>(mass * shadow->scale.high * shadow->scale.high);

    piece.is_inside = intact_ && is_well_inside(box, piece.reach);
    const bool may_miss_stack = plan_.job_.stack.sheets != plan_.job_.stack.depths.count;
    const bool shows_all = intact_ && !has_nan_ && !may_miss_stack && (piece.needs & (filtering | depth_cut)) == 0;
    if (plan_.job_.is_smooth) {
      piece.classes = classes_of(piece, shows_all && piece.is_inside && !plan_.job_.is_in_plane);
    } else if (shows_all && (piece.needs & perspective) == 0 && piece.count == piece.cell.count && shadow->is_inside &&
               piece.reach.area() == 1) {
      make_lump(piece);
    }
  }

  // By a whole pixel, which is far more than floats err at such offsets.
  bool is_well_inside(const Box& box, const Rectangle& reach) const {
    return reach.left > 0 && reach.bottom > 0 && reach.right < view_.size.width && reach.top < view_.size.height &&
           farthest_in(box) < 1e5 * view_.pixel();
  }

  ClassesReached classes_of(const Piece& piece, bool all_count) const {
    constexpr float rounding = 1.001F;
    const auto reached = [](float h) { return static_cast<uint8_t>(SizeClasses::of(h) + 1); };
    return {all_count ? reached(piece.least_h / rounding) : uint8_t{0},
            reached(intact_ ? piece.most_h * rounding : SizeClasses::largest_h)};
  }

  void make_lump(Piece& piece) const {
    if (plan_.job_.rule == Merge::max && is_simple(batch_.value)) {
      piece.is_lump = true;
      piece.lump = piece.most_value;
    } else if (plan_.job_.rule == Merge::sum && !plan_.job_.of_quantity && batch_.weight.is_constant()) {
      piece.is_lump = true;
      piece.lump = batch_.mass.sum(cell_, piece.count) * batch_.weight.offset();
    }
  }

  const Plan& plan_;
  const View& view_;
  const Batch& batch_;
  Group::Positions positions_;
  std::vector<Piece>& pieces_;
  Box extent_;
  Vec3 center_;  // The image nearest the origin: subtracting periods from a position near it is then exact.
  bool has_stages_;
  uint32_t needs_ = 0;

  // Of the cell in hand.
  size_t cell_ = 0;
  Piece piece_;
  Interval h_;
  bool has_nan_ = false;
  bool intact_ = true;
  bool bounded_ = true;
  bool support_in_box_ = false;
  double density_gain_ = 1;
};

Recipe recipe_of(const Layer& layer, bool of_quantity) {
  const ModeInfo& mode = info_of(layer.mode);
  if (!of_quantity) return mode.plain;
  return mode.is_weighted && layer.statistic == Statistic::std ? spread_recipe : mode.of_quantity;
}

Plan::Plan(const View& view, const Layer& layer, bool of_quantity, Portion portion, const plugin::Pipeline& plugins)
    : mode_(info_of(layer.mode)),
      recipe_(recipe_of(layer, of_quantity)),
      dimensions_(layer.dimensions()),
      view_(view),
      frustum_(view, mode_.is_in_plane),
      portion_(portion),
      plugins_(plugins) {
  job_ = {.mode = layer.mode,
          .is_smooth = mode_.is_smooth,
          .is_in_plane = mode_.is_in_plane,
          .of_quantity = of_quantity,
          .camera = for_kernels(frustum_.camera())};
  job_.rule = mode_.plain.rule;
  job_.planes = recipe_.planes;
  job_.least_h = saturated(layer.least_h / view.pixel());
  job_.most_h = static_cast<float>(std::min(layer.most_h / view.pixel(), largest_float));
  for (int axis = 0; axis < 3; ++axis) {
    const Split period = split_in_two(view.period[axis]);
    job_.period.high[axis] = period.high;
    job_.period.low[axis] = period.low;
  }
  // What a plugin has moved no longer repeats with the period.
  if ((mode_.is_smooth || layer.stack.is_grid()) && (plugins.changes() & HUBBLE_POSITION) == 0)
    aligned_ = AlignedBox::seen_in(view, frustum_.camera());
  set_stack(layer.stack);
  if (aligned_) job_.faces = aligned_->faces();
  if (plugins.has_stages() && plugins.fused() != nullptr) {
    job_.staged = true;
    job_.stages = *plugins.fused();
  }
}

void Plan::set_stack(const Stack& stack) {
  job_.stack = {.sheets = stack.sheets, .shape = stack.shape, .is_grid = stack.is_grid(), .depths = stack.depths};
  if (!stack.is_grid()) {
    job_.stack.low = static_cast<float>(stack.low);
    if (!stack.quantity.empty()) job_.stack.step = static_cast<float>((stack.high - stack.low) / stack.sheets);
    return;
  }
  const bool is_cubic = view_.size == Size{stack.sheets, stack.sheets} && view_.perspective == 0;
  HUBBLE_CHECK(is_cubic && mode_.is_column && mode_.is_smooth == (stack.shape == LineShape::sph),
               "a grid of {} cells a side is drawn by {} on {}x{} pixels", stack.sheets, mode_.name, view_.size.width,
               view_.size.height);
  job_.stack.low = -0.5F * static_cast<float>(stack.sheets);
  job_.stack.wraps = aligned_ && is_one_period(view_.width, view_.period);
  if (!job_.stack.wraps || !mode_.is_smooth) aligned_.reset();
}

double Plan::drawn_h(double h) const {
  return std::min<double>(std::max<double>(h / view_.pixel(), job_.least_h), job_.most_h);
}

double Plan::support_of(double h) const {
  return (job_.stack.is_mesh() ? 1.5 : job_.is_smooth ? 2 * drawn_h(h) : 0) * view_.pixel();
}

Plan Plan::for_sheet(int sheet) const {
  Plan own = *this;
  own.job_.stack.sheet = sheet;
  return own;
}

double Plan::gain() const {
  if (job_.of_quantity) return 1;  // It would cancel in the mean.
  return scale_of_sums_ * std::pow(view_.pixel(), -dimensions_);
}

bool Plan::needs_residuals(const Box& box) const { return farthest_in(box) > deepest_float_zoom * view_.pixel(); }

void Plan::cut_into_pieces(Batch& batch) const {
  constexpr size_t grain = 128;  // A few thousand cells then keep 16 threads busy.
  const auto shows = [&, support = support_of(batch.h.magnitudes().most)](const Box& box) {
    return frustum_.shadow_of(aligned_ && mode_.is_in_plane ? aligned_->nearest_to_plane(box) : box, support)
        .has_value();
  };
  const auto chosen = batch.cells || plugins_.has_stages() ? batch.cells : cells_of_zoom(batch, view_, shows);
  const size_t cells = chosen ? chosen->size() : batch.group->cells().size();
  std::vector<std::vector<Piece>> runs((cells + grain - 1) / grain);
  parallel_ranges(cells, grain, [&](size_t begin, size_t end, int) {
    runs[begin / grain].reserve(end - begin);
    CellPlanner planner(*this, batch, runs[begin / grain]);
    for (size_t i = begin; i < end; ++i) planner.plan(chosen ? (*chosen)[i] : i);
  });
  batch.pieces.clear();
  batch.pieces.reserve(cells);
  for (const Pieces& run : runs) batch.pieces.insert(batch.pieces.end(), run.begin(), run.end());
}

}  // namespace hubble
