// A small copy of the ranks' arrays on the master, from which it can choose a view or draw a preview without the other
// ranks.
#pragma once

#include <cstdint>
#include <memory>

#include "dataset/arrays.hpp"
#include "parallel/world.hpp"

namespace hubble {

// Collective. The master gets a snapshot, and the workers get null. It has the same parts and columns, and at most
// `most` particles, except that no part that has particles is left empty. They are spread evenly through each part, in
// its order, and each weighs as much as the particles that it stands for. Which particles are taken does not depend on
// the number of ranks.
//
// A lone rank copies nothing until a column is read. Several ranks cannot ask each other later, so they gather now.
// They leave out the columns that would first have to be fetched, which are NaN in their sample.
std::shared_ptr<const ArraySnapshot> gathered_sample(const World& world,
                                                     const std::shared_ptr<const ArraySnapshot>& arrays, uint64_t most);

}  // namespace hubble
