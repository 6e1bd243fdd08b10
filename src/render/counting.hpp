// Counts a view's particles one by one, so that the kernels' quality does not depend on cells, turns or ranks.
#pragma once

#include <span>

#include "render/plan.hpp"

namespace hubble {

// Whether it is worth the time. A mean needs every large kernel's place, which is slow to get through a plugin, and
// large arrays on a GPU are not brought to the host for it.
bool can_count(const Plan& plan, std::span<const Batch> batches);

// The particles of the batches' pieces that pass the cuts and lie in the picture; in a slice, those that reach the
// plane. It leaves out what cannot change the quality, given the particles that are `known` already.
ViewCensus count_particles(const Plan& plan, std::span<const Batch> batches, const ViewCensus& known);

}  // namespace hubble
