#include "render/counting.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/cancel.hpp"
#include "core/threads.hpp"
#include "render/camera/in_doubles.hpp"

namespace hubble {
namespace {

struct PieceOfBatch {
  const Batch* batch;
  const Piece* piece;
};

class Counter {
 public:
  explicit Counter(const Plan& plan)
      : plan_(plan), job_(plan.job()), camera_(plan.frustum().camera()), has_stages_(plan.plugins().has_stages()) {}

  // Whether all of its particles count.
  bool is_whole(const Piece& piece) const {
    return piece.is_inside && job_.stack.sheets == 0 && (piece.needs & (filtering | depth_cut)) == 0;
  }

  void count(const Batch& batch, const Piece& piece, ViewCensus& census) const {
    const bool takes_all = is_whole(piece) && camera_.eye <= 0;
    std::array<Run, 3> offsets;
    Run h{};
    for (uint32_t done = 0; done < piece.count; done += run_length) {
      const size_t first = piece.begin + done, count = std::min(run_length, piece.count - done);
      if (job_.of_quantity) batch.h.read(first, {h.data(), count});
      for (size_t axis = 0; axis < 3 && !takes_all; ++axis)
        read_offsets(batch, piece, axis, first, {offsets[axis].data(), count});
      for (size_t i = 0; i < count; ++i) {
        const double size = plan_.drawn_h(std::max(h[i], 0.0));
        const double scale = takes_all ? 1 : scale_in_view({offsets[0][i], offsets[1][i], offsets[2][i]}, piece);
        if (scale == 0 || !passes_cuts(batch, piece, first + i) || !is_in_channels(batch, first + i)) continue;
        census.add(1);
        if (job_.of_quantity) census.add_size(1, static_cast<float>(size * scale));
      }
    }
  }

 private:
  static constexpr uint32_t run_length = 256;
  using Run = std::array<double, run_length>;

  static bool passes_cuts(const Batch& batch, const Piece& piece, size_t slot) {
    return (piece.needs & filtering) == 0 ||
           std::ranges::all_of(batch.filters, [&](const RangeFilter& filter) { return filter.passes(slot); });
  }

  bool is_in_stack(double place) const {
    const double sheet = (place - job_.stack.low) / job_.stack.step;
    return job_.stack.wraps || (sheet >= 0 && sheet < job_.stack.sheets);
  }

  bool is_in_channels(const Batch& batch, size_t slot) const {
    return job_.stack.sheets == 0 || job_.stack.is_grid || is_in_stack(batch.along[slot]);
  }

  void read_offsets(const Batch& batch, const Piece& piece, size_t axis, size_t first, std::span<double> values) const {
    batch.position[axis].read(first, values);
    if (batch.has_residuals) batch.residual[axis].add_terms(first, values);
    const double center = static_cast<double>(piece.center[axis]) + piece.center_low[axis] -
                          (batch.has_residuals ? batch.residual[axis].offset() : 0);
    for (double& value : values) value -= center;
    const double period = static_cast<double>(job_.period.high[axis]) + job_.period.low[axis];
    if ((piece.needs & wrapping) == 0 || period <= 0) return;
    for (double& value : values) value -= period * std::floor(value / period + 0.5);
  }

  // What perspective multiplies the particle's size by, or 0 if it is not in view.
  double scale_in_view(Vec3 offset, const Piece& piece) const {
    if (has_stages_) {
      const plugin::CellImage image = plan_.plugins().image_of({offset, 0});
      if (image.fate == HUBBLE_DROPPED) return 0;
      if (!image.untouched && (plan_.plugins().changes() & HUBBLE_POSITION) != 0) {
        if (image.fate != HUBBLE_BOUNDED) return 1;
        offset = image.sphere.center;
      }
      offset += Vec3{piece.shift[0], piece.shift[1], piece.shift[2]};
    }
    const Vec3 screen = to_screen(camera_, offset);
    if (!is_in_slab(camera_, screen.z)) return 0;
    if (job_.stack.is_grid && !is_in_stack(screen.z)) return 0;
    const double scale = magnification(camera_, screen.z);
    const Vec3 place = to_picture(camera_, screen, scale);
    return place.x >= 0 && place.x < camera_.width && place.y >= 0 && place.y < camera_.height ? scale : 0;
  }

  const Plan& plan_;
  const Job& job_;
  Camera camera_;
  bool has_stages_;
};

ViewCensus count_all(const Counter& counter, std::span<const PieceOfBatch> pieces) {
  std::vector<ViewCensus> censuses(pieces.size());
  parallel_for(pieces.size(), [&](size_t i, int) { counter.count(*pieces[i].batch, *pieces[i].piece, censuses[i]); });
  ViewCensus total;
  for (const ViewCensus& census : censuses) total += census;
  return total;
}

}  // namespace

bool can_count(const Plan& plan, std::span<const Batch> batches) {
  constexpr size_t most_to_copy = 2'000'000;
  const auto stays_on_card = [](const Batch& batch) {
    return batch.group->order_on_card() != nullptr && batch.group->size() > most_to_copy;
  };
  if (std::ranges::any_of(batches, stays_on_card)) return false;
  // Few of the particles in a slice's cells reach its plane, so counting them would take longer than drawing them.
  if (info_of(plan.job().mode).is_in_plane) return false;
  return plan.job().is_smooth && !(plan.job().of_quantity && plan.plugins().has_stages());
}

ViewCensus count_particles(const Plan& plan, std::span<const Batch> batches, const ViewCensus& known) {
  const uint64_t particles_a_round = uint64_t{1 << 15} * std::max(thread_count(), 4);
  constexpr float rounding = 1.001F;
  const Counter counter(plan);
  const bool for_means = plan.job().of_quantity;

  ViewCensus at_least = known;  // What the pieces tell without a look at their particles.
  for (const Batch& batch : batches) {
    for (const Piece& piece : batch.pieces) {
      if (!counter.is_whole(piece)) continue;
      at_least.add(piece.count);
      if (for_means) at_least.add_size(piece.count, piece.least_h / rounding);
    }
  }
  float least_h = for_means ? at_least.least_h_that_matters() : KernelQuality::never;
  bool is_crowded = at_least.is_crowded(for_means);

  ViewCensus own;
  std::vector<PieceOfBatch> round;
  uint64_t in_round = 0;
  const auto end_round = [&] {
    cancellation_point();
    own += count_all(counter, round);
    round.clear();
    in_round = 0;
    ViewCensus all = known;
    all += own;
    if (for_means) least_h = std::max(least_h, all.least_h_that_matters());
    is_crowded = is_crowded || all.is_crowded(for_means);
  };
  for (const Batch& batch : batches) {
    for (const Piece& piece : batch.pieces) {
      const bool sizes_matter = for_means && piece.most_h * rounding >= least_h;
      if (!sizes_matter && counter.is_whole(piece)) {
        own.add(piece.count);
      } else if (sizes_matter || !is_crowded) {
        round.push_back({&batch, &piece});
        in_round += piece.count;
        if (in_round >= particles_a_round) end_round();
      }
    }
  }
  end_round();
  return own;
}

}  // namespace hubble
