// Every function of this folder that takes a Subject is collective. It returns the same result on every rank, whatever
// their number, and throws on all of them together. Lengths and velocities are in the file's units.
#pragma once

#include <algorithm>

#include "analysis/pager.hpp"
#include "dataset/moved.hpp"

namespace hubble {

// The particles that a measurement takes.
struct Subject {
  Shard& shard;
  Selection selection;
  Vec3 period{0};                     // 0 where an axis is open.
  Observer observer;                  // For cuts on velocities.
  MovedParticles* between = nullptr;  // The particles between two outputs, to use in place of the shard's.
  Pager* pager = nullptr;             // Those of an atlas, likewise. Patches use it, whereas choose() loads them all.
  Sphere scope{Vec3{0}, infinity};    // Patches may leave out what lies outside it, which spares them the other cells.

  const World& world() const { return shard.world(); }
  Box bounds() const { return pager != nullptr ? pager->bounds({}) : shard.bounds(); }
  std::vector<SelectedGroup> choose(const std::vector<std::string>& quantities) const {
    return (between != nullptr ? static_cast<Particles&>(*between) : shard).choose(selection, quantities, observer);
  }
  Provenance provenance(const Group& chosen) const {
    return between != nullptr ? between->provenance(chosen) : Provenance{&chosen};
  }
  const Shard& output(bool later) const { return between != nullptr ? between->output(later) : shard; }
  // Whether the file stores a quantity for every selected family.
  bool all_store(std::string_view quantity) const {
    return std::ranges::all_of(shard.snapshot().info().parts, [&](const Part& part) {
      return part.count == 0 || !takes(selection, part.family, part.type) || part.has(quantity);
    });
  }
  Subject with(Selection other) const { return {shard, std::move(other), period, observer, between, pager, scope}; }
};

}  // namespace hubble
