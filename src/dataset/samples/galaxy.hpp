#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "io/snapshot.hpp"

namespace hubble {

namespace galaxy {
class Model;
}

inline constexpr uint64_t default_galaxy_particles = 2'000'000;

enum class GalaxyKind {
  starburst,  // The sample `galaxy`: almost half of its disc is gas, and young clusters outshine all else.
  spiral,     // The sample `spiral`: it has about the masses, the star formation and the dust of the Milky Way.
};

// A spiral galaxy of gas, stars and dark matter, in kpc, solar masses and km/s, with its disc in the xy plane.
// Each particle is a function of its index and the time alone, so samples at several times make a series.
// The unit of time is kpc/(km/s), or 0.978 Gyr; the spiral pattern turns once in about 0.45.
std::shared_ptr<const Snapshot> galaxy_sample(uint64_t particles, double time, GalaxyKind kind = GalaxyKind::starburst);

// Makes the same samples, but those that live at once share their model, which is slow to make. It is for the outputs
// of a series, and for one thread at a time.
class GalaxySamples {
 public:
  std::shared_ptr<const Snapshot> at(uint64_t particles, double time, GalaxyKind kind = GalaxyKind::starburst);

 private:
  std::map<std::pair<GalaxyKind, int>, std::weak_ptr<const galaxy::Model>>
      models_;  // By their kind, and the size of their table.
};

}  // namespace hubble
