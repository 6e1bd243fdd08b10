// Part of simd.cpp: small products, with one row in each lane.

template <class D, class T>
HWY_INLINE bool can_stream(D d, const Rows<T>& rows) {
  return rows.past_cache && Lanes(d) * sizeof(T) >= 32 &&
         reinterpret_cast<uintptr_t>(rows.c) % (Lanes(d) * sizeof(T)) == 0;
}

// One step of a transposition, which moves a bit of an entry's index between its lane and its vector.
template <class D, size_t lanes>
HWY_INLINE void shuffle(D d, bool is_first, Vec<D> (&square)[lanes]) {
  constexpr size_t half = lanes / 2;
  Vec<D> next[lanes];
#pragma GCC unroll 8
  for (size_t i = 0; i < half; ++i) {
    if constexpr (sizeof(Vec<D>) != 32) {
      next[i] = ConcatEven(d, square[2 * i + 1], square[2 * i]);
      next[half + i] = ConcatOdd(d, square[2 * i + 1], square[2 * i]);
    } else if (is_first) {  // AVX2 is slow across its two halves, so they are exchanged only once.
      next[i] = ConcatLowerLower(d, square[half + i], square[i]);
      next[half + i] = ConcatUpperUpper(d, square[half + i], square[i]);
    } else {
      const size_t low = i + i / (half / 2) * (half / 2), high = low + half / 2;
      next[2 * i] = InterleaveLower(d, square[low], square[high]);
      next[2 * i + 1] = InterleaveUpper(d, square[low], square[high]);
    }
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < lanes; ++i) square[i] = next[i];
}

// Of a square of vectors.
template <bool stream, class D, class T>
HWY_INLINE void transpose(D d, const T* from, size_t from_stride, T* to, size_t to_stride) {
  constexpr size_t lanes = MaxLanes(D()), rounds = std::countr_zero(lanes);
  Vec<D> square[lanes];
#pragma GCC unroll 16
  for (size_t i = 0; i < lanes; ++i) square[i] = LoadU(d, from + i * from_stride);
  if constexpr (lanes > 1) {
#pragma GCC unroll 4
    for (size_t round = 0; round < rounds; ++round) shuffle(d, round == 0, square);
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < lanes; ++i) {
    if constexpr (stream) {
      Stream(square[i], d, to + i * to_stride);
    } else {
      StoreU(square[i], d, to + i * to_stride);
    }
  }
}

template <class D, class T>
HWY_NOINLINE void into_lanes(D d, const T* rows, size_t count, size_t size, T* vectors) {
  const size_t lanes = Lanes(d);
  if (count == lanes && size >= lanes) {
    for (size_t k = 0; k < size; k += lanes) transpose<false>(d, rows + k, size, vectors + k * lanes, lanes);
    return;
  }
  for (size_t k = 0; k < size; ++k) {
    for (size_t row = 0; row < lanes; ++row) vectors[k * lanes + row] = row < count ? rows[row * size + k] : 0;
  }
}

template <class D, class T>
HWY_NOINLINE void out_of_lanes(D d, const T* vectors, size_t count, size_t size, bool stream, T* rows) {
  const size_t lanes = Lanes(d);
  if (count < lanes || size < lanes) {
    for (size_t row = 0; row < count; ++row) {
      for (size_t k = 0; k < size; ++k) rows[row * size + k] = vectors[k * lanes + row];
    }
  } else if (stream) {
    for (size_t k = 0; k < size; k += lanes) transpose<true>(d, vectors + k * lanes, lanes, rows + k, size);
  } else {
    for (size_t k = 0; k < size; k += lanes) transpose<false>(d, vectors + k * lanes, lanes, rows + k, size);
  }
}

// Asks for one vector of each operand's later rows. The second-level cache takes more requests at once than the first.
template <class D, class T>
struct Fetch {
  const T* a;
  const T* b;
  HWY_INLINE void operator()(size_t k) const {
    if (k * MaxLanes(D()) * sizeof(T) % 64 != 0) return;
    __builtin_prefetch(a + k * MaxLanes(D()), 0, 2);
    __builtin_prefetch(b + k * MaxLanes(D()), 0, 2);
    asm volatile("" ::: "memory");  // Else the compiler gathers the requests into one burst, which stalls.
  }
};

template <class D, class T, class Kernel>
HWY_INLINE void across_rows(D d, size_t size, Rows<T> rows, T* scratch, Kernel kernel) {
  const size_t lanes = Lanes(d), block = size * lanes;
  const bool stream = can_stream(d, rows);
  T *a = scratch, *b = a + block, *c = b + block;
  for (size_t first = 0; first < rows.count; first += lanes) {
    const size_t count = std::min(lanes, rows.count - first), offset = first * size;
    const size_t ahead = first + 3 * lanes <= rows.count ? offset + 2 * block : offset;
    into_lanes(d, rows.a + offset, count, size, a);
    into_lanes(d, rows.b + offset, count, size, b);
    kernel(d, a, b, c, Fetch<D, T>{rows.a + ahead, rows.b + ahead});
    out_of_lanes(d, c, count, size, stream, rows.c + offset);
  }
  if (stream) hwy::FlushStream();
}

template <class T>
void unrolled(size_t index, Rows<T> rows) {
#define HUBBLE_RUN(function, size)                                             \
  if (index-- == 0) {                                                          \
    using D = CappedTag<T, std::min<size_t>(size, most_lanes)>;                \
    HWY_ALIGN T scratch[3 * size * most_lanes];                                \
    return across_rows(D(), size, rows, scratch, function<D, T, Fetch<D, T>>); \
  }
  HUBBLE_UNROLLED_KERNELS(HUBBLE_RUN)
#undef HUBBLE_RUN
}

template <class T>
struct TableKernel {
  const Table& table;
  const T* weights;

  template <class D>
  HWY_INLINE Vec<D> add_summand(D d, const T* a, const T* b, size_t t, Vec<D> sum) const {
    const Summand summand = table.summands[t];
    return MulAdd(Mul(Set(d, weights[t]), Load(d, a + summand.i() * Lanes(d))), Load(d, b + summand.j() * Lanes(d)),
                  sum);
  }

  template <class D>
  void operator()(D d, const T* a, const T* b, T* c, Fetch<D, T> fetch) const {
    for (size_t k = 0; k < table.c.size(); ++k) {
      fetch(k);
      Vec<D> even = Zero(d), odd = Zero(d);  // Two sums hide each other's latency.
      const size_t end = table.offsets[k + 1];
      size_t t = table.offsets[k];
      for (; t + 1 < end; t += 2) {
        even = add_summand(d, a, b, t, even);
        odd = add_summand(d, a, b, t + 1, odd);
      }
      if (t < end) even = add_summand(d, a, b, t, even);
      Store(Add(even, odd), d, c + k * Lanes(d));
    }
  }
};

template <class T>
void table(const Table& table, const T* weights, Rows<T> rows, T* scratch) {
  across_rows(Tag<T>(), table.c.size(), rows, scratch, TableKernel<T>{table, weights});
}
