#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "core/buffer.hpp"
#include "dataset/magnitudes.hpp"
#include "space/cell.hpp"

namespace hubble {

namespace card {
struct Gathered;
}

// A column within one cell. NaNs are left out.
struct Summary {
  double low = 0;
  double high = 0;
  double sum = 0;
  bool has_nan = false;
};

class Column;
using ColumnPtr = std::shared_ptr<const Column>;

// One float a particle, in the order of a group's cells. It never changes, so a GPU may keep a copy.
// Numbers that are too large or too small for floats are kept divided by a power of two, which their Field undoes.
// Only a column that spans more decades than floats do is *wide*, and keeps doubles in their place.
class Column {
 public:
  Column(Buffer<float> values, std::span<const Cell> cells);  // Keeps one value if all are equal.
  Column(Buffer<double> values, std::span<const Cell> cells);
  // Its values stay on the GPU, and are copied to the host when they are first read there. All cells but the last are
  // of one size.
  Column(card::Gathered on_card, std::span<const Cell> cells);

  bool is_wide() const { return !doubles_.empty(); }
  bool is_constant() const { return values_.empty() && !is_wide() && !on_card_; }
  float constant() const { return constant_; }
  size_t size() const;                     // Of values(), without copying them.
  std::span<const float> values() const;   // Empty if constant or wide.
  const float* address_on(int gpu) const;  // Null unless the column was made on that GPU.
  double operator[](size_t slot) const {
    return !values_.empty() ? values_[slot] : on_card_ ? from_card(slot) : is_wide() ? doubles_[slot] : constant_;
  }
  const Summary& summary(size_t cell) const { return summaries_[cell]; }
  Magnitudes magnitudes() const { return magnitudes_; }  // A subnormal float counts as the least normal one.

  // The values times 2 to the power of the exponent, as saturated() floats. The last few such copies are kept, so
  // that a frame does not make them again.
  ColumnPtr shifted(int exponent) const;

 private:
  template <class T>
  void summarize_cells(const T* values);
  float from_card(size_t slot) const;

  std::shared_ptr<const card::Gathered> on_card_;
  Buffer<float> values_;
  Buffer<double> doubles_;
  float constant_ = 0;
  std::vector<Cell> cells_;
  std::vector<Summary> summaries_;
  Magnitudes magnitudes_;
  mutable std::mutex mutex_;
  mutable std::vector<std::pair<int, ColumnPtr>> copies_;
};

}  // namespace hubble
