// Kernels work in floats, and a file's numbers may be of any size. So a layer's kernels get their numbers divided by
// powers of two, on which all ranks agree, and the finished map multiplies them in again. That changes no digit, and
// for ordinary numbers the powers are 1.
//
// Where no one power suits all the particles, as when a quantity spans a hundred decades, the layer is drawn in
// several *passes*. Each takes the particles in one band of sizes, and the finished maps are put together in doubles.
#pragma once

#include <vector>

#include "parallel/world.hpp"
#include "render/batch.hpp"
#include "render/plan.hpp"
#include "render/value_map.hpp"

namespace hubble {

// How large the numbers are that a layer's particles bring, whether they are in view or not.
struct LayerMagnitudes {
  Magnitudes mass, weight, value, h, density, velocity;

  void include(const Batch& batch);  // In the file's units.
  void include(const LayerMagnitudes& other);
  void agree(const World& world);  // Collective. It includes those of the other ranks.
};

// How a pass treats one quantity.
struct Band {
  int exponent = 0;
  double from = 0;  // It takes the particles whose size of the quantity is at least this, and below `to`.
  double to = infinity;

  bool is_whole() const { return from == 0 && to == infinity; }
};

struct Pass {
  Band mass, weight, value;
  int sums = 0;  // The exponent by which the sums are divided once more, as they leave the canvas.
};

// The passes of one layer, and how each is drawn.
class Scaling {
 public:
  Scaling(const View& view, const Layer& layer, bool of_quantity, const plugin::Pipeline& plugins);

  // It throws a usage error if the plugins would have to work on numbers that floats cannot hold.
  std::vector<Pass> passes_for(const LayerMagnitudes& magnitudes) const;
  bool suits(const Pass& pass, const LayerMagnitudes& magnitudes) const;

  Plan plan(const Pass& pass, Portion portion) const;
  Batch scaled(Batch batch, const Pass& pass) const;
  int exponent_of_map(const Pass& pass) const;  // The finished map of the pass is multiplied by 2 to this power.
  static int exponent_of_weights(const Pass& pass) { return pass.mass.exponent + pass.weight.exponent; }

 private:
  class Search;

  int dimensions() const { return layer_.dimensions(); }
  bool is_summed() const { return mode_.is_weighted; }

  const ModeInfo& mode_;
  bool of_quantity_;
  const plugin::Pipeline& plugins_;
  int length_;  // The exponent of all lengths.
  int along_;   // That of the places on a cube's axis.
  View view_;   // In those units, as is the layer.
  Layer layer_;
};

}  // namespace hubble
