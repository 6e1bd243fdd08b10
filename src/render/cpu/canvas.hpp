// What one thread draws on.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/buffer.hpp"
#include "render/cpu/sorted_particles.hpp"
#include "render/cpu/touched.hpp"
#include "render/plan.hpp"
#include "render/pyramid.hpp"

namespace hubble {

// Where points are summed, particles of one mass are only counted, which is a third quicker than adding doubles.
struct EqualMasses {
  Buffer<uint32_t> counts;
  float mass = 0;
  uint64_t total = 0;

  // Whether so many more of this mass may be counted. If so, they must be.
  bool takes(float their_mass, uint32_t count) {
    if (total > 0 && (their_mass != mass || total + count > UINT32_MAX)) return false;
    mass = their_mass;
    total += count;
    return true;
  }
};

// The cells from one row to the next, in point modes. It is the picture's width, unless rows of that length would crowd
// into a few sets of the cache.
int pitch_of(const Job& job);

// Point modes index it by row x pitch + column, with the spare cells at the end, and smooth modes by the pyramid.
// Between frames it is blank.
struct CpuCanvas {
  Pyramid pyramid;
  int pitch = 0;
  std::array<Buffer<double>, 3> sums;  // One for each plane. Point modes keep all planes in the first, pixel by pixel.
  bool has_sums = false;               // Whether any point was added to them.
  Touched touched;
  EqualMasses equal_masses;
  float* maxima = nullptr;  // In `own_maxima`, or in the map itself.
  Buffer<float> own_maxima;
  Buffer<uint64_t> nearest;  // Keys.
  Buffer<float> scratch;     // For plugin libraries.
  Buffer<double> totals;     // The sums of a spread, between the pyramid and the map.
  SortedParticles sorted;    // What a stack has yet to draw.
  Buffer<float> developed;   // A sheet, before it is merged into the stack.

  uint32_t next_begin = 0;  // A hint for the Prefetcher, or 0.

  // Given the plane of a map whose width is the pitch, it keeps its maxima there, and the caller must blank them.
  void prepare(const Job& job, float* map = nullptr);
};

// Merges the canvases into the planes of a map, and leaves them blank.
void develop(const Plan& plan, std::span<CpuCanvas* const> canvases, Planes planes);

}  // namespace hubble
