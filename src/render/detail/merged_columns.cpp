#include "render/detail/merged_columns.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/threads.hpp"

namespace hubble {
namespace {

using levels::Points;

// Merging multiplies an amount by the squares of lengths and of values, in doubles.
bool is_moderate(Magnitudes sizes) { return sizes.empty() || (sizes.least > 0x1p-300 && sizes.most < 0x1p300); }

Magnitudes largest_alone(Magnitudes sizes) { return sizes.empty() ? sizes : Magnitudes{sizes.most, sizes.most}; }

Magnitudes lengths_of(const MergerInput& input) {
  Magnitudes sizes = input.h.magnitudes();
  for (const Field& along : input.position) sizes.include(along.magnitudes());
  return largest_alone(sizes);
}

Magnitudes amounts_of(const MergerInput& input, size_t particles) {
  const Magnitudes mass = input.mass.magnitudes(), weight = input.weight.magnitudes();
  if (mass.empty() || weight.empty()) return {};
  return {mass.least * weight.least / 8, std::max(mass.most * weight.most * static_cast<double>(particles), 0x1p-1000)};
}

// It leaves room for the few deviations by which a point of Merging::spread lies outside its particles' range.
std::optional<int> exponent_for(Magnitudes sizes) {
  sizes.most *= 8;
  if (!is_moderate(sizes)) return std::nullopt;
  const int exponent = sizes.fit_floats() ? 0 : sizes.middle_exponent();
  return sizes.fit_floats(exponent) ? std::optional(exponent) : std::nullopt;
}

}  // namespace

std::string MergedColumns::name_of_value(size_t index) { return "value " + std::to_string(index); }

auto MergedColumns::columns_for(const MergerInput& input, size_t particles) -> std::optional<std::vector<Stored>> {
  std::vector<Stored> columns;
  bool all_fit = true;
  const auto add = [&](std::string name, Magnitudes sizes, decltype(Stored::value_of) value_of) {
    const std::optional<int> exponent = exponent_for(sizes);
    all_fit = all_fit && exponent;
    columns.push_back({std::move(name), exponent.value_or(0), std::move(value_of)});
  };
  const Magnitudes lengths = lengths_of(input);
  for (int axis = 0; axis < 3; ++axis) {
    add(position_names[axis], lengths, [axis](const Points& some, size_t i) { return some.points[i].position[axis]; });
    if (!input.has_residuals) continue;
    add(residual_names[axis], lengths, [axis](const Points& some, size_t i) {
      return some.points[i].position[axis] - with_float_digits(some.points[i].position[axis]);
    });
  }
  add("mass", amounts_of(input, particles), [](const Points& some, size_t i) { return some.points[i].amount; });
  add("h", lengths, [](const Points& some, size_t i) { return drawn_h(some.points[i]); });
  for (size_t k = 0; k < input.values.size(); ++k)
    add(name_of_value(k), input.values[k].magnitudes(),
        [k](const Points& some, size_t i) { return some.values_of(i)[k]; });
  return all_fit ? std::optional(std::move(columns)) : std::nullopt;
}

bool MergedColumns::can_hold(const MergerInput& input, size_t particles) {
  return columns_for(input, particles).has_value();
}

size_t MergedColumns::bytes_a_point(const MergerInput& input) {
  return sizeof(float) * ((input.has_residuals ? 8 : 5) + input.values.size());
}

MergedColumns::MergedColumns(const MergerInput& input, size_t particles, size_t room)
    : columns_(columns_for(input, particles).value()), room_(room) {
  for (Stored& column : columns_) column.floats = Buffer<float>(room);
}

uint32_t MergedColumns::add(const Points& block) {
  std::unique_lock lock(mutex_);
  HUBBLE_CHECK(size_ + block.size() <= room_, "{} more merged points after {} of {}", block.size(), size_, room_);
  const auto number = static_cast<uint32_t>(cells_.size());
  const Cell cell = cells_.emplace_back(Cell{size_, static_cast<uint32_t>(block.size())});
  size_ += cell.count;
  lock.unlock();
  for (Stored& column : columns_) {
    const double factor = std::ldexp(1.0, -column.exponent);
    for (size_t i = 0; i < cell.count; ++i)
      column.floats[cell.begin + i] = static_cast<float>(column.value_of(block, i) * factor);
  }
  return number;
}

Group MergedColumns::finish() && {
  Group group(Family::dark, 0, {}, cells_, {});
  for (Stored& column : columns_) {
    Buffer<float> filled(size_);
    parallel_ranges(size_, 1 << 20, [&](size_t begin, size_t end, int) {
      std::copy(column.floats.data() + begin, column.floats.data() + end, filled.data() + begin);
    });
    column.floats = {};
    group.set(column.name, field_of({std::move(filled), column.exponent}, group.cells()));
  }
  return group;
}

}  // namespace hubble
