// The CUDA kernels' launchers: all that nvcc compiles. They queue work on the stream, and report errors as CUDA's last.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "render/copies.hpp"
#include "render/job.hpp"
#include "render/pyramid.hpp"
#include "render/round_splat.hpp"
#include "render/size_classes.hpp"

namespace hubble::cuda {

// A round footprint is too large for the thread that finds it. It waits here, in device memory, for a warp of its own.
struct RoundQueue {
  static constexpr uint32_t capacity =
      1 << 19;  // A census lets fewer be round, but not all that reach a picture count.

  unsigned long long count;  // With those that found no room, which their own threads draw.
  RoundSplat splats[capacity];
};

// Where a layer is drawn, in device memory: planes of double sums, or one plane of keys (see render/keys.hpp).
struct Canvas {
  void* memory = nullptr;
  size_t cells = 0;  // In one plane.
  Pyramid pyramid;
  int shared_bytes = 0;  // The shared memory that a block can have while two run on a multiprocessor.
  RoundQueue* round = nullptr;

  constexpr double* sums(int plane) const { return static_cast<double*>(memory) + plane * cells; }
};

// What a launch works on, in device memory. A block takes a piece.
struct Work {
  const Sources* sources = nullptr;
  const Piece* pieces = nullptr;
  uint32_t count = 0;
};

// Kernels take this by value, so it must stay under 4 kB.
struct Drawing {
  Job job;
  Canvas canvas;
  Work work;
};
static_assert(sizeof(Drawing) <= 4000);

void draw_points(const Drawing& drawing, cudaStream_t stream);
void draw_splats(const Drawing& drawing, cudaStream_t stream);

void count_particles(const Job& job, const Work& work, SizeCounts* counts, cudaStream_t stream);  // It adds to them.

// Copies each piece's particles to where the piece of the same number in `places` begins.
void copy_particles(const Job& job, const Work& work, const Copies& copies, const Piece* places, cudaStream_t stream);

// Turns the canvas into the planes of a ValueMap, which are in device memory too. For a spread, `totals` is room
// for as many doubles.
void develop(const Job& job, const Canvas& canvas, double gain, Planes planes, double* totals, cudaStream_t stream);

// Fails if the kernels were not built for the current device.
cudaError_t check_kernels();

}  // namespace hubble::cuda
