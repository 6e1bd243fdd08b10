#pragma once

#include <span>
#include <vector>

#include "render/absorption/sieve.hpp"
#include "render/plan.hpp"

namespace hubble {

// As Projector::sift(), on the host's threads.
std::vector<Sighting> sift_on_host(const Plan& plan, std::span<const Batch> batches, const Sieve& sieve);

}  // namespace hubble
