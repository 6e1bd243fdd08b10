// Particles in double precision, and what a pipeline makes of them on each back end.
#pragma once

#include <string>
#include <vector>

#include "plugin/pipeline.hpp"

namespace hubble::plugin {

struct Particle {
  Vec3 position{0};  // From the view's centre.
  double h = 0, mass = 1, density = 1;
  Vec3 velocity{0};
  double value = 0;
  bool keep = true;
};
using Crowd = std::vector<Particle>;

// In a ball, with their kernels. Single precision holds each number exactly.
Crowd random_crowd(size_t count, Sphere ball, double most_h, int seed = 1);

struct Outcome {
  std::string backend;
  Crowd crowd;
};
std::vector<Outcome> on_each_backend(const Pipeline& pipeline, const Crowd& crowd);  // The scalar one is first.

// One that was built for the tests, as a spec names it. $HUBBLE_TEST_PLUGINS names their folder if it has moved.
std::string library(const std::string& name);

}  // namespace hubble::plugin
