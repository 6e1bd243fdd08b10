// A ValueMap and the tree take any number of planes, whatever the modes draw.
#include <cmath>

#include "parallel/reduction_tree.hpp"
#include "render/value_map.hpp"
#include "support/support.hpp"

namespace hubble::test {
namespace {

// From the sums of the squared values, of the values and of the weights.
void finish_variance(ConstPlanes planes, Finishing finishing, std::span<float> values) {
  for (size_t i = 0; i < values.size(); ++i) {
    const float weight = planes[2][i], mean = planes[1][i] / weight;
    values[i] = weight > 0 ? planes[0][i] / weight - mean * mean : finishing.blank;
  }
}

TEST_CASE("three sums, merged over ranks and portions, finish as a variance" * doctest::test_suite("ranks")) {
  constexpr Recipe variance{Merge::sum, 3, finish_variance};
  constexpr Size size{301, 257};
  ReductionTree tree(world());
  // Every rank puts the value -a in one portion and +a in the other, where a depends on the pixel. Some stay empty.
  const auto amplitude = [](size_t pixel) { return static_cast<float>(pixel % 11); };
  std::array<ValueMap, 2> portions;
  for (const int portion : {0, 1}) {
    portions[portion].reshape(size, variance, true);
    const Planes planes = portions[portion].planes();
    for (size_t i = 0; i < size.area(); ++i) {
      const float value = (portion == 0 ? -1.F : 1.F) * amplitude(i);
      planes[0][i] = value * value;
      planes[1][i] = value;
      planes[2][i] = value != 0 ? 1 : 0;
    }
    tree.reduce(variance.rule, planes);
  }
  if (!world().is_master()) return;
  portions[0].merge(portions[1]);
  const Map map = portions[0].finish();
  size_t right = 0;
  for (size_t i = 0; i < size.area(); ++i)
    right +=
        (amplitude(i) == 0 ? std::isnan(map.values.at(i)) : map.values.at(i) == amplitude(i) * amplitude(i)) ? 1 : 0;
  CHECK(right == size.area());
}

}  // namespace
}  // namespace hubble::test
