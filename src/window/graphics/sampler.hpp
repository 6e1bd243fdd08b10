// A map's extremes and sorted sample, found on the graphics card: the twin of sample_map().
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "image/range.hpp"
#include "window/graphics/gl.hpp"

namespace hubble::gl {

class Sampler {
 public:
  // The least and the greatest lit value; infinity and its negative if nothing is lit.
  std::array<float, 2> extremes(const Texture& map, bool empty_is_nan);
  std::vector<float> sorted_sample(const Texture& map, bool empty_is_nan);

  // Both. Nothing where too little is lit for an even grid to find it.
  std::optional<MapSample> sample(const Texture& map, bool empty_is_nan);

 private:
  Program reduce_{"extremes.frag"};
  Program pick_{"sample.frag"};
  Program sort_{"bitonic.frag"};
  std::deque<Target> halvings_;
  std::array<Target, 2> samples_{Target(one_float), Target(one_float)};
};

}  // namespace hubble::gl
