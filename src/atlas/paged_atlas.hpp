// One rank's view of an atlas, which holds only what frames and measurements have lately needed.
#pragma once

#include <algorithm>
#include <iterator>
#include <memory>
#include <set>

#include "atlas/measuring.hpp"
#include "atlas/supply_from_atlas.hpp"

namespace hubble::atlas {

class PagedAtlas {
 public:
  // Collective.
  PagedAtlas(World world, std::shared_ptr<const Atlas> atlas, bool may_build, std::optional<Confines> confines)
      : stock(std::move(world), std::move(atlas), confines), supply(stock, may_build), pager(stock) {}

  // Nothing is read. The families only count toward bounds() and count(), as loaded ones do in a Shard.
  void include(const Selection& selection) {
    std::ranges::copy(parts_in(stock.atlas().info(), selection), std::inserter(parts_, parts_.end()));
    bounds_.include(pager.bounds_of_roots(selection));
  }
  const Box& bounds() const { return bounds_; }
  uint64_t count() const {
    uint64_t all = 0;
    for (const Part* part : parts_) all += part->count;
    return all;
  }

  Stock stock;
  SupplyFromAtlas supply;
  MeasuringPager pager;

 private:
  std::set<const Part*> parts_;
  Box bounds_;
};

}  // namespace hubble::atlas
