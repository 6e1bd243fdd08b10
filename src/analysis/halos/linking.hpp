// Which particles are linked into friends-of-friends groups, and at what distance.
#pragma once

#include <deque>
#include <string>

#include "analysis/halos/members.hpp"
#include "dataset/halo_search.hpp"
#include "dataset/smoothing_options.hpp"

namespace hubble::halos {

class Linker {
 public:
  // Collective. It is a usage error if the search has no length, and the mean spacing is not known.
  Linker(const Population& population, const HaloSearch& search);

  double length() const { return length_; }
  std::string summary() const;  // "2,097,152 dark particles within 0.0015625".

  // Collective. The number of groups, and each particle's. Their order depends on the ranks.
  std::pair<size_t, Labels> link(Processor processor) const;

 private:
  // Some or all of the particles of one of the population's groups.
  struct Side {
    size_t source = 0;
    const Group* group = nullptr;
    std::vector<uint32_t> slots;  // In the source. It is empty if the group is the source itself.
  };

  void sort_out(size_t source, const std::vector<RangeFilter>& filters);
  double mean_spacing() const;
  static std::vector<const Group*> groups_of(std::span<const Side> sides);

  const Population& population_;
  HaloSearch search_;
  std::deque<Group> subsets_;
  std::vector<Side> linked_, joining_;
  Weighed weighed_;  // The linked particles.
  double length_ = 0;
};

}  // namespace hubble::halos
