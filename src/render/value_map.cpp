#include "render/value_map.hpp"

#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/threads.hpp"

namespace hubble {
namespace {

constexpr size_t grain = 1 << 16;

}  // namespace

void ValueMap::reshape(Size new_size, Merge new_rule) {
  size = new_size;
  rule = new_rule;
  first.resize(size.area());
  second.resize(plane_count(rule) == 2 ? size.area() : 0);
}

void ValueMap::merge(const ValueMap& other) {
  HUBBLE_CHECK(size == other.size && rule == other.rule, "{} and {} pixels", size.area(), other.size.area());
  parallel_ranges(first.size(), grain, [&](size_t begin, size_t end, int) {
    const auto part = [&](auto& plane) {
      return plane.empty() ? std::span(plane) : std::span(plane).subspan(begin, end - begin);
    };
    hubble::merge(rule, {part(first), part(second)}, {part(other.first), part(other.second)});
  });
}

Map ValueMap::finish(double drawn) const {
  Map map;
  finish(map, drawn);
  return map;
}

void ValueMap::finish(Map& map, double drawn) const {
  map.size = size;
  map.empty_is_nan = of_quantity;
  map.values.resize(first.size());
  const float blank = of_quantity ? std::numeric_limits<float>::quiet_NaN() : 0;
  const float gain = drawn > 0 ? static_cast<float>(1 / drawn) : 1, unlit = empty_value(rule);
  parallel_ranges(first.size(), grain, [&, blank, gain, unlit](size_t begin, size_t end, int) {
    float* values = map.values.data();
    if (rule == Merge::sum) {
      for (size_t i = begin; i < end; ++i) values[i] = first[i] * gain;
    } else if (rule == Merge::sum_pair) {
      for (size_t i = begin; i < end; ++i) values[i] = (second[i] != 0 ? first[i] : blank) / second[i];
    } else {
      for (size_t i = begin; i < end; ++i) values[i] = first[i] != unlit ? first[i] : blank;
    }
  });
}

}  // namespace hubble
