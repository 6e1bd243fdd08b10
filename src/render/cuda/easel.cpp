#include "render/cuda/easel.hpp"

#include <algorithm>
#include <bit>
#include <climits>

#include "render/projector.hpp"

namespace hubble::cuda {
namespace {

constexpr uint32_t fewest_sorted = Cell::most_particles, most_sorted = 1 << 24;  // More would hardly be quicker.

size_t pixels_of(const Job& job) { return static_cast<size_t>(job.camera.width) * job.camera.height; }

bool has_depths(const Job& job) { return job.stack.depths.count > 0; }

}  // namespace

size_t room_for_depths(size_t wanted, size_t held) {
  constexpr size_t most = size_t{4} << 30;
  return std::min({most, allowed_bytes(), wanted <= held ? held : std::max(held, (held + free_bytes()) / 4)});
}

size_t Easel::Layout::canvas_bytes(const Job& job) const {
  return aligned(sheets * canvas_cells(job) * bytes_a_cell(job));
}

size_t Easel::Layout::map_bytes(const Job& job) const {
  return aligned(sheets * pixels_of(job) * job.planes * sizeof(float));
}

size_t Easel::Layout::bytes(const Job& job) const {
  return canvas_bytes(job) + std::max(map_bytes(job), has_depths(job) ? sorting_bytes(job, sheets, particles) : 0);
}

// A block gets half a multiprocessor's shared memory, less what the driver and the kernels' own variables take.
Easel::Easel(int device) {
  check(cudaDeviceGetAttribute(&shared_bytes_, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device), "starting");
  shared_bytes_ = shared_bytes_ / 2 - 5120;
}

size_t Easel::least_bytes(const Job& job) { return Layout{1, fewest_sorted}.bytes(job); }

auto Easel::layout_for_depths(const Job& job, size_t particles) const -> Layout {
  Layout layout{static_cast<int>(std::clamp<size_t>(INT_MAX / canvas_cells(job), 1, job.stack.sheets)),
                static_cast<uint32_t>(std::bit_ceil(std::clamp<size_t>(particles, fewest_sorted, most_sorted)))};
  const size_t room = room_for_depths(layout.bytes(job), memory_.size());
  while (layout.bytes(job) > std::max(room, least_bytes(job))) {
    const bool sorts_too_many = layout.particles > fewest_sorted && sorting_bytes(job, 1, layout.particles) > room / 4;
    if (sorts_too_many || layout.sheets == 1) {
      layout.particles /= 2;
    } else {
      --layout.sheets;
    }
  }
  return layout;
}

bool Easel::reserve(const Job& job, std::span<const Batch> batches) {
  layout_ = has_depths(job) ? layout_for_depths(job, particles_in(batches)) : Layout{};
  return memory_.reserve(layout_.bytes(job)) && (!job.is_smooth || round_.reserve(sizeof(RoundQueue)));
}

Canvas Easel::clear_canvas(const Job& job, int sheets, cudaStream_t stream) const {
  const size_t cells = sheets * canvas_cells(job);
  check(cudaMemsetAsync(memory_.as<char>(), 0, cells * bytes_a_cell(job), stream), "clearing the map");
  return {memory_.as<void>(),     cells, sheets, {job.camera.width, job.camera.height}, shared_bytes_,
          round_.as<RoundQueue>()};
}

Planes Easel::map(const Job& job, int sheets) const {
  return {reinterpret_cast<float*>(memory_.as<char>() + layout_.canvas_bytes(job)), job.planes,
          sheets * pixels_of(job)};
}

SortingRoom Easel::sorting_room(const Job& job) const {
  return {memory_.as<char>() + layout_.canvas_bytes(job), layout_.particles};
}

}  // namespace hubble::cuda
