// What haloes are made of: their counts, masses, velocities and centres, from a label for each particle.
#pragma once

#include <vector>

#include "analysis/halos/population.hpp"
#include "io/halos/catalog.hpp"

namespace hubble::halos {

// For each of a population's groups and each slot, the index of the particle's halo, or no_halo.
using Labels = std::vector<Buffer<int64_t>>;

// It sorts as the id does, whether that is signed or not.
struct OrderedId {
  int64_t sign = 0;  // -1 for a negative one.
  uint64_t bits = 0;

  auto operator<=>(const OrderedId&) const = default;
};

struct Described {
  Halo halo;  // Without its number, r200c and m200c.
  OrderedId lowest_id;
};

// Collective. Every rank gets all `count` haloes, by their indices.
std::vector<Described> describe_members(const Population& population, const Labels& labels, size_t count);

}  // namespace hubble::halos
