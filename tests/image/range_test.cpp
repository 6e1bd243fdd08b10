#include "image/range.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/random.hpp"
#include "support/support.hpp"

namespace hubble {
namespace {

Map uniform_map(double low, double high) {
  Random random(7);
  Map map{{301, 211}, std::vector<float>(301 * 211), true};
  for (float& value : map.values) value = random.uniform(low, high);
  return map;
}

TEST_CASE("a sample is sorted and fair, and its extremes are exact") {
  const Map map = uniform_map(-1, 3);
  const MapSample sample = sample_map(map);
  CHECK(std::ranges::is_sorted(sample.sorted));
  CHECK(sample.min == std::ranges::min(map.values));
  CHECK(sample.max == std::ranges::max(map.values));
  CHECK(std::abs(sample.percentile(25)) < 0.06);  // Four standard errors.
}

TEST_CASE("a few lit pixels are all found, and all show") {
  Map map{{1000, 1000}, std::vector<float>(1000000)};
  for (int i = 0; i < 50; ++i) map.values[i * 19997 + 1] = i < 40 ? 2 : 2 * i;
  const MapSample sample = sample_map(map);
  CHECK(sample.sorted.size() == 50);
  CHECK(make_stretch(sample, Scale::log).level(2) == doctest::Approx(0.2));
}

TEST_CASE("a thin tail of very faint pixels takes little of a log range, unless the map is of a quantity") {
  Map map = uniform_map(100, 1000);
  for (size_t i = 0; i < map.values.size(); i += 7) map.values[i] = 1e-9F * static_cast<float>(i);
  CHECK(automatic_range(merge_samples(std::array{sample_map(map)}), Scale::log).low < 0.01);
  map.empty_is_nan = false;
  CHECK(automatic_range(sample_map(map), Scale::log).low > 10);
}

TEST_CASE("the noise of a uniform density does not fill the range, but small changes of a quantity do") {
  for (const Scale scale : {Scale::log, Scale::linear}) {
    Map map = uniform_map(0.998, 1.002);
    CHECK(automatic_range(sample_map(map), scale).high < 1.003);
    map.empty_is_nan = false;
    const Range range = automatic_range(sample_map(map), scale);
    CHECK(range.low < 0.9);
    CHECK(range.high > 1.1);
  }
}

TEST_CASE("one point takes little of the range of a flat map") {
  Map map = uniform_map(1, 2);
  map.values[0] = 1e9;
  CHECK(automatic_range(sample_map(map), Scale::log).high < 4.01);
}

TEST_CASE("signed values get a symmetric range") {
  const Range range = automatic_range(sample_map(uniform_map(-1, 3)), Scale::linear);
  CHECK(range.low == -range.high);
  CHECK(range.high == doctest::Approx(3).epsilon(0.02));
  CHECK(automatic_range(sample_map(uniform_map(1, 3)), Scale::linear, true).low < -2.9);
}

TEST_CASE("every map has a valid automatic range and histogram") {
  const float nan = std::nanf("");
  for (const std::vector<float>& values : std::vector<std::vector<float>>{
           {0, 0}, {nan, nan}, {5, 5}, {-5, -5}, {-2, -1}, {1e-44F, 3e38F}, {-3e38F, 3e38F}, {0, 1e-44F}}) {
    for (const std::string& name : scale_names()) {
      for (const bool empty_is_nan : {false, true}) {
        INFO(name, " ", values[0], " ", values[1]);
        const MapSample sample = sample_map({{2, 1}, values, empty_is_nan});
        CHECK_NOTHROW(check_range(find_scale(name), automatic_range(sample, find_scale(name))));
        const Stretch axis = histogram(sample, find_scale(name)).axis;
        CHECK_NOTHROW(check_range(axis.scale, axis.range));
      }
    }
  }
}

TEST_CASE("bad ranges are refused") {
  CHECK(test::contains(test::error_of([] { check_range(Scale::log, {-3, 2}); }), "positive"));
  CHECK(test::contains(test::error_of([] { check_range(Scale::linear, {2, 2}); }), "lower first"));
}

TEST_CASE("value() undoes level()") {
  const MapSample sample = sample_map(uniform_map(1, 1000));
  for (const std::string& name : scale_names()) {
    const Stretch stretch = make_stretch(sample, find_scale(name));
    for (const double level : {0.1, 0.5, 0.9}) {
      CHECK(stretch.level(stretch.value(level)) == doctest::Approx(level).epsilon(2e-4));  // Equalize has 16384 steps.
    }
  }
}

TEST_CASE("the histogram of uniform values is flat and whole") {
  const MapSample sample = sample_map(uniform_map(0, 1));
  const std::vector<float> counts = histogram(sample, Scale::linear, 4).counts;
  CHECK(std::accumulate(counts.begin(), counts.end(), 0.0) == sample.sorted.size());
  for (const float count : counts) CHECK(count == doctest::Approx(4096).epsilon(0.06));
}

TEST_CASE("merged samples span their parts") {
  const MapSample merged =
      merge_samples(std::array{sample_map(uniform_map(1, 2)), MapSample{}, sample_map(uniform_map(5, 6))});
  CHECK(merged.percentile(25) == doctest::Approx(1.5).epsilon(0.02));
  CHECK(merged.percentile(75) == doctest::Approx(5.5).epsilon(0.02));
  CHECK(merged.min >= 1);
}

}  // namespace
}  // namespace hubble
