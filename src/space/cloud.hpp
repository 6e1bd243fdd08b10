// A rank's particles as this folder sees them, whatever they were read from.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "space/cell.hpp"
#include "space/point_tree.hpp"
#include "space/sieve.hpp"
#include "space/space.hpp"

namespace hubble::space {

// Particles in cells, with the tree over those. A particle's index in a list of clouds counts through them all.
struct Cloud {
  size_t size = 0;
  std::span<const Cell> cells;  // A cloud that is alone in its list may have none. Its tree then only gives its bounds.
  std::shared_ptr<const Tree> tree;
  // Fills in the positions and masses of the slots from `first` on. Many threads call it at once.
  std::function<void(size_t first, std::span<Point> points)> read;
};

size_t count_of(std::span<const Cloud> clouds);

// Reads points with their positions folded into the space, and their indices counted from `first_index`.
void read_folded(const Cloud& cloud, const Space& space, size_t first, size_t first_index, std::span<Point> points);

// Calls take(index of the first, points) on many threads, for short runs of the folded points from `first` up to `end`.
void for_each_run(std::span<const Cloud> clouds, const Space& space, size_t first, size_t end,
                  const std::function<void(size_t, std::span<const Point>)>& take);

// Finds the leaf of each slot.
void sift(const Cloud& cloud, const Space& space, const Sieve<double>& sieve, std::span<uint32_t> leaves);

// Copies the point of each slot to its place.
void place(const Cloud& cloud, const Space& space, size_t first_index, std::span<const uint32_t> places,
           std::span<Point> destination);

// Throws if one rank has more particles than their indices can count.
void check_count(size_t count);

}  // namespace hubble::space
