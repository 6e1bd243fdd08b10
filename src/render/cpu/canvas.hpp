// What one thread draws on.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/buffer.hpp"
#include "render/plan.hpp"
#include "render/pyramid.hpp"
#include "render/value_map.hpp"

namespace hubble {

// Point modes index it by row x width + column, with the spare cells at the end, and smooth modes by the pyramid.
// Between frames it is blank.
struct CpuCanvas {
  Pyramid pyramid;
  std::array<Buffer<double>, 2> sums;
  Buffer<float> maxima;
  Buffer<uint64_t> nearest;  // Keys.
  Buffer<float> scratch;     // For plugin libraries.

  void prepare(const Job& job);
};

// Merges the canvases into the map, and leaves them blank.
void develop(const Plan& plan, std::span<CpuCanvas* const> canvases, ValueMap& map);

}  // namespace hubble
