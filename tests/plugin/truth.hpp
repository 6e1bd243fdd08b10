// The built-in maps in closed form and double precision.
#pragma once

#include <functional>

#include "crowd.hpp"

namespace hubble::plugin {

using Specs = std::vector<std::string>;
using Truth = std::function<void(Particle&)>;

inline void rescale(Particle& p, Vec3 position, double w, Vec3 pole) {
  const double nearness = 2 * p.h / glm::length(p.position - pole);
  p.mass *= std::clamp((0.25 - nearness) / 0.15, 0., 1.);
  p.keep = p.keep && nearness < 0.25;
  p.position = position;
  p.h /= w;
  p.density *= w * w * w;
}

inline void invert(Particle& p, Vec3 center, double radius) {
  const Vec3 y = p.position - center;
  const double w = (glm::dot(y, y) - 4 * p.h * p.h) / (radius * radius);
  rescale(p, center + y / w, w, center);
}

inline void lens(Particle& p, Vec3 center, double radius, Vec3 focus) {
  const Vec3 a = (focus - center) / radius, y = (p.position - focus) / radius;
  const double a2 = glm::dot(a, a), m = 1 / (1 - a2), q = glm::dot(y, y) - 4 * p.h * p.h / (radius * radius);
  const double w = 1 / m - 2 * glm::dot(a, y) + m * a2 * q;
  rescale(p, center + radius * (y - m * q * a) / w, w, center + radius * a / a2);
}

inline void glass(Particle& p, Vec3 focus, double radius, double zoom, Quat rotation) {
  const auto image = [&](double u) {
    return u >= 1 ? u : u / std::sqrt(std::lerp(1 / (zoom * zoom), 1, u * u * (2 - u * u)));
  };
  const Vec3 sight = glm::conjugate(rotation) * Vec3{0, 0, 1};
  const Vec3 across = p.position - focus - glm::dot(p.position - focus, sight) * sight;
  const double u = glm::length(across) / radius, stretch = image(u) / u,
               slope = (image(u + 1e-6) - image(u - 1e-6)) / 2e-6;
  p.position += (stretch - 1) * across;
  p.h *= stretch;
  p.density /= stretch * slope;
}

}  // namespace hubble::plugin
