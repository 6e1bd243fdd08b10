// The inner loops of the CPU's routes, compiled for each instruction set.
#pragma once

#include <cstddef>

#include "ga/bulk/diagonal.hpp"
#include "ga/table.hpp"

namespace hubble::ga {

inline constexpr size_t most_lanes = 16;

template <class T>
struct Rows {
  const T* a;
  const T* b;
  T* c;
  size_t count;
  bool past_cache;  // The result is too large to stay in the cache, so it is written straight to memory.
};

// A complex matrix, column after column.
template <class T>
struct Planes {
  T* real;
  T* imaginary;
};

// The gap keeps a row's entries out of one set of the cache.
constexpr size_t column_stride(size_t side) { return side > 64 ? side + most_lanes : side; }

template <class T>
struct Simd {
  const char* name;

  // One row in each lane. The table's scratch holds 3 * most_lanes rows; its weights have their signs.
  void (*unrolled)(size_t index, Rows<T> rows);
  void (*table)(const Table& table, const T* weights, Rows<T> rows, T* scratch);

  // For operands in mask order, and the 16 blades from c on: sums[16 * j + i] is the sum of a[x | i] * b[y | j] over
  // the pairs x, y of the higher vectors, with their weights. `b` holds the operand, and then its involution.
  void (*block_sums)(Pairs<T> pairs, Blade c, const T* a, const T* const b[2], T* sums);

  // The Walsh-Hadamard transform from column to column, and the swap of the entries x and x ^ c in each column c.
  void (*hadamard)(T* plane, size_t side);
  void (*twist)(T* plane, size_t side);
  // c += weight a b, for some columns of b and c. Their count is a multiple of 4.
  void (*add_product)(T weight, Planes<T> a, Planes<T> b, Planes<T> c, size_t side, size_t columns);

  void (*add)(Rows<T> values);
  double (*burst)();  // Returns its count of multiply-adds.
};

template <class T>
Simd<T> simd();

}  // namespace hubble::ga
