#include "analysis/center.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/records.hpp"
#include "analysis/sample.hpp"
#include "analysis/sums.hpp"
#include "analysis/winner.hpp"
#include "analysis/zoom.hpp"
#include "core/error.hpp"

namespace hubble {
namespace {

using namespace analysis;

constexpr int settling_steps = 2;     // The first sphere may be off centre, and must not lose the peak.
constexpr int most_shrinkings = 200;  // Particles at one position never leave the sphere.
constexpr int usual_shrinkings = 50;  // To a 3000th of the first radius. It only paces the progress.

Error nothing_selected(const Subject& subject) {
  return usage_error("{}: no particle with mass is on show to find a centre from; choose other families or cuts",
                     subject.shard.snapshot().info().path);
}

Vec3 middle_of_period(const Subject& subject) {
  return middle_of_box(subject.shard.snapshot().info(), subject.period, subject.bounds());
}

// A cell's bounds may be loose, and would then depend on the number of ranks: those at the edge are looked into.
Box bounds_of(const Subject& subject) {
  const Patches patches(subject, {}, "Finding the middle of the box");
  if (subject.pager != nullptr && !subject.selection.highres) return subject.pager->bounds(subject.selection);
  const auto visit = [&](const Patch& patch, Box& box) {
    const Box& cell = patch.bounds();
    if (glm::min(box.low, cell.low) == box.low && glm::max(box.high, cell.high) == box.high) return;
    if (patch.all_pass() && subject.between == nullptr && !patch.group().has(residual_names[0])) {
      box.include(cell);
    } else {
      patch.for_each_within({Vec3{0}, infinity}, Vec3{0},
                            [&](size_t, Vec3 position, double) { box.include(position); });
    }
  };
  Box mine, all;
  subject.world().together([&] {
    for (const Box& box : patches.tally(Box{}, visit)) mine.include(box);
  });
  for (const Box& box : subject.world().all_gather(mine)) all.include(box);
  return all;
}

// What a zoom run resolves: the selection without the heavy dark particles of its boundary.
struct Resolved {
  Selection selection;
  double mass_share = 1;
};

Resolved resolved_part(const Subject& subject) {
  const Selection& all = subject.selection;
  // Cuts say which particles are meant, and may leave none of the light ones.
  const Zoom zoom = all.cuts.empty() && all.families.contains(Family::dark) ? zoom_of(subject) : Zoom{};
  if (!zoom.has_boundary()) return {all};
  Selection fine{.families = {}, .highres = true};
  for (const Family family : all_families) {
    if (family != Family::dark && all.families.contains(family)) fine.families.add(family);
  }
  return {fine, zoom.resolved_share};
}

}  // namespace

Vec3 middle_of_box(const SnapshotInfo& info, Vec3 period, const Box& bounds) {
  if (period == info.period) return info.box_center;
  Vec3 middle = bounds.empty() ? Vec3{0} : bounds.middle();
  for (int axis = 0; axis < 3; ++axis) {
    for (const double usual : {0.0, period[axis] / 2}) {
      if (std::abs(middle[axis] - usual) < 0.1 * period[axis]) middle[axis] = usual;
    }
  }
  return middle;
}

Vec3 box_center(const Subject& subject) {
  const Vec3 period = subject.period;
  if (period.x > 0 && period.y > 0 && period.z > 0 && period == subject.shard.snapshot().info().period) {
    return middle_of_period(subject);
  }
  Selection families = subject.selection;
  families.cuts.clear();
  const Box bounds = bounds_of(subject.with(families));
  if (bounds.empty()) throw nothing_selected(subject);
  Vec3 middle = middle_of_period(subject);
  for (int axis = 0; axis < 3; ++axis) middle[axis] = period[axis] > 0 ? middle[axis] : bounds.middle()[axis];
  return middle;
}

Vec3 into_box(const Subject& subject, Vec3 point) {
  const Vec3 offset = point - middle_of_period(subject);
  return point + (wrap(offset, subject.period) - offset);
}

Vec3 center_of_mass(const Subject& subject) {
  const Patches patches(subject, {"mass"}, "Finding the centre of mass", is_periodic(subject.period) ? 3 : 1);
  Vec3 origin{0}, period{0};
  if (is_periodic(subject.period)) {
    const std::vector<SamplePoint> sample = draw_sample(subject.world(), patches);
    for (int axis = 0; axis < 3; ++axis) {
      if (sample.empty() || subject.period[axis] <= 0) continue;
      if (const auto middle = middle_of_arc(sample, axis, subject.period[axis])) {
        origin[axis] = *middle;
        period[axis] = subject.period[axis];
      }
    }
  }
  const Moment moment = moment_within(subject.world(), patches, {origin, infinity}, period);
  if (!(moment.mass > 0)) throw nothing_selected(subject);
  return into_box(subject, origin + moment.weighted_offset / moment.mass);
}

Vec3 densest_point(const Subject& subject) {
  const Patches patches(subject, {"density"}, "Finding the densest particle");
  const auto bound = [](const Patch& patch) { return patch.field(0).bounds(patch.cell()).high; };
  const auto visit = [](const Patch& patch, Contest& contest) {
    for (size_t slot = patch.begin(); slot < patch.begin() + patch.size(); ++slot) {
      if (patch.passes(slot)) contest.consider({patch.field(0)[slot], 0}, patch, slot);
    }
  };
  const auto winner = find_winner(subject, patches, bound, visit, {.promise = &Region::most_density});
  if (!winner) throw nothing_selected(subject);
  return winner->position;
}

double fewest_in_last_sphere(double count) { return std::clamp(count / 100, std::clamp(count / 8, 2.0, 24.0), 1000.0); }

Vec3 shrunk_center(const Subject& subject, std::optional<Sphere> start) {
  const Resolved resolved = start ? Resolved{subject.selection} : resolved_part(subject);
  const Patches patches(subject.with(resolved.selection), {"mass"}, "Shrinking a sphere", usual_shrinkings);
  if (!start) {
    std::vector<SamplePoint> sample = draw_sample(subject.world(), patches);
    if (sample.empty()) throw nothing_selected(subject);
    start = main_clump(std::move(sample), subject.period, resolved.mass_share);
  }
  Sphere sphere = *start;
  Moment moment = moment_within(subject.world(), patches, sphere, subject.period, StandIns::rough);
  if (!(moment.mass > 0)) {
    throw usage_error("no particle with mass is on show within {:g} of the centre; give a larger radius",
                      sphere.radius);
  }
  const double fewest = fewest_in_last_sphere(moment.count);
  for (int step = 0; step < most_shrinkings; ++step) {
    sphere = {sphere.center + moment.weighted_offset / moment.mass,
              (step < settling_steps ? 1 : shrinking_factor) * sphere.radius};
    moment = moment_within(subject.world(), patches, sphere, subject.period, StandIns::rough);
    if (moment.count < fewest || !(moment.mass > 0)) break;
  }
  return into_box(subject, sphere.center);
}

Vec3 position_of_id(const Subject& subject, int64_t id) {
  const Vec3 position = describe(subject, find_id(subject, id)).position;
  if (!std::isfinite(position.x + position.y + position.z)) {
    throw data_error("{}: the position of particle {} is not finite; choose another",
                     subject.shard.snapshot().info().path, id);
  }
  return position;
}

}  // namespace hubble
