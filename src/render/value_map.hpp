#pragma once

#include <algorithm>
#include <vector>

#include <span>
#include <utility>
#include "hubble/map.hpp"
#include "parallel/map_memory.hpp"
#include "render/likeness.hpp"
#include "render/recipe.hpp"

namespace hubble {

// A layer as it is drawn and merged: any number of planes, with the rule that merges them. Row 0 is the bottom.
class ValueMap {
 public:
  // Takes this shape, keeping its memory. The values are then unspecified. The map of a quantity finishes its empty
  // pixels as NaN, and any other as 0. In a stack, each plane has the pixels of one sheet after another.
  void reshape(Size size, Recipe recipe, bool of_quantity, int sheets = 0);

  // What reshape() asks of memory(). A few floats follow the planes, as the spare cells of whoever draws on them.
  static size_t floats_for(Size size, Recipe recipe, int sheets);
  MapMemory& memory() { return values_; }

  Planes planes() { return {values_.data(), recipe_.planes, pixels()}; }
  ConstPlanes planes() const { return {values_.data(), recipe_.planes, pixels()}; }
  Planes sheet(int number) { return planes().part(number * size_.area(), size_.area()); }

  // The finished values are the planes' times 2 to the power of `of_values`, and the weights of a mean likewise.
  // render/scaling.hpp says why. Both are 0 after reshape().
  void set_exponents(int of_values, int of_weights) { exponents_ = {of_values, of_weights}; }
  // Another pass over the same layer, with other particles.
  void add_pass(ValueMap pass) { other_passes_.push_back(std::move(pass)); }

  // Adds another portion or turn of the same frame.
  void merge(const ValueMap& other);

  // One for each pass: its planes, and the exponents of set_exponents().
  using Exponents = std::pair<int, int>;
  std::vector<std::pair<ConstPlanes, Exponents>> passes() const;
  Planes planes_with(Exponents exponents);  // Those of a pass, which is added empty if there is none.
  const Recipe& recipe() const { return recipe_; }

  const Likeness& likeness() const { return likeness_; }  // It is that of an exact map after reshape().
  void set_likeness(const Likeness& likeness) { likeness_ = likeness; }

  // The physical values: means are divided and empty pixels marked. `drawn` is the fraction of the particles that its
  // portions took; sums are divided by it, so that a subset is as bright as the whole.
  Map finish(double drawn = 1) const;
  void finish(Map& map, double drawn = 1) const;  // The same, keeping the map's memory.

  // Of a flat map of a mean: what each pixel weighs, in a unit that they share.
  std::vector<float> weights() const;

 private:
  size_t pixels() const { return size_.area() * std::max(sheets_, 1); }
  void merge_pass(const ValueMap& pass);
  void finish_planes(std::span<float> values, double drawn) const;
  std::vector<double> finish_passes(double drawn) const;

  Size size_{0, 0};
  int sheets_ = 0;
  Recipe recipe_{Merge::sum, 1, finish_total};
  bool of_quantity_ = false;
  MapMemory values_;  // One plane after another.
  Exponents exponents_;
  std::vector<ValueMap> other_passes_;
  Likeness likeness_;
};

}  // namespace hubble
