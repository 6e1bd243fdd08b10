#include "dataset/column.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "card/cells.hpp"
#include "core/threads.hpp"
#include "core/wide_loops.hpp"

namespace hubble {
namespace {

constexpr size_t most_copies = 3;  // A quantity may be weighed, shown and cut at once.

template <class T>
HUBBLE_WIDE_LOOPS Summary summarize(const T* values, size_t count) {
  // Several running results let the processor work on several vectors at once.
  constexpr size_t ways = 16;
  std::array<T, ways> lows, highs;
  std::array<double, ways> sums{};
  lows.fill(std::numeric_limits<T>::infinity());
  highs.fill(-std::numeric_limits<T>::infinity());
  const auto take = [&](const T* some, size_t size) {
#pragma omp simd
    for (size_t i = 0; i < size; ++i) {
      lows[i] = lows[i] < some[i] ? lows[i] : some[i];
      highs[i] = highs[i] > some[i] ? highs[i] : some[i];
      sums[i] += some[i];
    }
  };
  for (size_t done = 0; done + ways <= count; done += ways) take(values + done, ways);
  take(values + count - count % ways, count % ways);
  const T low = std::ranges::min(lows), high = std::ranges::max(highs);
  const double sum = std::accumulate(sums.begin(), sums.end(), 0.0);
  if (!std::isnan(sum)) return {low, high, sum, false};

  Summary summary{infinity, -infinity, 0, true};
  for (const double value : std::span(values, count)) {
    if (std::isnan(value)) continue;
    summary = {std::min(summary.low, value), std::max(summary.high, value), summary.sum + value, true};
  }
  if (summary.low > summary.high) summary.low = summary.high = 0;
  return summary;
}

// The size of a number has the order of its bits. One less than that makes zero the largest of all.
template <class T>
HUBBLE_WIDE_LOOPS double least_size(const T* values, size_t count) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  constexpr Bits all = std::numeric_limits<Bits>::max();
  Bits least = std::bit_cast<Bits>(std::numeric_limits<T>::max()) - 1;
  for (size_t i = 0; i < count; ++i) least = std::min<Bits>(least, (std::bit_cast<Bits>(values[i]) & all >> 1) - 1);
  return std::bit_cast<T>(static_cast<Bits>(least + 1));
}

}  // namespace

template <class T>
void Column::summarize_cells(const T* values) {
  summaries_.resize(cells_.size());
  parallel_ranges(cells_.size(), 8, [&](size_t begin, size_t end, int) {
    Magnitudes found;
    for (size_t i = begin; i < end; ++i) {
      const Summary& summary = summaries_[i] = summarize(values + cells_[i].begin, cells_[i].count);
      found.include(summary.low);
      found.include(summary.high);
      if (summary.low <= 0 && summary.high >= 0 && summary.low < summary.high)
        found.include(least_size(values + cells_[i].begin, cells_[i].count));
    }
    const std::scoped_lock lock(mutex_);
    magnitudes_.include(found);
  });
}

Column::Column(Buffer<float> values, std::span<const Cell> cells)
    : values_(std::move(values)), cells_(cells.begin(), cells.end()) {
  summarize_cells(values_.data());
  if (!magnitudes_.empty())
    magnitudes_ = {std::max(magnitudes_.least, least_float), std::max(magnitudes_.most, least_float)};
  constant_ = values_.empty() ? 0 : values_[0];
  const auto is_flat = [&](const Summary& s) { return !s.has_nan && s.low == constant_ && s.high == constant_; };
  if (std::ranges::all_of(summaries_, is_flat)) values_ = {};
}

Column::Column(Buffer<double> values, std::span<const Cell> cells)
    : doubles_(std::move(values)), cells_(cells.begin(), cells.end()) {
  summarize_cells(doubles_.data());
}

Column::Column(card::Gathered on_card, std::span<const Cell> cells) : cells_(cells.begin(), cells.end()) {
  card::Tally all;
  for (const card::Tally& cell : on_card.cells) {
    const bool is_empty = cell.low > cell.high;
    summaries_.push_back({is_empty ? 0 : cell.low, is_empty ? 0 : cell.high, cell.sum, cell.not_finite > 0});
    all = all + cell;
  }
  for (const double value : {all.low, all.high, all.least}) {
    if (value != 0) magnitudes_.include(std::max(std::abs(value), least_float));
  }
  if (all.low == all.high && all.not_finite == 0) {
    constant_ = static_cast<float>(all.low);
  } else {
    on_card_ = std::make_shared<const card::Gathered>(std::move(on_card));
  }
}

size_t Column::size() const { return on_card_ ? on_card_->values->size() : values_.size(); }

std::span<const float> Column::values() const { return on_card_ ? on_card_->values->on_host() : values_.span(); }

const float* Column::address_on(int gpu) const {
  return on_card_ && on_card_->values->gpu() == gpu ? on_card_->values->on_gpu() : nullptr;
}

// The plan of a frame looks at the first few particles of each cell, which must not bring all the others.
float Column::from_card(size_t slot) const {
  constexpr uint32_t head = card::Gathered::head;
  const uint32_t cell = static_cast<uint32_t>(slot) / cells_[0].count, place = slot - cells_[cell].begin;
  return place < head ? on_card_->heads[size_t{cell} * head + place] : values()[slot];
}

ColumnPtr Column::shifted(int exponent) const {
  const std::scoped_lock lock(mutex_);
  const auto kept = std::ranges::find(copies_, exponent, &std::pair<int, ColumnPtr>::first);
  if (kept != copies_.end()) return kept->second;
  if (copies_.size() == most_copies) copies_.erase(copies_.begin());

  // Two steps reach any exponent that parts one double from another.
  const double first = std::ldexp(1.0, exponent / 2), second = std::ldexp(1.0, exponent - exponent / 2);
  Buffer<float> values(std::max(size(), doubles_.size()));
  parallel_ranges(values.size(), 1 << 16, [&](size_t begin, size_t end, int) {
    for (size_t slot = begin; slot < end; ++slot) {
      const double value = (*this)[slot], product = value * first * second;
      values[slot] = saturated(product == 0 ? std::clamp(value, -0x1p-200, 0x1p-200) : product);
    }
  });
  return copies_.emplace_back(exponent, std::make_shared<const Column>(std::move(values), cells_)).second;
}

}  // namespace hubble
