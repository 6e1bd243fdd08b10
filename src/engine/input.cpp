#include "engine/input.hpp"

#include "core/error.hpp"
#include "dataset/samples/box.hpp"
#include "io/halos/open_catalog.hpp"

namespace hubble {
namespace {

constexpr uint64_t default_box_particles = 2'000'000;

std::shared_ptr<const Snapshot> open_anew(const Input& input, GalaxySamples& galaxies) {
  if (input.sample.empty()) {
    const std::shared_ptr<const Snapshot> snapshot = open_snapshot(input.path, input.open);
    return input.halos.empty() ? snapshot : with_halo_numbers(snapshot, input.halos);
  }
  if (input.sample == "box") return box_sample(input.particles > 0 ? input.particles : default_box_particles);
  return galaxies.at(input.particles > 0 ? input.particles : default_galaxy_particles, input.time,
                     input.sample == "spiral" ? GalaxyKind::spiral : GalaxyKind::starburst);
}

}  // namespace

std::shared_ptr<const Snapshot> OpenInputs::open(const Input& input) {
  if (arrays_ && input.open != OpenOptions{}) {
    throw usage_error("the options that say how a file is read do not apply to arrays; give their units with them");
  }
  if (arrays_) return arrays_;
  const std::scoped_lock lock(mutex_);
  std::erase_if(open_, [](const auto& entry) { return entry.second.expired(); });
  for (const auto& [known, held] : open_) {
    if (auto snapshot = known == input ? held.lock() : nullptr) return snapshot;
  }
  std::shared_ptr<const Snapshot> snapshot = open_anew(input, galaxies_);
  open_.emplace_back(input, snapshot);
  return snapshot;
}

}  // namespace hubble
