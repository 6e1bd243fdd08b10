#pragma once

#include <functional>

#include "device/cuda.hpp"

namespace hubble::cuda {

// Carries long arrays to and from the GPU through two page-locked runs, so that the host works on one while the other
// travels. Its calls return when all has arrived.
class Staging {
 public:
  // Is given the items from `first` on, to fill or to read. Many threads call it at once, since one is slower than the
  // bus.
  using Use = std::function<void(size_t first, size_t count, void* items)>;

  explicit Staging(cudaStream_t stream = nullptr) : stream_(stream) {}

  void upload(void* to, size_t count, size_t item_bytes, const Use& fill);
  void download(const void* from, size_t count, size_t item_bytes, const Use& take);

 private:
  size_t prepare(size_t count, size_t item_bytes);  // Returns the items of a run.
  char* run(size_t number) const { return memory_.as<char>() + number % 2 * (memory_.size() / 2); }

  void wait() const;

  cudaStream_t stream_;
  Memory memory_{Memory::host};
};

}  // namespace hubble::cuda
