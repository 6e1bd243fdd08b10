#include "space/cloud.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/threads.hpp"

namespace hubble::space {
namespace {

// The points of a list of clouds, from the index `first` on.
void read_across(std::span<const Cloud> clouds, const Space& space, size_t first, std::span<Point> points) {
  size_t start = 0;
  for (const Cloud& cloud : clouds) {
    const size_t from = std::max(first, start), to = std::min(first + points.size(), start + cloud.size);
    if (from < to) read_folded(cloud, space, from - start, from, points.subspan(from - first, to - from));
    start += cloud.size;
  }
}

}  // namespace

size_t count_of(std::span<const Cloud> clouds) {
  size_t count = 0;
  for (const Cloud& cloud : clouds) count += cloud.size;
  return count;
}

void read_folded(const Cloud& cloud, const Space& space, size_t first, size_t first_index, std::span<Point> points) {
  cloud.read(first, points);
  for (Point& point : points) {
    const Vec3 at = space.fold(point.position());
    point = {{at.x, at.y, at.z}, {point.label.mass, static_cast<uint32_t>(first_index++)}};
  }
}

void for_each_run(std::span<const Cloud> clouds, const Space& space, size_t first, size_t end,
                  const std::function<void(size_t, std::span<const Point>)>& take) {
  parallel_ranges(end - first, 1 << 16, [&](size_t from, size_t to, int) {
    std::array<Point, 256> room;
    for (; from < to; from += room.size()) {
      const std::span<Point> points = std::span(room).first(std::min(room.size(), to - from));
      read_across(clouds, space, first + from, points);
      take(first + from, points);
    }
  });
}

void sift(const Cloud& cloud, const Space& space, const Sieve<double>& sieve, std::span<uint32_t> leaves) {
  for_each_run({&cloud, 1}, space, 0, cloud.size, [&](size_t first, std::span<const Point> points) {
    sieve.sift(
        points.size(), [&](size_t i) { return std::array{points[i].at[0], points[i].at[1], points[i].at[2], 0.0}; },
        [&](size_t i, uint32_t leaf) { leaves[first + i] = leaf; });
  });
}

void place(const Cloud& cloud, const Space& space, size_t first_index, std::span<const uint32_t> places,
           std::span<Point> destination) {
  for_each_run({&cloud, 1}, space, 0, cloud.size, [&](size_t first, std::span<const Point> points) {
    for (size_t i = 0; i < points.size(); ++i)
      destination[places[first + i]] = {points[i].at,
                                        {points[i].label.mass, static_cast<uint32_t>(first_index + first + i)}};
  });
}

void check_count(size_t count) {
  constexpr size_t most = 4'290'000'000;  // Places have 32 bits, and some of them go to the padding of bins.
  if (count <= most) return;
  throw environment_error("a neighbour search takes at most 4e9 particles a rank, not {}; run more ranks", count);
}

}  // namespace hubble::space
