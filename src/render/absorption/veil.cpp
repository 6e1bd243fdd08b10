#include "render/absorption/veil.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/threads.hpp"
#include "render/absorption/transmission.hpp"

namespace hubble {
namespace {

constexpr size_t run = 2048;  // So many pixels go through all the planes while they are in the nearest cache.
constexpr size_t runs_a_turn = 8;

template <class Work>
void for_each_run(size_t pixels, Work work) {
  parallel_ranges(pixels, runs_a_turn * run, [&](size_t begin, size_t end, int) {
    for (; begin < end; begin += run) work(begin, std::min(run, end - begin));
  });
}

void add_dimmed(Merge rule, std::span<const float> shown, ConstPlanes light, Planes into) {
  if (rule == Merge::sum) {
    for (int plane = 0; plane < light.count; ++plane) add_shown(shown, light[plane].data(), into[plane].data());
    return;
  }
  // Of moments, only the weight is dimmed.
  std::array<float, spread_recipe.planes * run> floats{};
  const Planes dimmed{floats.data(), light.count, shown.size(), run};
  for (int plane = 0; plane + 1 < light.count; ++plane) std::ranges::copy(light[plane], dimmed[plane].begin());
  add_shown(shown, light[light.count - 1].data(), dimmed[light.count - 1].data());
  merge(rule, into, dimmed);
}

}  // namespace

void Veil::clear(size_t pixels) {
  in_front_.assign(pixels, 0);
  of_met_.resize(pixels);
  met_ = {};
}

void Veil::meet(ValueMap& dust, double drawn) {
  const std::span<float> depths = dust.planes()[0];
  met_ = depths;
  is_summed_ = false;
  gain_ = static_cast<float>(1 / drawn);
  const auto passes = dust.passes();
  if (passes.size() == 1 && passes[0].second.first == 0) return;
  for_each_run(depths.size(), [&](size_t begin, size_t count) {
    for (size_t i = begin; i < begin + count; ++i) {
      double depth = 0;
      for (const auto& [planes, exponents] : passes) depth += std::ldexp(double{planes[0][i]}, exponents.first);
      depths[i] = static_cast<float>(std::min<double>(depth, deepest));
    }
  });
}

void Veil::sum_planes(size_t begin, size_t count) {
  const std::span<float> sums = std::span(of_met_).subspan(begin, count);
  std::ranges::fill(sums, 0);
  for (size_t at = begin; at < met_.size(); at += in_front_.size()) {
    for (size_t i = 0; i < count; ++i) sums[i] += met_[at + i];
  }
}

void Veil::show(const ValueMap& light, double opacity, ValueMap& map) {
  const size_t pixels = in_front_.size();
  const float factor = static_cast<float>(opacity) * gain_;
  for (const auto& pass : light.passes()) {
    const Planes into = map.planes_with(pass.second);
    for_each_run(pixels, [&](size_t begin, size_t count) {
      alignas(64) std::array<float, run> clear, shown;
      transmit(std::span(in_front_).subspan(begin, count), static_cast<float>(opacity), clear.data());
      for (size_t at = begin; at < met_.size(); at += pixels) {
        const Next next{&met_[at + pixels < met_.size() ? at + pixels : at], &pass.first[0][at]};
        pass_plane(met_.subspan(at, count), factor, clear.data(), shown.data(), next);
        add_dimmed(map.recipe().rule, {shown.data(), count}, pass.first.part(at, count), into.part(begin, count));
      }
      if (!is_summed_) sum_planes(begin, count);  // While they are in the cache.
    });
    is_summed_ = true;
  }
}

void Veil::pass(ValueMap* map) {
  const size_t pixels = in_front_.size();
  for_each_run(pixels, [&](size_t begin, size_t count) {
    if (!is_summed_) sum_planes(begin, count);
    for (size_t i = begin; i < begin + count; ++i) in_front_[i] += gain_ * of_met_[i];
    if (map != nullptr) merge(Merge::sum, map->planes().part(begin, count), {&of_met_[begin], 1, count});
  });
  met_ = {};
}

}  // namespace hubble
