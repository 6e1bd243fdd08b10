#include "render/value_map.hpp"

#include <limits>

#include <cmath>
#include "core/error.hpp"
#include "core/map_values.hpp"
#include "core/threads.hpp"
#include "render/pyramid.hpp"

namespace hubble {
namespace {

constexpr size_t grain = 1 << 16;

}  // namespace

size_t ValueMap::floats_for(Size size, Recipe recipe, int sheets) {
  return size.area() * std::max(sheets, 1) * recipe.planes + spare_cells;
}

void ValueMap::reshape(Size size, Recipe recipe, bool of_quantity, int sheets) {
  size_ = {0, 0};  // In case there is no memory.
  other_passes_.clear();
  values_.resize(floats_for(size, recipe, sheets));
  size_ = size;
  sheets_ = sheets;
  recipe_ = recipe;
  of_quantity_ = of_quantity;
  exponents_ = {};
  likeness_ = {};
}

void ValueMap::merge(const ValueMap& other) {
  HUBBLE_CHECK(size_ == other.size_ && sheets_ == other.sheets_ && recipe_ == other.recipe_,
               "{} planes of {} pixels, and {} of {}", recipe_.planes, pixels(), other.recipe_.planes, other.pixels());
  merge_pass(other);
  for (const ValueMap& pass : other.other_passes_) merge_pass(pass);
}

// Planes add up only if they are scaled alike.
void ValueMap::merge_pass(const ValueMap& pass) {
  const Planes own = planes_with(pass.exponents_);
  parallel_ranges(pixels(), grain, [&](size_t begin, size_t end, int) {
    hubble::merge(recipe_.rule, own.part(begin, end - begin), pass.planes().part(begin, end - begin));
  });
}

auto ValueMap::passes() const -> std::vector<std::pair<ConstPlanes, Exponents>> {
  std::vector<std::pair<ConstPlanes, Exponents>> all{{planes(), exponents_}};
  for (const ValueMap& pass : other_passes_) all.emplace_back(pass.planes(), pass.exponents_);
  return all;
}

Planes ValueMap::planes_with(Exponents exponents) {
  if (exponents == exponents_) return planes();
  const auto alike = std::ranges::find(other_passes_, exponents, &ValueMap::exponents_);
  if (alike != other_passes_.end()) return alike->planes();
  ValueMap& pass = other_passes_.emplace_back();
  pass.reshape(size_, recipe_, of_quantity_, sheets_);
  pass.exponents_ = exponents;
  fill_empty(recipe_.rule, pass.planes());
  return pass.planes();
}

Map ValueMap::finish(double drawn) const {
  Map map;
  finish(map, drawn);
  return map;
}

void ValueMap::finish(Map& map, double drawn) const {
  drawn *= likeness_.share;
  map.size = size_;
  map.planes = sheets_;
  map.empty_is_nan = of_quantity_;
  if (!other_passes_.empty()) return set_values(map, finish_passes(drawn));
  map.doubles.clear();
  map.values.resize(pixels());
  finish_planes(map.values, drawn);
  multiply(map, 1, exponents_.first);
}

std::vector<float> ValueMap::weights() const {
  int largest = exponents_.second;
  for (const ValueMap& pass : other_passes_) largest = std::max(largest, pass.exponents_.second);
  std::vector<float> weights(size_.area());
  for (size_t k = 0; k <= other_passes_.size(); ++k) {
    const ValueMap& pass = k == 0 ? *this : other_passes_[k - 1];
    const std::span<const float> last = pass.planes()[recipe_.planes - 1];
    const float unit = std::ldexp(1.0F, pass.exponents_.second - largest);
    for (size_t i = 0; i < weights.size(); ++i) weights[i] += unit * last[i];
  }
  return weights;
}

void ValueMap::finish_planes(std::span<float> values, double drawn) const {
  const Finishing finishing{.gain = drawn > 0 ? static_cast<float>(1 / drawn) : 1,
                            .blank = of_quantity_ ? std::numeric_limits<float>::quiet_NaN() : 0};
  parallel_ranges(pixels(), grain, [&](size_t begin, size_t end, int) {
    recipe_.finish(planes().part(begin, end - begin), finishing, values.subspan(begin, end - begin));
  });
}

// Long doubles hold the product of any mass and any value.
std::vector<double> ValueMap::finish_passes(double drawn) const {
  struct Pixel {
    long double value = 0;
    long double rank = 0;  // The weight of a mean, or what the winner won by.
    bool is_lit = false;
    long double mean = 0;  // Of the values whose standard deviation is shown.
  };
  const bool is_mean = recipe_.rule == Merge::sum && of_quantity_;
  std::vector<Pixel> pixels(this->pixels());
  std::vector<float> finished(pixels.size());
  for (size_t k = 0; k <= other_passes_.size(); ++k) {
    const ValueMap& pass = k == 0 ? *this : other_passes_[k - 1];
    pass.finish_planes(finished, drawn);
    const std::span<const float> last = pass.planes()[recipe_.planes - 1];
    const long double unit = std::ldexp(1.0L, pass.exponents_.first);
    const long double unit_weight = std::ldexp(1.0L, pass.exponents_.second);
    parallel_ranges(pixels.size(), grain, [&](size_t begin, size_t end, int) {
      for (size_t i = begin; i < end; ++i) {
        if (last[i] == empty_value(recipe_.rule)) continue;
        Pixel& pixel = pixels[i];
        const long double value = unit * finished[i];
        if (recipe_.rule == Merge::sum) {
          const long double weight = is_mean ? unit_weight * last[i] : 1;
          pixel = {pixel.value + weight * value, is_mean ? pixel.rank + weight : 1, true};
        } else if (recipe_.rule == Merge::moments) {
          const Moments both = pooled<long double>({pixel.value * pixel.value, pixel.mean, pixel.rank},
                                                   {value * value, unit * pass.planes()[1][i], unit_weight * last[i]});
          pixel = {std::sqrt(both.variance), both.weight, true, both.mean};
        } else if (const long double rank = recipe_.rule == Merge::max ? value : last[i];
                   !pixel.is_lit || std::pair(rank, value) > std::pair(pixel.rank, pixel.value)) {
          pixel = {value, rank, true};
        }
      }
    });
  }
  std::vector<double> values(pixels.size(), of_quantity_ ? NAN : 0);
  for (size_t i = 0; i < values.size(); ++i) {
    if (pixels[i].is_lit) values[i] = static_cast<double>(pixels[i].value / (is_mean ? pixels[i].rank : 1));
  }
  return values;
}

}  // namespace hubble
