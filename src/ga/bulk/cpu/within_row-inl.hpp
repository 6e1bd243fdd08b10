// Part of simd.cpp: large products, with neighbouring coefficients of one row in the lanes.

template <class T>
void block_sums(Pairs<T> pairs, Blade c, const T* a, const T* const b[2], T* sums) {
  const Tag<T> d;
  for (size_t i = 0; i < 16; i += Lanes(d)) {
    Vec<Tag<T>> sum[16];
#pragma GCC unroll 16
    for (auto& one : sum) one = Zero(d);
    for (const Blade chosen : BladesOf{pairs.free(c) & ~15U}) {
      const Blade y = pairs.fixed(c) | chosen, x = y ^ c;
      const auto left = Mul(Set(d, pairs.weight(x, y)), Load(d, a + x + i));
      const T* right = b[is_odd(x) ? 1 : 0] + y;  // Its low vectors pass those of x.
#pragma GCC unroll 16
      for (size_t j = 0; j < 16; ++j) sum[j] = MulAdd(left, Set(d, right[j]), sum[j]);
    }
#pragma GCC unroll 16
    for (size_t j = 0; j < 16; ++j) StoreU(sum[j], d, sums + 16 * j + i);
  }
}

template <class T>
void hadamard(T* plane, size_t side) {
  const Tag<T> d;
  const size_t stride = column_stride(side);
  for (size_t gap = 1; gap < side; gap *= 2) {
    for (size_t column = 0; column < side; column = (column + gap + 1) & ~gap) {
      T *low = plane + column * stride, *high = low + gap * stride;
      for (size_t i = 0; i < side; i += Lanes(d)) {
        const auto u = Load(d, low + i), v = Load(d, high + i);
        Store(Add(u, v), d, low + i);
        Store(Sub(u, v), d, high + i);
      }
    }
  }
}

template <class T>
void twist(T* plane, size_t side) {
  const Tag<T> d;
  const RebindToSigned<Tag<T>> integers;
  for (size_t column = 0; column < side; ++column, plane += column_stride(side)) {
    const size_t within = column % Lanes(d);
    const auto order = IndicesFromVec(d, Xor(Iota(integers, 0), Set(integers, within)));
    for (size_t i = 0; i < side; i += Lanes(d)) {
      const size_t partner = i ^ (column - within);
      if (partner < i) continue;
      const auto u = Load(d, plane + i), v = Load(d, plane + partner);
      Store(TableLookupLanes(v, order), d, plane + i);
      Store(TableLookupLanes(u, order), d, plane + partner);
    }
  }
}

template <class T>
void add_product(T weight, Planes<T> a, Planes<T> b, Planes<T> c, size_t side, size_t columns) {
  const Tag<T> d;
  const size_t stride = column_stride(side);
  for (size_t row = 0; row < side; row += Lanes(d)) {
    for (size_t column = 0; column < columns; column += 4) {
      Vec<Tag<T>> real[4], imaginary[4];
#pragma GCC unroll 4
      for (size_t j = 0; j < 4; ++j) real[j] = imaginary[j] = Zero(d);
      for (size_t k = 0; k < side; ++k) {
        const auto x = Load(d, a.real + k * stride + row), y = Load(d, a.imaginary + k * stride + row);
#pragma GCC unroll 4
        for (size_t j = 0; j < 4; ++j) {
          const auto u = Set(d, b.real[(column + j) * stride + k]), v = Set(d, b.imaginary[(column + j) * stride + k]);
          real[j] = NegMulAdd(y, v, MulAdd(x, u, real[j]));
          imaginary[j] = MulAdd(y, u, MulAdd(x, v, imaginary[j]));
        }
      }
#pragma GCC unroll 4
      for (size_t j = 0; j < 4; ++j) {
        const size_t at = (column + j) * stride + row;
        Store(MulAdd(Set(d, weight), real[j], Load(d, c.real + at)), d, c.real + at);
        Store(MulAdd(Set(d, weight), imaginary[j], Load(d, c.imaginary + at)), d, c.imaginary + at);
      }
    }
  }
}
