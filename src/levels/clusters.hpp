// Parts some thousands of points into compact clusters, each of which will become one merged particle.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "levels/points.hpp"

namespace hubble::levels {

struct Clusters {
  std::vector<uint32_t> members;  // The indices of the points, one cluster after another.
  std::vector<uint32_t> ends;     // Where each cluster ends among them.

  size_t size() const { return ends.size(); }
  std::span<const uint32_t> operator[](size_t cluster) const {
    const uint32_t begin = cluster == 0 ? 0 : ends[cluster - 1];
    return std::span(members).subspan(begin, ends[cluster] - begin);
  }
};

// Makes `count` clusters, which must be from 1 to the number of points. Amounts of unlike signs never share a cluster,
// so there may be 2 where 1 was asked for. The result depends on the points alone, and the clusters are in random
// order. If each point is given a kind, unlike kinds share no cluster either, as long as `count` allows that.
Clusters cluster(std::span<const Point> points, size_t count, std::span<const uint8_t> kinds = {});

}  // namespace hubble::levels
