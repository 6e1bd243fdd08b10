// The host's side of a transfer, on all its threads, since one cannot keep up with the bus.
#pragma once

#include "space/neighbors/gpu_search.hpp"

namespace hubble::space {

void read_on_threads(const GpuSearch::Read& read, size_t first, std::span<Point> points);
void copy_on_threads(std::span<const std::byte> from, void* to);

}  // namespace hubble::space
