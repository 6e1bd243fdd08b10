// Multivectors as complex matrices.
//
// The 2m "core" vectors become Pauli strings on m bits, so a core blade is i^f X^x Z^z: a matrix of side 2^m whose
// only entry in column c is i^f (-1)^popcount(z & c), in row c ^ x. For each x, a Walsh-Hadamard transform from z to c
// then gives the entries (c ^ x, c) of a multivector's matrix.
//
// The other vectors are split off: a multivector has one matrix, or part, for each of their blades, and parts pair up
// as in ga/bulk/diagonal.hpp. An odd part carries Z on every bit, which anticommutes with the core as its vectors do.
#pragma once

#include <vector>

#include "ga/bulk/diagonal.hpp"

namespace hubble::ga {

// Where an entry (part, x, z) comes from, before the transform, and where it goes after the transform back.
template <class T>
struct Slot {
  uint32_t position : 31;
  uint32_t imaginary : 1;
  T factor;
};

class Matrices {
 public:
  static constexpr int least_bits = 4;  // Smaller matrices save nothing.

  explicit Matrices(Diagonal diagonal);

  int dimensions() const { return whole_.dimensions(); }
  int bits() const { return grade(core_) / 2; }
  size_t side() const { return size_t{1} << bits(); }
  const Diagonal& split() const { return split_; }
  double multiply_adds() const;

  enum class Order { x_then_z, z_then_x };
  template <class T>
  std::vector<Slot<T>> slots(Order order) const;  // Part after part.

 private:
  Diagonal whole_;
  Diagonal split_;
  Blade core_ = 0;
};

}  // namespace hubble::ga
