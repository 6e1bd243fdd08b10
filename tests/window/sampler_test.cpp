#include "window/graphics/sampler.hpp"

#include "card.hpp"

namespace hubble {
namespace {

std::optional<MapSample> sample_on_card(gl::Sampler& sampler, const Map& map) {
  gl::Texture texture(gl::one_float);
  texture.upload(map.size, map.values.data());
  return sampler.sample(texture, map.empty_is_nan);
}

TEST_CASE("the card finds the same extremes and sorted sample as the CPU") {
  test::open_context();
  gl::Sampler sampler;
  for (const Size size : {Size{768, 768}, Size{211, 199}, Size{1, 1}, Size{1031, 3}, Size{40, 57}}) {
    for (const bool is_signed : {false, true}) {
      CAPTURE(size.width);
      Map map = test::random_map(size, 1e7, is_signed, size.area() > 1 ? 0.3 : 0, size.width);
      if (size.area() > 1) map.values[1] = std::numeric_limits<float>::infinity();
      map.values.back() = 3e20F;  // In the corner that an odd side leaves over.
      const MapSample expected = sample_map(map);
      const std::optional<MapSample> found = sample_on_card(sampler, map);
      REQUIRE(found);
      CHECK(found->min == expected.min);
      CHECK(found->max == 3e20F);
      CHECK(found->sorted == expected.sorted);
    }
  }
}

TEST_CASE("the card leaves a nearly empty map to the CPU") {
  test::open_context();
  gl::Sampler sampler;
  CHECK_FALSE(sample_on_card(sampler, test::random_map({300, 300}, 1, false, 0.99, 1)));
  CHECK_FALSE(sample_on_card(sampler, test::random_map({300, 300}, 1, true, 1, 1)));
}

}  // namespace
}  // namespace hubble
