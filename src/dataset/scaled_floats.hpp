// How numbers of any size become a column. Ordinary ones are plain floats, and cost nothing more.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "core/buffer.hpp"
#include "dataset/field.hpp"

namespace hubble {

// Numbers with the 24 bits of a float and the range of a double. A number that is not finite is NaN.
struct ScaledFloats {
  Buffer<float> floats;  // The numbers over 2 to the power of the exponent.
  int exponent = 0;
  // The numbers themselves, where they span more decades than floats do. `floats` then holds those of typical size,
  // and keeps only the order of the others.
  Buffer<double> doubles;

  // Those at some places, in that order.
  ScaledFloats at(std::span<const uint32_t> places) const;
};

ScaledFloats scaled_floats(Buffer<double> values);

Field field_of(ScaledFloats values_by_slot, std::span<const Cell> cells);

// It fills in the values of the slots from `first` on. Many threads call it at once, and may ask for a slot twice.
using FillDoubles = std::function<void(size_t first, std::span<double> values)>;

// A column of computed values, for the slots of the cells.
Field computed_field(std::span<const Cell> cells, const FillDoubles& fill);

}  // namespace hubble
