// Chooses the blocks of a frame. It starts from the roots, and again and again puts the children in the place of the
// block with the most error for each of its particles, so its time goes with what is drawn and not with what there is.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "levels/block.hpp"

namespace hubble::levels {

// The blocks of one family, in memory or in a file.
class BlockTree {
 public:
  virtual ~BlockTree() = default;

  virtual uint64_t root() const = 0;
  // It stays valid while a choice is in use. It is asked for only if it is the root, or its parent is at hand.
  virtual const Block& block(uint64_t number) const = 0;
  // Whether its points can be drawn now. Those of the root always can.
  virtual bool is_at_hand(uint64_t /*number*/) const { return true; }
};

// How a block appears in a view.
struct Look {
  double copies = 0;  // How often it is drawn: never if it is out of view, and more than once in a tiling.
  // How much the picture gains, for each added particle, if its children take its place. Below 0 they never do.
  double urgency = 0;
};

// How urgent a block is in a map of sums whose pixels have this side, and whose typical surface density is
// `background`.
double urgency_of(const Block& block, double pixel, bool with_kernels, double background);

struct Chosen {
  size_t tree = 0;
  uint64_t number = 0;
  const Block* block = nullptr;
  Look look;
};

struct Choice {
  std::vector<Chosen> drawn;   // In the order of the trees. They stand for each particle in view exactly once.
  std::vector<Chosen> wanted;  // Those that would be drawn or refined if they were at hand, the most urgent first.
  double count = 0;            // Of the points in `drawn`, with their copies.
  double particles = 0;        // The real ones that those stand for.

  void add(const Chosen& chosen);
  bool is_exact() const;  // All that is drawn is real.
};

// Spends at most `budget` points, unless the roots alone have more. A block whose children in view are not all at hand
// stays, but the budget is charged as if they were, so that what arrives later takes nothing from the others.
Choice choose_blocks(std::span<const BlockTree* const> trees, const std::function<Look(const Block&)>& look_at,
                     double budget);

// Takes the finest level that the budget allows everywhere, so that all regions are thinned alike.
Choice choose_evenly(std::span<const BlockTree* const> trees, const std::function<double(const Block&)>& copies_of,
                     double budget);

// Puts the children that are in view in the place of each merged block. They must be at hand.
Choice refined(const Choice& choice, std::span<const BlockTree* const> trees,
               const std::function<Look(const Block&)>& look_at);

}  // namespace hubble::levels
