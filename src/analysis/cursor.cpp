#include "analysis/cursor.hpp"

#include <cmath>

#include "analysis/beam.hpp"
#include "analysis/center.hpp"
#include "analysis/sums.hpp"
#include "analysis/winner.hpp"

namespace hubble {
namespace {

using namespace analysis;

// In pixels, from the middle of the cursor's. The beam widens until it holds enough, so that a click need not hit.
constexpr std::array reaches{0.5, 1.5, 4.5, 12.5, 32.5};
constexpr double enough_particles = 24;
constexpr int usual_passes = 4;  // To find a depth. It only paces the progress.

bool shows_one_particle(Mode mode) {
  const Pick kind = info_of(mode).pick;
  return kind == Pick::largest_value || kind == Pick::nearest_particle;
}

Beam beam_at(const Sight& sight, double reach) {
  return {sight.view, std::floor(sight.column) + 0.5, std::floor(sight.row) + 0.5, reach};
}

// With the mass first. Families that lack the quantity are not drawn.
std::vector<std::string> drawn_quantities(const Sight& sight) {
  return sight.quantity.empty() ? std::vector<std::string>{"mass"} : std::vector<std::string>{"mass", sight.quantity};
}

std::optional<Winner> shown_particle(const Subject& subject, const Sight& sight) {
  const Patches patches(subject, {sight.quantity.empty() ? "density" : sight.quantity}, "Looking under the cursor");
  const bool by_value = info_of(sight.mode).pick == Pick::largest_value;
  const auto bound = [&](const Patch& patch) { return by_value ? patch.field(0).bounds(patch.cell()).high : infinity; };
  for (const double reach : reaches) {
    const Beam beam = beam_at(sight, reach);
    const auto visit = [&](const Patch& patch, Contest& contest) {
      beam.for_each(patch, [&](size_t slot, double z) {
        const double value = patch.field(0)[slot];
        if (!std::isnan(value))
          contest.consider(by_value ? Winner::Score{value, z} : Winner::Score{z, value}, patch, slot);
      });
    };
    if (auto winner = find_winner(subject, patches, bound, visit, beam.quest())) return winner;
  }
  return std::nullopt;
}

struct Contents {
  double count = 0;
  Interval depths{infinity, -infinity};
};

Contents contents_of(const World& world, const Patches& patches, const Beam& beam) {
  const auto add = [](Contents& sum, const Contents& part) {
    sum = {sum.count + part.count,
           {std::min(sum.depths.low, part.depths.low), std::max(sum.depths.high, part.depths.high)}};
  };
  const auto visit = [&](const Patch& patch, Contents& tally) {
    beam.for_each(patch, [&](size_t, double z) { add(tally, {1, {z, z}}); });
  };
  Contents mine, all;
  world.together([&] {
    for (const Contents& tally : patches.tally(Contents{}, visit, {.quest = beam.quest()})) add(mine, tally);
  });
  for (const Contents& theirs : world.all_gather(mine)) add(all, theirs);
  return all;
}

// Narrows the beam to its heaviest stretch, until that is as long as it is wide or holds few particles.
double heaviest_depth(const World& world, const Patches& patches, Beam beam, Interval depths) {
  constexpr size_t bin_count = 32;
  struct Bin {
    double count = 0;
    double mass = 0;
    double weighted_depth = 0;
  };
  for (;;) {
    const double step = (depths.high - depths.low) / bin_count;
    if (!(step > 0)) return depths.low;
    const auto visit = [&](const Patch& patch, std::span<Bin> sums) {
      beam.for_each(patch, [&](size_t slot, double z) {
        Bin& bin = sums[static_cast<size_t>(std::clamp((z - depths.low) / step, 0.0, bin_count - 1.0))];
        const double mass = patch.field(0)[slot];
        bin = {bin.count + 1, bin.mass + mass, bin.weighted_depth + mass * z};
      });
    };
    const auto bins = sum_bins<Bin>(world, patches, bin_count, visit, {.quest = beam.quest()});
    // Two bins, so that an edge does not halve a clump. Of equal masses the nearer wins, whatever the rounding.
    const auto mass_from = [&](size_t i) { return bins[i].mass + bins[i + 1].mass; };
    size_t best = bin_count - 2;
    for (size_t i = best; i-- > 0;) best = mass_from(i) > (1 + 1e-9) * mass_from(best) ? i : best;
    if (!(mass_from(best) > 0)) return depths.high;
    const double mean = (bins[best].weighted_depth + bins[best + 1].weighted_depth) / mass_from(best);
    if (bins[best].count + bins[best + 1].count < enough_particles || 2 * step < beam.side_at(mean)) return mean;
    const double start = depths.low + static_cast<double>(best) * step;
    depths = {start - step, start + 3 * step};
    beam.narrow(depths);
  }
}

std::optional<Vec3> heaviest_point(const Subject& subject, const Sight& sight) {
  const Beam axis(sight.view, sight.column, sight.row, 0);
  if (info_of(sight.mode).pick == Pick::point_of_plane) return axis.point_at(0);
  const Patches patches(subject, drawn_quantities(sight), "Looking under the cursor", usual_passes);
  for (const double reach : std::span(reaches).subspan(1)) {
    const Beam beam = beam_at(sight, reach);
    const Contents contents = contents_of(subject.world(), patches, beam);
    if (contents.count >= (reach == reaches.back() ? 1 : enough_particles)) {
      return axis.point_at(heaviest_depth(subject.world(), patches, beam, contents.depths));
    }
  }
  return std::nullopt;
}

std::optional<Winner> nearest_particle(const Subject& subject, const Sight& sight, Vec3 point) {
  const Patches patches(subject, drawn_quantities(sight), "Finding the nearest particle");
  const auto bound = [&](const Patch& patch) { return -patch.distances(point, subject.period).nearest; };
  const auto promise = [&](const Region& region) { return -distances_to(region.box, point, subject.period).nearest; };
  const auto visit = [&](const Patch& patch, Contest& contest) {
    patch.for_each_within({point, infinity}, subject.period,
                          [&](size_t slot, Vec3, double squared) { contest.consider({-squared, 0}, patch, slot); });
  };
  return find_winner(subject, patches, bound, visit, {.promise = promise});
}

}  // namespace

std::optional<Vec3> point_under(const Subject& subject, const Sight& sight) {
  if (!shows_one_particle(sight.mode)) {
    const std::optional<Vec3> point = heaviest_point(subject, sight);
    return point ? std::optional(into_box(subject, *point)) : std::nullopt;
  }
  const std::optional<Winner> shown = shown_particle(subject, sight);
  return shown ? std::optional(shown->position) : std::nullopt;
}

std::optional<PickedParticle> pick(const Subject& subject, const Sight& sight) {
  std::optional<Winner> winner;
  if (shows_one_particle(sight.mode)) {
    winner = shown_particle(subject, sight);
  } else if (const std::optional<Vec3> point = heaviest_point(subject, sight)) {
    winner = nearest_particle(subject, sight, *point);
  }
  return winner ? std::optional(describe(subject, winner->record)) : std::nullopt;
}

PickedParticle pick_id(const Subject& subject, int64_t id) { return describe(subject, find_id(subject, id)); }

}  // namespace hubble
