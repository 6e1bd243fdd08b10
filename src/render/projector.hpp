#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "render/absorption/sieve.hpp"
#include "render/plan.hpp"
#include "render/size_classes.hpp"
#include "render/value_map.hpp"

namespace hubble {

class CardVeil;

// A back end: draws this rank's share of a layer.
class Projector {
 public:
  virtual ~Projector() = default;

  // Takes the batches' columns where it needs them. Returns why it cannot draw them, or nothing if it can.
  virtual std::string prepare(const Plan& plan, std::span<const Batch> batches) = 0;
  // Counts some of the particles that it is prepared for, as kernels/census-inl.hpp says. Each batch has its own
  // pieces.
  virtual SizeCounts count(const Plan& plan, std::span<const Batch> batches, std::span<const Pieces> pieces) = 0;
  virtual size_t particles_a_count() const { return 1 << 16; }  // Fewer would hardly be quicker.
  // The map already has the layer's shape. It reports its progress once it has run for a while, and may be cancelled.
  // Whatever it throws, the next layer starts from a blank canvas.
  virtual void draw(const Plan& plan, std::span<const Batch> batches, ValueMap& map) = 0;
  // What the last draw() spent in a GPU's kernels. A CardVeil's are not always timed.
  virtual double kernel_ms() const { return 0; }

  // These are for absorption, which does the same work on the host if a back end does not offer it.
  // The particles in view that a sieve keeps, of those that it is prepared for. They last until the next call.
  virtual std::optional<std::span<const Sighting>> sift(const Plan& /*plan*/, std::span<const Batch> /*batches*/,
                                                        const Sieve& /*sieve*/) {
    return std::nullopt;
  }
  virtual CardVeil* veil() { return nullptr; }
  virtual void forget_depths() {}  // Frees the memory that planes of depth took.
};

// The size of a canvas, on any back end. Sums are doubles, since a float stops growing near 2^24 equal terms.
size_t canvas_cells(const Job& job);
size_t bytes_a_cell(const Job& job);

// How many particles the CPU sorts for a stack of so many cells before it draws them.
size_t particles_a_round(size_t cells);

// It leaves out empty pieces. For a maximum the thinner half of the pieces goes last: by then many of them are hidden.
std::vector<const Piece*> drawing_order(Merge rule, std::span<const Piece> pieces);

}  // namespace hubble
