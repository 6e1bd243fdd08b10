// The CUDA kernels' launchers: all that nvcc compiles. They queue work on the stream, and report errors as CUDA's last.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "render/absorption/sieve.hpp"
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

// Where a layer is drawn, in device memory: planes of double sums, or one plane of keys (see core/keys.hpp).
// Each plane has one sheet after another. Only planes of depth are drawn several at once.
struct Canvas {
  void* memory = nullptr;
  size_t cells = 0;  // In one plane.
  int sheets = 1;
  Pyramid pyramid;
  int shared_bytes = 0;  // The shared memory that a block can have while two run on a multiprocessor.
  RoundQueue* round = nullptr;

  constexpr double* sums(int plane) const { return static_cast<double*>(memory) + plane * cells; }
  constexpr Level level_of(int sheet, Level level) const {
    level.origin += sheet * pyramid.cells;
    return level;
  }
};

// What a launch works on, in device memory. A block takes a piece.
struct Work {
  const Sources* sources = nullptr;
  const Piece* pieces = nullptr;
  uint32_t count = 0;
  const Piece* on_host = nullptr;  // The same pieces, for the launcher.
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

constexpr size_t aligned(size_t bytes) { return (bytes + 255) / 256 * 256; }  // For arrays that share an allocation.

// The device memory in which draw_depths() sorts the splats of so many particles at a time.
struct SortingRoom {
  void* memory = nullptr;
  uint32_t particles = 0;  // At least those of the largest cell.
};
size_t sorting_bytes(const Job& job, int sheets, uint32_t particles);
// Draws all the canvas's sheets, which are planes of depth from the job's sheet on.
void draw_depths(const Drawing& drawing, SortingRoom room, cudaStream_t stream);

// Where sift_particles() puts what it finds.
struct Sightings {
  unsigned long long* count;  // In device memory. It includes those that found no room.
  Sighting* found;            // Room for Sighting::most, in page-locked memory of the host.
};
void sift_particles(const Job& job, const Work& work, const Sieve& sieve, Sightings sightings, cudaStream_t stream);

void count_particles(const Job& job, const Work& work, SizeCounts* counts, cudaStream_t stream);  // It adds to them.

// Copies each piece's particles to where the piece of the same number in `places` begins.
void copy_particles(const Job& job, const Work& work, const Copies& copies, const Piece* places, cudaStream_t stream);

// Turns the canvas into the planes of a ValueMap, which are in device memory too.
void develop(const Job& job, const Canvas& canvas, double gain, Planes planes, cudaStream_t stream);

// Fails if the kernels were not built for the current device.
cudaError_t check_kernels();

}  // namespace hubble::cuda
