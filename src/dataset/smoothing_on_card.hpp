// The search of one rank whose particles all fit its GPU. It needs no tree on the host.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dataset/group.hpp"
#include "dataset/smoothed_fields.hpp"
#include "space/neighbors/gpu_search.hpp"
#include "space/neighbors/results.hpp"

namespace hubble {

class SearchOnCard {
 public:
  // There is none if the particles are too many, or if a position or a mass is not a column of floats.
  static std::optional<SearchOnCard> of(space::GpuSearch& gpu, std::span<const Group* const> groups);

  std::vector<space::Smoothed> to_host(Vec3 period, size_t neighbors, bool symmetric) const;

  // For groups that were made on this GPU, the results can stay there as columns. No particle then comes to the host.
  bool can_stay() const;
  std::vector<SmoothedFields> staying(Vec3 period, size_t neighbors, bool symmetric) const;

 private:
  SearchOnCard(space::GpuSearch& gpu, std::span<const Group* const> groups) : gpu_(&gpu), groups_(groups) {}

  space::Space take(Vec3 period) const;
  void search(const space::Space& space, size_t neighbors, bool symmetric) const;

  space::GpuSearch* gpu_;
  std::span<const Group* const> groups_;
  std::vector<space::ParticleColumns> parts_;
};

}  // namespace hubble
