#pragma once

#include <memory>
#include <optional>

#include "hubble/export.hpp"
#include "hubble/feedback.hpp"

namespace hubble {

struct ContextOptions {
  // The ranks that work together, as MPI_Comm_c2f() gives them. The caller starts and ends MPI. Without a communicator
  // this process works alone, and MPI is never touched.
  std::optional<int> communicator;
  int threads = 0;         // For each rank. 0 takes OMP_NUM_THREADS, or else the rank's share of its node's cores.
  std::optional<int> gpu;  // This rank's CUDA device. Without one, the ranks of a node take its GPUs in turn.
  // Messages come on rank 0 alone, and go to standard error unless a function takes them. Progress comes on every rank.
  Feedback feedback;
};

// Where work runs, and whom it tells. Contexts share nothing, so several can work side by side in one process, on
// different threads or communicators. The calls on one context run one at a time. Copies are the same context.
class HUBBLE_API Context {
 public:
  explicit Context(ContextOptions options = {});  // Collective.

  int rank() const;
  int ranks() const;

  // Stops the call that is running, which then throws an Error of Fault::cancelled on every rank, unless it was about
  // to end. One rank's word is enough. It is safe on any thread and in the feedback, but not in a signal handler.
  void cancel() const;

  // These are for Hubble's own front ends, and not for callers.
  struct State;
  State& state() const { return *state_; }

 private:
  friend class Dataset;
  std::shared_ptr<State> state_;
};

}  // namespace hubble
