// The pieces of one launch, with the sources that they read. They may be of many batches, as the pages of an atlas are.
#pragma once

#include <span>
#include <vector>

#include "device/cuda.hpp"
#include "render/cuda/launch.hpp"

namespace hubble::cuda {

class Manifest {
 public:
  static constexpr size_t most_pieces = 1 << 16;
  static constexpr size_t most_sources = 1 << 9;

  Manifest();

  bool empty() const { return pieces_.empty(); }
  bool is_full() const { return pieces_.size() == most_pieces || sources_.size() == most_sources; }

  // Takes the first pieces, as many as fit, and returns how many. They must live until they are sent.
  size_t add(const Sources& sources, std::span<const Piece* const> pieces);
  // Queues its copying to the device, and is then empty. It first waits until the last one has left the host, so the
  // host stays close enough to the GPU to report its progress and to stop it.
  Work send(cudaStream_t stream);
  void clear();

 private:
  struct Entry {
    const Piece* piece;
    uint32_t sources;
  };

  std::vector<Sources> sources_;
  std::vector<Entry> pieces_;
  Memory staged_{Memory::host}, arrived_;
  Event has_left_ = make_event();
};

}  // namespace hubble::cuda
