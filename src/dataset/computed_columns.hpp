// The columns of formulas. A group keeps each until one of its sources, or the observer, changes.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "dataset/group.hpp"
#include "io/snapshot.hpp"
#include "parallel/world.hpp"

namespace hubble {

// Gives a source with all its digits, by slot, or nothing where the group's own column is as good.
using ReadInFull = std::function<Buffer<double>(const Group& group, const std::string& source)>;

// For a source that the group holds just as the snapshot stores it.
Buffer<double> further_digits(const Snapshot& snapshot, const Group& group, const std::string& source);

// Not collective. Computes those of the quantities that are due, on a group that has their sources.
void compute_columns(Group& group, std::span<const std::string> quantities, const Observer& observer,
                     const ReadInFull& read_in_full);

// The same for groups that last. Besides the expressions in use they keep a few recent ones, as far as memory allows.
class ComputedColumns {
 public:
  // Collective, but only if something has to be computed.
  void provide(const World& world, std::span<Group* const> groups, std::span<const std::string> quantities,
               const Observer& observer, const ReadInFull& read_in_full);

 private:
  void keep_recent(std::span<const std::string> in_use, size_t spare);

  std::vector<std::string> recent_;  // The latest is first.
};

}  // namespace hubble
