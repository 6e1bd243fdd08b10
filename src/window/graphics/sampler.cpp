#include "window/graphics/sampler.hpp"

#include <algorithm>
#include <bit>

namespace hubble::gl {

std::array<float, 2> Sampler::extremes(const Texture& map, bool empty_is_nan) {
  const Texture* source = &map;
  for (size_t pass = 0;; ++pass) {
    if (pass == halvings_.size()) halvings_.emplace_back(two_floats);
    const Size from = source->size(), to{(from.width + 1) / 2, (from.height + 1) / 2};
    halvings_[pass].select(to);
    reduce_.set("source", *source).set("source_size", from).set("source_is_map", pass == 0);
    reduce_.set("empty_is_nan", empty_is_nan).cover_viewport();
    source = &halvings_[pass].texture();
    if (to.area() > 1) continue;
    std::array<float, 2> found{};
    halvings_[pass].read(found.data());
    return found;
  }
}

std::vector<float> Sampler::sorted_sample(const Texture& map, bool empty_is_nan) {
  constexpr int side = MapSample::side;
  static_assert(std::has_single_bit(unsigned{side}));
  constexpr Size size{side, side};
  Target *current = &samples_[0], *next = &samples_[1];
  current->select(size);
  pick_.set("map", map).set("side", side).set("empty_is_nan", empty_is_nan).cover_viewport();

  sort_.set("side_bits", std::countr_zero(unsigned{side}));
  for (int run = 2; run <= side * side; run *= 2) {
    for (int stride = run / 2; stride > 0; stride /= 2) {
      next->select(size);
      sort_.set("values", current->texture()).set("run", run).set("stride", stride).cover_viewport();
      std::swap(current, next);
    }
  }
  std::vector<float> sorted(size.area());
  current->read(sorted.data());
  sorted.erase(std::ranges::lower_bound(sorted, std::numeric_limits<float>::infinity()), sorted.end());
  return sorted;
}

std::optional<MapSample> Sampler::sample(const Texture& map, bool empty_is_nan) {
  const std::vector<float> sorted = sorted_sample(map, empty_is_nan);
  if (sorted.size() < MapSample::fewest) return {};
  const auto [min, max] = extremes(map, empty_is_nan);
  return MapSample{.sorted = {sorted.begin(), sorted.end()}, .min = min, .max = max, .of_quantity = empty_is_nan};
}

}  // namespace hubble::gl
