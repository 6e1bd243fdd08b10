#include "render/detail/viewfinder.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/threads.hpp"
#include "render/culling.hpp"

namespace hubble {
namespace {

constexpr double most_stretch = 64;  // A plugin may know no bound, and that block must not take the whole budget.

}  // namespace

// The variance of the map's error, and the map's sum, in coarse squares. The errors of different blocks are
// independent.
class Viewfinder::ErrorMap {
 public:
  explicit ErrorMap(Size size)
      : square_(std::ceil(std::max(size.width, size.height) / double{across})),
        size_(size),
        sums_(across * across + 2) {}

  void add_amount(double amount) { total() += amount; }
  void note_merged() { merged() = 1; }

  // The sum over the pixels of their squared errors.
  void add_error(const Rectangle& reach, double error) {
    const double density = error / std::max(reach.area(), 1);
    for (int row = reach.bottom / square_; row * square_ < reach.top; ++row) {
      const double in_row = density * overlap(row, reach.bottom, reach.top);
      for (int column = reach.left / square_; column * square_ < reach.right; ++column)
        sums_[row * across + column] += in_row * overlap(column, reach.left, reach.right);
    }
  }

  void add(const ErrorMap& other) { std::ranges::transform(sums_, other.sums_, sums_.begin(), std::plus()); }
  void add_other_ranks(const World& world) { world.all_reduce(sums_, Reduction::sum); }

  Likeness likeness() {
    double error = 0;
    for (int square = 0; square < across * across; ++square) {
      const int pixels = overlap(square % across, 0, size_.width) * overlap(square / across, 0, size_.height);
      error += std::sqrt(2 / std::numbers::pi * sums_[square] * pixels);  // The mean size of a normal deviate.
    }
    return {.is_merged = merged() > 0, .error = total() > 0 ? error / total() : 0};
  }

 private:
  static constexpr int across = 32;

  int overlap(int square, int from, int to) const {
    return std::max(std::min(to, (square + 1) * square_) - std::max(from, square * square_), 0);
  }
  double& total() { return sums_[across * across]; }
  double& merged() { return sums_.back(); }

