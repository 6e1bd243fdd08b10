#include "io/subset.hpp"

#include <algorithm>
#include <bit>

namespace hubble::io {
namespace {

class Subset final : public Table {
 public:
  Subset(std::vector<Source> columns, RowSet rows) : columns_(std::move(columns)), rows_(std::move(rows)) {}

  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override {
    constexpr uint64_t longest_stretch = 1 << 16;
    if (count == 0) return;
    const uint64_t end = rows_.at(first + count - 1) + 1;
    std::vector<uint32_t> places;
    for (size_t done = 0; done < count; done += places.size()) {
      const uint64_t begin = rows_.at(first + done), length = std::min(end - begin, longest_stretch);
      places.clear();
      for (uint32_t place = 0; place < length; ++place) {
        if (rows_.contains(begin + place)) places.push_back(place);
      }
      for (const Wanted& one : wanted) {
        std::visit(
            [&]<class T>(T* out) {
              std::vector<T> stretch(length);
              columns_[one.column].read(begin, length, stretch.data());
              std::ranges::transform(places, out + done, [&](uint32_t place) { return stretch[place]; });
            },
            one.values);
      }
    }
  }

  bool is_single(size_t column) const override { return columns_[column].is_single(); }

 private:
  std::vector<Source> columns_;
  RowSet rows_;
};

}  // namespace

void RowSet::add(uint64_t row) {
  bits_.resize(row / 64 + 1);
  before_.resize(bits_.size(), size_);
  bits_.back() |= uint64_t{1} << row % 64;
  ++size_;
}

uint64_t RowSet::at(uint64_t index) const {
  HUBBLE_CHECK(index < size_, "row {} of {}", index, size_);
  const size_t word = std::ranges::upper_bound(before_, index) - before_.begin() - 1;
  uint64_t bits = bits_[word];
  for (uint64_t skipped = before_[word]; skipped < index; ++skipped) bits &= bits - 1;
  return 64 * word + std::countr_zero(bits);
}

std::vector<Source> subset(std::vector<Source> columns, RowSet rows) {
  if (rows.size() == 0) return columns;
  const uint64_t first = rows.at(0);
  const bool has_gaps = rows.at(rows.size() - 1) - first >= rows.size();
  const TablePtr table = has_gaps ? std::make_shared<Subset>(columns, std::move(rows)) : nullptr;
  for (size_t k = 0; k < columns.size(); ++k) columns[k] = has_gaps ? Source{table, k} : columns[k].from(first);
  return columns;
}

}  // namespace hubble::io
