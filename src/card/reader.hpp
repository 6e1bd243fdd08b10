// Brings some of the numbers that lie on a GPU to the host, for work that only the CPU can do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/strided.hpp"

namespace hubble::card {

// Throws unless this build and this machine can read the numbers where they are said to be.
void check_reachable(const Strided& numbers, const char* name);

// It is safe on any thread, and touches CUDA only when it first reads.
class Reader {
 public:
  Reader();
  ~Reader();

  // Packs the numbers as they are stored: the first `count`, or those at `count` indices.
  void read(const Strided& numbers, size_t count, const uint64_t* indices, void* to);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hubble::card
