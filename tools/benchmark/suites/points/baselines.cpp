#include "baselines.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "suites/points/baselines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hubble::bench::HWY_NAMESPACE {

uint32_t read_columns(std::array<const float*, 4> columns, size_t count) {
  using namespace hwy::HWY_NAMESPACE;
  const ScalableTag<float> d;
  auto bits = Zero(d);
  for (size_t i = 0; i < count; i += Lanes(d)) {
    bits = Xor(Xor(Xor(bits, Load(d, columns[0] + i)), Load(d, columns[1] + i)),
               Xor(Load(d, columns[2] + i), Load(d, columns[3] + i)));
  }
  const RebindToUnsigned<decltype(d)> words;
  return GetLane(SumOfLanes(words, BitCast(words, bits)));
}

}  // namespace hubble::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hubble::bench {

HWY_EXPORT(read_columns);

uint32_t bare_read(std::array<const float*, 4> columns, size_t count) {
  return HWY_DYNAMIC_DISPATCH(read_columns)(columns, count);
}

template <class Real>
void plain_loop(std::span<const Record> records, const View& view, Mode mode, Map& map) {
  const Vec3 right = glm::conjugate(view.rotation) * Vec3{1, 0, 0} / view.pixel();
  const Vec3 up = glm::conjugate(view.rotation) * Vec3{0, 1, 0} / view.pixel();
  const glm::vec<3, Real> across(right), along(up), center(view.center);
  const Real width = view.size.width, height = view.size.height;
  std::vector<Real> values(view.size.area());
  for (const Record& record : records) {
    const glm::vec<3, Real> offset = glm::vec<3, Real>(record.x, record.y, record.z) - center;
    const Real x = glm::dot(across, offset) + width / 2, y = glm::dot(along, offset) + height / 2;
    if (x < 0 || x >= width || y < 0 || y >= height) continue;
    Real& pixel = values[static_cast<int>(y) * view.size.width + static_cast<int>(x)];
    pixel = mode == Mode::max ? std::max<Real>(pixel, record.density) : pixel + record.mass;
  }
  const auto gain = static_cast<Real>(mode == Mode::max ? 1 : std::pow(view.pixel(), -2));
  map.values.resize(values.size());
  std::ranges::transform(values, map.values.begin(), [&](Real value) { return static_cast<float>(gain * value); });
}

template void plain_loop<float>(std::span<const Record>, const View&, Mode, Map&);
template void plain_loop<double>(std::span<const Record>, const View&, Mode, Map&);

}  // namespace hubble::bench
#endif
