// Brings a layer's particles to a GPU's kernels. It keeps their columns on the card or ferries them there, takes them
// through the plugins' libraries, and sends their pieces.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "render/cuda/ferry.hpp"
#include "render/cuda/manifest.hpp"
#include "render/cuda/resident_columns.hpp"
#include "render/plan.hpp"

namespace hubble::cuda {

class Feeder {
 public:
  // What is to be done with pieces, once they and their particles are on the device and through the plugins' libraries.
  struct Task {
    const Plan& plan;
    std::function<void(const Work&)> run;
    std::function<void()> before_kernels = [] {};
  };

  Feeder(int device, cudaStream_t stream) : device_(device), stream_(stream), columns_(stream) {}

  // Keeps as many batches on the device as fit, the smallest first: merged levels are drawn far more often than their
  // particles. Returns whether there is room for ferrying the others.
  [[nodiscard]] bool hold(const Plan& plan, std::span<const Batch> batches);
  [[nodiscard]] bool reserve_ferry(const Plan& plan);  // That is all that a layer needs.
  bool holds(const Batch& batch) const { return resident_sources(batch).has_value(); }
  void drop_columns() { columns_.clear(); }

  // Pieces whose columns are on the device may wait for those of later batches, until launch() is called.
  void enter(const Task& task, const Batch& batch, std::span<const Piece* const> pieces);
  void launch(const Task& task);
  void drop_pieces() { manifest_.clear(); }

 private:
  bool reserve_copies(const Plan& plan);
  std::optional<Sources> resident_sources(const Batch& batch) const;  // Empty unless all its columns are on the device.
  void enter(const Task& task, const Batch& batch, const Sources& sources, std::span<const Piece* const> pieces);
  size_t run_through_libraries(const Task& task, const Batch& batch, const Sources& sources,
                               std::span<const Piece* const> pieces);  // Returns how many of the pieces it took.

  int device_;
  cudaStream_t stream_;
  ResidentColumns columns_;
  Manifest manifest_;
  Ferry ferry_;
  Memory copies_;
};

}  // namespace hubble::cuda
