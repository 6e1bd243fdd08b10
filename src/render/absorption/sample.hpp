// A sample of a layer's particles in view, which tells where in depth its light or its dust is.
//
// It is a priority sample (Duffield, Lund and Thorup 2007), so a few bright stars among many faint ones are all in it.
// A particle's random number comes from its position in the file. The sample is thus the same for any cells, ranks and
// back end, and it changes one particle at a time as the view moves.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "parallel/world.hpp"
#include "render/projector.hpp"

namespace hubble {

// A particle in the picture, in pixels.
struct Speck {
  float x = 0;
  float y = 0;
  float z = 0;
  float h = 0;
  double amount = 0;  // The size of what it adds to the picture, with that of the particles that it stands for.
};

class DepthSampler {
 public:
  // A negative amount is an error if the layer `absorbs`.
  DepthSampler(size_t most, bool absorbs);

  // The batches are in pieces, and their amounts are the true ones over 2 to the power of the exponent. The
  // projector is prepared for them.
  void add(Projector& projector, const Plan& plan, std::span<const Batch> batches, int exponent);
  // Collective. It is empty only if no particle in view has an amount.
  std::vector<Speck> finish(const World& world);

 private:
  struct Candidate {
    Speck speck;
    double chance = 0;  // Its random number, from 0 to 1.
    double key = 0;     // That over its own amount. The lowest keys are kept.
  };
  struct alignas(64) Finds {
    std::vector<Candidate> candidates;
    Buffer<float> scratch;
  };

  void take(const Sighting& one, double unit, Finds& finds) const;
  void scan(const Plan& plan, const Batch& batch, const Piece& piece, double unit, Finds& finds);
  void keep_lowest(std::vector<Candidate>& candidates);
  std::vector<Candidate> of_all_ranks(const World& world, std::vector<Candidate> own);

  size_t most_;
  bool absorbs_;
  std::atomic<double> highest_key_ = infinity;  // That could still be kept.
  std::vector<Finds> finds_;                    // Of each thread.
};

}  // namespace hubble
