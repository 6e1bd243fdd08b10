#include "plugin/built_in/built_in.hpp"

#include "core/error.hpp"

namespace hubble::plugin {

std::span<const BuiltIn* const> built_ins() {
  static constexpr const BuiltIn* all[] = {&lens, &invert, &versor, &selection, &spin, &blur};
  return all;
}

Vec3 unit_vector(const hubble_argument& argument, const char* name) {
  const Vec3 vector = to_vec3(argument.vector);
  const double size = largest(glm::abs(vector));
  if (size == 0) throw usage_error("{} is 0,0,0; give a direction", name);
  return glm::normalize(vector / size);
}

Chart chart_at(Vec3 origin, double length) {
  Chart chart{.scale = std::ldexp(1.F, -std::clamp(std::ilogb(length), -120, 120))};
  for (int axis = 0; axis < 3; ++axis) chart.shift[axis] = static_cast<float>(-origin[axis] * chart.scale);
  return chart;
}

Vec3 in_chart(const Chart& chart, Vec3 offset) {
  return offset * static_cast<double>(chart.scale) + Vec3{chart.shift[0], chart.shift[1], chart.shift[2]};
}

}  // namespace hubble::plugin
