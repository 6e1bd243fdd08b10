#include "session/viewpoint.hpp"

#include <array>
#include <numbers>

namespace hubble {
namespace {

// A sphere that goes over smoothly into a hyperbolic sheet (Bell's trackball).
Vec3 on_ball(Cursor cursor, Size size) {
  const double radius = 0.5 * std::min(size.width, size.height);
  const double x = (cursor.x - 0.5) * size.width / radius, y = (cursor.y - 0.5) * size.height / radius;
  const double square = x * x + y * y;
  return glm::normalize(Vec3{x, y, square < 0.5 ? std::sqrt(1 - square) : 0.5 / std::sqrt(square)});
}

}  // namespace

Quat turn_about(Vec3 axis, double degrees) {
  const double half = std::fmod(degrees, 720) * std::numbers::pi / 360;
  // Quarter and half turns leave the axes exactly where they belong.
  const auto clean = [](double value) { return std::abs(value) < 1e-15 ? 0 : value; };
  return {clean(std::cos(half)), clean(std::sin(half)) * axis};
}

Quat looking_along(size_t axis) {
  const Quat z_up = turn_about(screen_right, -90), behind = turn_about(screen_up, 180);
  const std::array<Quat, 6> rotations{turn_about(screen_up, -90) * z_up, behind * z_up, Quat{1, 0, 0, 0},
                                      turn_about(screen_up, 90) * z_up,  z_up,          behind};
  return rotations.at(axis);
}

void Viewpoint::turn(Vec3 axis, double degrees) { rotation = glm::normalize(turn_about(axis, degrees) * rotation); }

void Viewpoint::steer(Vec3 axis, double degrees) {
  const Vec3 eye{0, 0, perspective > 0 ? perspective + z_shift : 0};
  shift(eye);
  turn(axis, degrees);
  shift(-eye);
}

void Viewpoint::shift(Vec3 offset) { *center += glm::conjugate(rotation) * offset; }

void Viewpoint::zoom(double factor, Vec3 fixed_offset) {
  // A view that is already beyond the usual widths is of a file in extreme units.
  const bool is_usual = *width >= least_width / 2 && *width <= 2 * most_width;
  const double least = is_usual ? least_width : 1e-90, most = is_usual ? most_width : 1e90;
  const double ratio = std::clamp(*width / factor, least, most) / *width;
  shift(fixed_offset * (1 - ratio));
  *width *= ratio;
  perspective *= ratio;
}

Quat trackball(Cursor from, Cursor to, Size size) {
  const Vec3 a = on_ball(from, size), b = on_ball(to, size);
  return glm::normalize(Quat{1 + glm::dot(a, b), glm::cross(a, b)});
}

}  // namespace hubble
