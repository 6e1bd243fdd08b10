// A search for neighbours or for friends on a GPU, among as many particles as fit there. This header needs no CUDA.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>

#include "core/progress.hpp"
#include "core/strided.hpp"
#include "space/fof/gpu_pieces.hpp"
#include "space/fof/reach.hpp"
#include "space/point.hpp"
#include "space/space.hpp"

namespace hubble::space {

// Particles as columns of floats, which are much less to copy than points are, and may already lie on the GPU.
struct ParticleColumns {
  struct Column {
    const float* values = nullptr;  // Without them, all have the offset.
    double factor = 0;
    double offset = 0;
    bool is_on_host = false;

    constexpr double operator[](size_t i) const { return values == nullptr ? offset : offset + factor * values[i]; }
  };

  size_t count = 0;
  std::array<Column, 3> position, residual;  // Their sum is the position.
  Column mass;
};

// Each step works on what the last take() brought. Results are in the order in which the particles came, and are what
// the search on the CPU gives. A progress advances by one step a particle.
class GpuSearch {
 public:
  using Read = std::function<void(size_t first, std::span<Point> points)>;  // Many threads call it at once.
  static constexpr size_t least_capacity = 64;                              // One with less is of no use.
  enum Result : uint8_t { h, density };

  virtual ~GpuSearch() = default;

  virtual int gpu() const = 0;
  virtual size_t capacity() const = 0;  // The most particles that can be taken at once.
  virtual size_t size() const = 0;      // Those that were.

  // Each sorts from 1 to capacity() particles into a tree. Points must be folded into their space; columns need not be.
  virtual void take(size_t count, const Read& read) = 0;
  virtual void take(std::span<const ParticleColumns> parts, const Space& space) = 0;
  // A caller's own coordinates, which lie on this GPU. The particles have no mass.
  virtual void take(size_t count, const std::array<Strided, 3>& position, const Space& space) = 0;

  // Links friends. This progress advances by one step for each 16 particles.
  virtual std::unique_ptr<GpuPieces> link(const Reach& reach, Progress& progress) = 0;

  // Sets h, and the density by the gather estimator.
  virtual void gather(const Space& space, size_t neighbors, Progress* progress) = 0;
  // Replaces each density by the mean of itself and what the particles scatter there.
  virtual void make_symmetric(const Space& space, Progress* progress) = 0;

  virtual void set(Result result, std::span<const float> values) = 0;
  virtual void fetch(Result result, size_t first, std::span<float> values) = 0;
  virtual const float* address_of(Result result) const = 0;  // On the GPU.
  // The points along a curve, on which any run of them is compact.
  virtual void fetch_sorted(std::span<Point> points) = 0;
};

// Null if there is no GPU. `choice` is taken modulo their number, and the GPU's memory is shared with those of `rivals`
// processes, numbered from 0, that choose it too. The search uses no more than $HUBBLE_GPU_BYTES.
std::unique_ptr<GpuSearch> open_gpu_search(int choice, int rivals);

}  // namespace hubble::space