  int square_;  // Its side, in pixels.
  Size size_;
  std::vector<double> sums_;
};

Viewfinder::Viewfinder(const LayerRequest& request, std::span<const levels::BlockTree* const> trees)
    : view_(request.interaction.view),
      layer_(request.layer),
      mode_(info_of(layer_.mode)),
      plugins_(request.plugins),
      trees_(trees),
      frustum_(view_, mode_.is_in_plane),
      extent_(frustum_.extent()),
      center_(wrap(view_.center, view_.period)) {
  if (mode_.is_in_plane && (plugins_.changes() & HUBBLE_POSITION) == 0)
    aligned_ = AlignedBox::seen_in(view_, frustum_.camera());
  Box all;
  double amount = 0, particles = 0;
  for (const levels::BlockTree* tree : trees) {
    all.include(tree->block(tree->root()).box);
    amount += tree->block(tree->root()).amount;
    particles += static_cast<double>(tree->block(tree->root()).particles);
  }
  mean_amount_ = amount / std::max(particles, 1.0);
  const double side = std::max(largest(all.size()), view_.pixel());
  const double depth = mode_.is_in_plane ? side / 16 : view_.tiled() ? view_.slab() : std::min(view_.slab(), side);
  background_ = amount / side / side * (depth / side);
}

double Viewfinder::support_of(double h) const {
  if (mode_.is_smooth) return 2.001 * std::min(std::max(h, layer_.least_h), layer_.most_h);
  return layer_.stack.is_grid() ? 1.5 * view_.pixel() : 0;
}

double Viewfinder::visit_copies(const Box& box, double h, double support, const Visit& visit) const {
  return visit_offsets(offsets_of(box, center_, view_.period), h, support, visit);
}

double Viewfinder::visit_offsets(const Box& offsets, double h, double support, const Visit& visit) const {
  if (view_.tiled() && !plugins_.has_stages()) return visit_tiles(offsets, support, 1, visit);
  double copies = 0;
  const auto visit_all = [&](const Box& part) {
    copies = std::max(copies, visit_part(part, h, support, visit));
    return false;
  };
  shows_any_part(offsets, view_.period, std::cref(visit_all));
  return copies;
}

// It takes the same steps as the plan does for a cell.
double Viewfinder::visit_part(Box box, double h, double support, const Visit& visit) const {
  double stretch = 1;
  if (plugins_.has_stages()) {
    const plugin::CellImage image = plugins_.image_of({box.middle(), 0.5 * glm::length(box.size()) + 2 * h});
    if (image.fate == HUBBLE_DROPPED) return 0;
    if (!image.untouched && (plugins_.changes() & (HUBBLE_POSITION | HUBBLE_H)) != 0) {
      const double anywhere = view_.tiled() ? largest(view_.period) : 1e30 * view_.pixel();
      const Sphere sphere = image.fate == HUBBLE_BOUNDED ? image.sphere : Sphere{Vec3{0}, anywhere};
      const double radius = view_.tiled() ? std::min(sphere.radius, 4 * anywhere) : sphere.radius;
      box = {sphere.center - radius, sphere.center + radius};
      support = support_of(0);
      stretch = std::min(image.most_stretch, most_stretch);
    }
  }
  if (view_.tiled()) return visit_tiles(box, support, stretch, visit);
  const std::optional<Shadow> shadow = frustum_.shadow_of(aligned_ ? aligned_->nearest_to_plane(box) : box, support);
  if (shadow) visit(*shadow, stretch);
  return shadow ? 1 : 0;
}

double Viewfinder::visit_tiles(const Box& box, double support, double stretch, const Visit& visit) const {
  const Tiles tiles(box, support, extent_, view_.period);
  if (!(tiles.count() <= Tiles::most)) return Tiles::most;  // The plan will refuse it.
  double copies = 0;
  for (int i = 0; i < static_cast<int>(tiles.count()); ++i) {
    const Vec3 shift = tiles.shift(i);
    if (const std::optional<Shadow> shadow = frustum_.shadow_of({box.low + shift, box.high + shift}, support)) {
      visit(*shadow, stretch);
      ++copies;
    }
  }
  return copies;
}

double Viewfinder::copies_of(const Box& box, double most_h) const {
  return visit_copies(box, most_h, support_of(most_h), [](const Shadow&, double) {});
}

// With parallel rays the urgency is the same from all directions, so turning the view changes no block's level. Where
// nothing is summed, the block with the fewest points for its pixels is the most urgent.
levels::Look Viewfinder::look_at(const levels::Block& block) const {
  double scale = 0;
  const auto magnify = [&](const Shadow& shadow, double stretch) {
    scale = std::max(scale, stretch * shadow.scale.high);
  };
  const double copies = visit_copies(block.box, block.most_h, support_of(block.most_h), std::cref(magnify));
  if (copies == 0 || block.count >= block.particles) return {copies};
  const double pixel = view_.pixel() / scale, pixels = block.side() / pixel;
  if (!mode_.is_weighted) return {copies, pixels * pixels / block.count};
  // Most of a slice's error is in its peaks, so the blocks that add the most to the plane come first.
  if (mode_.is_in_plane && layer_.quantity.empty())
    return {copies, block.side() > 0 ? scale * scale * block.amount / block.side() / block.count : 0};
  // A mean is as bright where the weights are small, so there a block is held against particles that weigh as its own
  // do.
  const double weight =
      layer_.quantity.empty() ? 1 : block.amount / static_cast<double>(block.particles) / mean_amount_;
  return {copies, levels::urgency_of(block, pixel, mode_.is_smooth, background_ * weight)};
}

levels::Choice Viewfinder::choose(double budget) const {
  if (layer_.mode == Mode::nearest) {  // What hides what depends on the numbers, so a change of level is a seam.
    const auto copies = [this](const levels::Block& block) { return copies_of(block.box, block.most_h); };
    return levels::choose_evenly(trees_, copies, budget);
  }
  return levels::choose_blocks(trees_, [this](const levels::Block& block) { return look_at(block); }, budget);
}

void Viewfinder::add_error(const levels::Block& block, ErrorMap& map) const {
  const double side = block.side();
  if (!block.is_real()) map.note_merged();
  const auto add = [&](const Shadow& shadow, double stretch) {
    const double scale = std::sqrt(shadow.scale.low * shadow.scale.high), share = std::min(shadow.share, 1.0);
    const double amount = block.amount * scale * scale, pixel = view_.pixel() / (scale * stretch);
    map.add_amount(share * amount);
    if (block.is_real() || !(side > 0)) return;
    const double in_pixel = amount * pixel / side;
    map.add_error(shadow.reach, share * block.error_at(pixel, mode_.is_smooth) * in_pixel * in_pixel);
  };
  // The margin for rounding would dwarf a small block that lies far from the origin.
  visit_offsets({block.box.low - center_, block.box.high - center_}, 0, 0, std::cref(add));
}

Likeness Viewfinder::likeness_of(const levels::Choice& choice, const World& world) const {
  std::vector<ErrorMap> maps(thread_count(), ErrorMap(view_.size));
  parallel_ranges(choice.drawn.size(), 512, [&](size_t begin, size_t end, int thread) {
    for (size_t i = begin; i < end; ++i) add_error(*choice.drawn[i].block, maps[thread]);
  });
  for (const ErrorMap& other : std::span(maps).subspan(1)) maps[0].add(other);
  maps[0].add_other_ranks(world);
  Likeness likeness = maps[0].likeness();
  // Ranks blur the same places, so their errors are half way between independent and equal.
  *likeness.error *= std::pow(world.size(), 0.25);
  // Blocks know only the error of their amounts, drawn with their own kernels. That of a mean can be far larger.
  const bool is_sum = mode_.is_column && layer_.quantity.empty() && !plugins_.sets_value();
  const bool limits_h = mode_.is_smooth && (layer_.least_h > 0 || layer_.most_h < infinity);
  if (likeness.is_merged && (!is_sum || limits_h)) likeness.error.reset();
  return likeness;
}

}  // namespace hubble
