#pragma once

#include <array>
#include <cstddef>

#include "render/job.hpp"

namespace hubble {

// Keeps memory busy while pixels are written: the processor's own prefetcher only runs while the columns are read.
class Prefetcher {
 public:
  static constexpr size_t floats_a_line = 16;

  Prefetcher(const Sources& sources, const Piece& piece) {
    for (const KernelField& source : sources.position) add(source);
    for (const KernelField* source :
         {&sources.mass, &sources.value, &sources.h, &sources.weight, &sources.along, &sources.blur})
      add(*source);
    if ((piece.needs & residuals) != 0) {
      for (const KernelField& source : sources.residual) add(source);
    }
    for (int i = 0; i < sources.filter_count && (piece.needs & filtering) != 0; ++i) add(sources.filters[i].source);
    for (size_t i = count_; i < usual; ++i) columns_[i] = columns_[0];
  }

  // Unless it is inlined at once, GCC finds that this has no effect, and drops the call.
  template <bool may_be_many>
  [[gnu::always_inline]] void fetch_ahead_of(size_t slot) const {
    for (size_t i = 0; i < usual; ++i) __builtin_prefetch(columns_[i] + slot + ahead);
    for (size_t i = usual; may_be_many && i < count_; ++i) __builtin_prefetch(columns_[i] + slot + ahead);
  }

 private:
  static constexpr size_t ahead = 512;
  static constexpr size_t usual = 4;  // So many are always fetched, with no loop.

  void add(const KernelField& source) {
    for (int i = 0; i < source.terms && count_ < columns_.size(); ++i) columns_[count_++] = source.column[i];
  }

  std::array<const float*, 24> columns_{};
  size_t count_ = 0;
};

}  // namespace hubble
