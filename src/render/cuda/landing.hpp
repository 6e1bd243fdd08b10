#pragma once

#include <vector>

#include "device/cuda.hpp"
#include "parallel/merge.hpp"

namespace hubble::cuda {

// Page-locked memory through which maps come back from a GPU. It has several slots, so that the host empties one while
// the card fills the next.
class Landing {
 public:
  Landing();

  // Waits for the stream's work, and copies planes from the device to the host.
  void read_back(Planes from, Planes to, cudaStream_t stream);

 private:
  Memory memory_{Memory::host};
  std::vector<Event> filled_;  // One for each slot.
};

}  // namespace hubble::cuda
