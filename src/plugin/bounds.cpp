#include "plugin/bounds.hpp"

#include "plugin/built_in/built_in.hpp"

namespace hubble::plugin {
namespace {

constexpr double slack = 1e-5;  // Kernels round to single precision.

double conformal_dot(const float (&row)[5], Vec3 y, double far) {
  return row[0] * y.x + row[1] * y.y + row[2] * y.z + row[3] + row[4] * far;
}

Sphere in_chart(const Chart& chart, const Sphere& sphere) {
  const Vec3 center = in_chart(chart, sphere.center);
  return {center, sphere.radius * chart.scale * (1 + slack) + 0.1 * slack * glm::length(center)};
}

void carry(const Cut& cut, CellImage& image) {
  if (image.fate == HUBBLE_UNBOUNDED) image.intact = false;
  if (image.fate != HUBBLE_BOUNDED) return;
  const auto [y, r] = in_chart(cut.chart, image.sphere);
  // The distance inside the surface, of the cell's centre.
  double depth = conformal_dot(cut.side, y, 0);
  if (const double curve = cut.side[4]; curve != 0) {
    const Vec3 center = Vec3{cut.side[0], cut.side[1], cut.side[2]} / -curve;
    const double radius = std::sqrt(glm::dot(center, center) - 2 * cut.side[3] / curve);
    depth = std::copysign(1, curve) * (glm::length(y - center) - radius);
  }
  if (depth < -r) image.fate = HUBBLE_DROPPED;
  if (depth <= r) image.intact = false;
}

// A cell that holds the pole is turned inside out, and its particles land outside its image.
void carry(const Warp& warp, CellImage& image) {
  image.untouched = false;
  const auto [y, r] = in_chart(warp.chart, image.sphere);
  const double far = 0.5 * (glm::dot(y, y) - r * r), w = conformal_dot(warp.rows[3], y, far);
  // w = k (distance^2 - r^2). These two are the roots of k r^2 and k distance^2.
  const double reach = r * std::sqrt(std::max(0., 0.5 * warp.rows[3][4])),
               distance = std::sqrt(std::max(0., w + reach * reach));
  if (image.fate == HUBBLE_UNBOUNDED || !(reach < 0.99 * distance)) {
    const bool bounded = image.fate == HUBBLE_BOUNDED;
    image = {HUBBLE_UNBOUNDED,
             {},
             infinity,
             bounded ? image.most_density_gain * std::pow(distance + reach, 6) : infinity,
             false,
             false};
    return;
  }
  for (int axis = 0; axis < 3; ++axis) image.sphere.center[axis] = conformal_dot(warp.rows[axis], y, far) / w;
  const double least_w = (distance - reach) * (distance - reach);
  image.sphere.radius = r / warp.chart.scale / w * (1 + slack) + slack * glm::length(image.sphere.center);
  image.most_stretch *= (1 + slack) / least_w;
  image.most_density_gain *= (1 + slack) * std::pow(distance + reach, 6);
  if (reach > fade_start * distance) image.intact = false;
}

void carry(const Glass& glass, CellImage& image) {
  const auto vector = [](const float (&v)[3]) { return Vec3{v[0], v[1], v[2]}; };
  const auto stretch_at = [&](double distance) {
    const double u2 = std::pow(std::clamp(distance * glass.per_radius, 0., 1.), 2);
    return u2 == 1 ? 1 : 1 / std::sqrt(glass.least + (1. - glass.least) * u2 * (2 - u2));
  };
  const Vec3 offset = image.sphere.center - vector(glass.focus);
  Vec3 across{0};
  for (const auto& axis : glass.axes) across += glm::dot(offset, vector(axis)) * vector(axis);
  const double distance = glm::length(across),
               r = image.sphere.radius * (1 + slack) + 0.1 * slack * glm::length(offset);
  const double most = stretch_at(image.fate == HUBBLE_BOUNDED ? distance - r : 0), least = stretch_at(distance + r);
  if (most == 1) return;
  image.untouched = false;
  image.sphere = {image.sphere.center + (0.5 * (most + least) - 1) * across,
                  most * r + 0.5 * (most - least) * distance};
  image.most_stretch *= most * (1 + slack);
  image.most_density_gain *= 4;  // By the Cauchy-Schwarz inequality.
}

}  // namespace

void carry_through(const Stages& stages, CellImage& image) {
  for (int i = 0; i < stages.cut_count; ++i) carry(stages.cuts[i], image);
  if (stages.has_spin) image.intact = false;
  if (stages.has_warp && image.fate != HUBBLE_DROPPED) carry(stages.warp, image);
  if (stages.has_glass && image.fate != HUBBLE_DROPPED) carry(stages.glass, image);
  if (!image.intact) image.untouched = false;
}

void carry_through(const hubble_plugin& plugin, const hubble_frame* frame, CellImage& image) {
  image.untouched = false;
  if ((plugin.changes & HUBBLE_H) != 0) image.most_stretch = infinity;
  if ((plugin.changes & HUBBLE_DENSITY) != 0) image.most_density_gain = infinity;
  if ((plugin.changes & (HUBBLE_MASS | HUBBLE_VALUE | HUBBLE_KEEP)) != 0) image.intact = false;
  if (image.fate != HUBBLE_BOUNDED) return;
  if (plugin.bounds != nullptr) {
    double center[3] = {image.sphere.center.x, image.sphere.center.y, image.sphere.center.z};
    image.fate = plugin.bounds(frame, center, &image.sphere.radius);
    image.sphere.center = to_vec3(center);
    if (image.fate == HUBBLE_BOUNDED && !std::isfinite(glm::length(image.sphere.center) + image.sphere.radius)) {
      image.fate = HUBBLE_UNBOUNDED;
    }
  } else if ((plugin.changes & (HUBBLE_POSITION | HUBBLE_H)) != 0) {
    image.fate = HUBBLE_UNBOUNDED;
  }
}

}  // namespace hubble::plugin
