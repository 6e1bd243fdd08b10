// What the suites that time the neighbour search share.
#pragma once

#include <memory>
#include <vector>

#include "dataset/shard.hpp"

namespace hubble::bench {

// A snapshot, loaded without its stored h and density.
class Searched {
 public:
  Searched(const World& world, std::shared_ptr<const Snapshot> snapshot);

  double search(Processor processor, Estimator estimator = Estimator::gather);  // Returns the milliseconds.

  // Collective. Holds a few of the master's particles to a sum over all. There must be one group.
  void check_some(Estimator estimator) const;

  const Shard& shard() const { return shard_; }
  uint64_t count() const { return shard_.count(); }
  std::vector<float> column(const char* name) const;  // In the file's order, with 0 for other ranks' particles.

 private:
  Shard shard_;
};

}  // namespace hubble::bench
