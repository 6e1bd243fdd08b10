// A few thousand particles that stand for all, and what they tell of where the particles are.
#pragma once

#include <optional>
#include <vector>

#include "analysis/patch.hpp"
#include "parallel/world.hpp"

namespace hubble::analysis {

struct SamplePoint {
  Vec3 position{0};
  double mass = 0;  // Of one real particle.
  Family family = Family::dark;
};

// Collective. The same points in the same order on every rank, however the particles are shared out; none only if
// there are none. The patches' first field is the mass.
std::vector<SamplePoint> draw_sample(const World& world, const Patches& patches, double wanted = 16384,
                                     StandIns stand_ins = StandIns::rough);

// A sphere round the most massive clump, by number. There must be a point. `mass_share` is the part of a periodic
// box's mass that the points stand for.
Sphere main_clump(std::vector<SamplePoint> points, Vec3 period, double mass_share = 1);

// Along one periodic axis, a place from which the points are in one piece. Empty if they fill the axis.
std::optional<double> middle_of_arc(const std::vector<SamplePoint>& points, int axis, double period);

}  // namespace hubble::analysis
