// The device memory that a layer is drawn in: its canvas, and the map that is developed from that. Planes of depth
// first sort their splats where the map will be. It is kept for the next layer.
#pragma once

#include <span>

#include "device/cuda.hpp"
#include "render/batch.hpp"
#include "render/cuda/launch.hpp"

namespace hubble::cuda {

// The bytes that the easel, or a veil, may take for planes of depth, given what it has already. That is a quarter of
// what the card has free, and at most 4 GB.
size_t room_for_depths(size_t wanted, size_t held);

class Easel {
 public:
  explicit Easel(int device);

  // Makes room for a layer, or returns false. Planes of depth are drawn as many at once as fit,
  // and the sheets of other stacks one at a time.
  [[nodiscard]] bool reserve(const Job& job, std::span<const Batch> batches);
  static size_t least_bytes(const Job& job);
  size_t size() const { return memory_.size(); }
  void release() { memory_ = Memory(); }

  // These are for the job that room was last made for.
  int sheets_at_once() const { return layout_.sheets; }
  Canvas clear_canvas(const Job& job, int sheets, cudaStream_t stream) const;
  Planes map(const Job& job, int sheets) const;
  SortingRoom sorting_room(const Job& job) const;

 private:
  struct Layout {
    int sheets = 1;
    uint32_t particles = 0;  // That are sorted at a time.

    size_t canvas_bytes(const Job& job) const;
    size_t map_bytes(const Job& job) const;
    size_t bytes(const Job& job) const;
  };

  Layout layout_for_depths(const Job& job, size_t particles) const;

  int shared_bytes_ = 0;
  Layout layout_;
  Memory memory_, round_;
};

}  // namespace hubble::cuda
