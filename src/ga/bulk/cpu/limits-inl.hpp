// Part of simd.cpp: the loops that measure the machine's bandwidth and arithmetic.

template <class T>
void add(Rows<T> values) {
  const Tag<T> d;
  size_t i = 0;
  if (can_stream(d, values)) {
    for (; i + Lanes(d) <= values.count; i += Lanes(d))
      Stream(Add(LoadU(d, values.a + i), LoadU(d, values.b + i)), d, values.c + i);
    hwy::FlushStream();
  }
  for (; i < values.count; ++i) values.c[i] = values.a[i] + values.b[i];
}

template <class T>
double burst() {
  constexpr size_t chains = 12, steps = 1 << 19;
  const Tag<T> d;
  volatile T opaque = 0.5;  // The compiler can neither foresee the work nor drop it.
  const auto half = Set(d, opaque);
  Vec<Tag<T>> values[chains];
#pragma GCC unroll 12
  for (auto& value : values) value = Set(d, opaque);
  for (size_t step = 0; step < steps; ++step) {
#pragma GCC unroll 12
    for (auto& value : values) value = MulAdd(value, half, half);
  }
#pragma GCC unroll 12
  for (const auto& value : values) opaque = GetLane(value);
  return static_cast<double>(chains * steps * Lanes(d));
}
