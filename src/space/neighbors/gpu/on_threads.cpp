#include "space/neighbors/gpu/on_threads.hpp"

#include <cstring>

#include "core/threads.hpp"

namespace hubble::space {

void read_on_threads(const GpuSearch::Read& read, size_t first, std::span<Point> points) {
  parallel_ranges(points.size(), 1 << 13,
                  [&](size_t begin, size_t end, int) { read(first + begin, points.subspan(begin, end - begin)); });
}

void copy_on_threads(std::span<const std::byte> from, void* to) {
  parallel_ranges(from.size(), 1 << 20, [&](size_t begin, size_t end, int) {
    std::memcpy(static_cast<std::byte*>(to) + begin, &from[begin], end - begin);
  });
}

}  // namespace hubble::space
