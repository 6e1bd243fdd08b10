// A sample of a layer's particles in view, which tells where in depth its light or its dust is.
//
// It is a priority sample (Duffield, Lund and Thorup 2007), so a few bright stars among many faint ones are all in it.
// A particle's random number comes from its position in the file. The sample is thus the same for any cells, ranks and
// back end, and it changes one particle at a time as the view moves.
#pragma once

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
  // A negative amount is an error if the layer `absorbs`. The `hint` begins as 0, and should be kept for the layer's
  // next sample. It only saves time: it says how high a key had to be, for each speck that was wanted.
  DepthSampler(size_t most, bool absorbs, float& hint) : most_(most), absorbs_(absorbs), hint_(hint) {}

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

  std::span<const Sighting> sift(Projector& projector, const Plan& plan, std::span<const Batch> batches,
                                 const Sieve& sieve);
  std::span<const Sighting> sift_lowest(Projector& projector, const Plan& plan, std::span<const Batch> batches);
  void keep_lowest();
  void gather(const World& world);

  size_t most_;
  bool absorbs_;
  float& hint_;
  std::vector<Sighting> found_on_host_;
  std::vector<Candidate> candidates_;
};

}  // namespace hubble
