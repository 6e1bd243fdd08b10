#pragma once

#include "analysis/pager.hpp"
#include "atlas/stock.hpp"

namespace hubble::atlas {

// Serves measurements from an atlas.
class MeasuringPager final : public Pager {
 public:
  explicit MeasuringPager(Stock& stock) : stock_(stock) {}

  uint64_t check(const Query& query) const override;
  void for_each_turn(const Query& query, const Quest& quest, const Visit& visit) override;
  Box bounds(const Selection& selection) const override;
  Box bounds_of_roots(const Selection& selection) const;  // It reads nothing, and so passes over a region.

 private:
  Stock& stock_;
};

}  // namespace hubble::atlas
