// The CPU's routes for small algebras, which put one row in each lane.
#pragma once

#include <algorithm>

#include "core/buffer.hpp"
#include "core/threads.hpp"
#include "ga/bulk/backend.hpp"
#include "ga/bulk/cpu/simd.hpp"
#include "ga/unrolled.hpp"

namespace hubble::ga::cpu {

inline constexpr size_t values_a_task = 1 << 17;

// Calls work(rows, thread) for runs of `grain` rows.
template <class T, class Work>
void share_rows(const T* a, const T* b, T* c, size_t rows, size_t size, size_t grain, Work work) {
  const bool past_cache = rows * size * sizeof(T) > 1 << 24;
  parallel_ranges(rows, grain, [&](size_t begin, size_t end, int thread) {
    work(Rows<T>{a + begin * size, b + begin * size, c + begin * size, end - begin, past_cache}, thread);
  });
}

// An array for each thread, made when it is first used.
template <class T>
class Scratch {
 public:
  explicit Scratch(size_t size) : size_(size) {}
  void prepare() { arrays_.resize(std::max<size_t>(arrays_.size(), thread_count())); }  // Before each parallel loop.
  T* of(int thread) {
    if (arrays_[thread].empty()) arrays_[thread] = Buffer<T>(size_);
    return arrays_[thread].data();
  }

 private:
  size_t size_;
  std::vector<Buffer<T>> arrays_;
};

template <class T>
class Unrolled final : public Multiplier<T> {
 public:
  explicit Unrolled(size_t index) : index_(index), size_(unrolled_metrics().at(index).blade_count()) {}

  void multiply(const T* a, const T* b, T* c, size_t rows) override {
    share_rows(a, b, c, rows, size_, values_a_task / size_,
               [&](Rows<T> some, int /*thread*/) { simd_.unrolled(index_, some); });
  }

 private:
  Simd<T> simd_ = simd<T>();
  size_t index_, size_;
};

template <class T>
class ByTable final : public Multiplier<T> {
 public:
  explicit ByTable(Table table)
      : table_(std::move(table)), weights_(table_.summands.size()), scratch_(3 * most_lanes * table_.c.size()) {
    for (size_t t = 0; t < weights_.size(); ++t) {
      weights_[t] =
          static_cast<T>((table_.summands[t].negative() ? -1 : 1) * (table_.weights.empty() ? 1 : table_.weights[t]));
    }
  }

  void multiply(const T* a, const T* b, T* c, size_t rows) override {
    scratch_.prepare();
    const size_t grain = most_lanes * std::max<size_t>(1, values_a_task / weights_.size());
    share_rows(a, b, c, rows, table_.c.size(), grain,
               [&](Rows<T> some, int thread) { simd_.table(table_, weights_.data(), some, scratch_.of(thread)); });
  }

 private:
  Simd<T> simd_ = simd<T>();
  Table table_;
  std::vector<T> weights_;
  Scratch<T> scratch_;
};

}  // namespace hubble::ga::cpu
