// The memory and the kernels of a CardVeil. They develop a canvas and go through its planes in one step.
#pragma once

#include "device/cuda.hpp"
#include "render/cuda/launch.hpp"

namespace hubble::cuda {

class Veil {
 public:
  [[nodiscard]] bool clear(size_t pixels, int planes, cudaStream_t stream);  // False if there is no room.
  static size_t bytes_for(size_t pixels, int planes);
  size_t size() const { return memory_.size(); }

  // A round's canvases come from the front to the back, each with the job for its first sheet. Both return the flat map
  // of the round so far, which lasts until two more are begun.
  Planes meet(const Job& job, const Canvas& dust, double gain, int exponent, cudaStream_t stream);
  Planes show(const Job& job, const Canvas& light, double gain, float opacity, cudaStream_t stream);
  void pass(cudaStream_t stream);

 private:
  Memory memory_;
  size_t pixels_ = 0;
  size_t maps_ = 0;  // That it has begun.
  int met_ = 0;      // The planes of this round that hold dust.
};

}  // namespace hubble::cuda
