#pragma once

#include <array>
#include <cstddef>

#include "render/job.hpp"

namespace hubble {

// Keeps memory busy while pixels are written: the processor's own prefetcher only runs while the columns are read.
class Prefetcher {
 public:
  static constexpr size_t floats_a_line = 16;

  // Near the piece's end it goes on at `next_begin`, where the next piece begins, unless that is 0.
  Prefetcher(const Sources& sources, const Piece& piece, uint32_t next_begin = 0)
      : end_(size_t{piece.begin} + piece.count), jump_(next_begin != 0 ? next_begin - end_ : 0) {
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
    const size_t later = slot + ahead + (slot + ahead < end_ ? 0 : jump_);
    for (size_t i = 0; i < usual; ++i) __builtin_prefetch(columns_[i] + later);
    for (size_t i = usual; may_be_many && i < count_; ++i) __builtin_prefetch(columns_[i] + later);
  }

 private:
  static constexpr size_t ahead = 512;
  static constexpr size_t usual = 4;  // So many are always fetched, with no loop.

  void add(const KernelField& source) {
    for (int i = 0; i < source.terms && count_ < columns_.size(); ++i) columns_[count_++] = source.column[i];
  }

  size_t end_;
  size_t jump_;  // From there to the next piece, modulo 2^64.
  std::array<const float*, 24> columns_{};
  size_t count_ = 0;
};

}  // namespace hubble
