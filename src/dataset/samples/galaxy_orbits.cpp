#include "dataset/samples/galaxy_orbits.hpp"

#include <numbers>

namespace hubble::galaxy {
namespace {

using std::numbers::pi;

constexpr double winding = 3.5;  // The cotangent of the arms' pitch angle.

double gaussian(double x, double deviation) {
  return std::exp(-0.5 * x * x / (deviation * deviation)) / (deviation * std::sqrt(2 * pi));
}

// Two normal deviates for the price of one.
std::pair<double, double> normal_pair(Random& random) {
  for (;;) {
    const double a = random.uniform(-1, 1), b = random.uniform(-1, 1), s = a * a + b * b;
    if (s >= 1) continue;
    const double factor = std::sqrt(-2 * std::log(s) / s);
    return {a * factor, b * factor};
  }
}

// Swings that keep the layer's thickness, and give stars their random motion in the plane.
Motion random_swings(const Disc& disc, double thickness, double frequency, double time, Random& random) {
  const double sine = std::sin(frequency * time), cosine = std::cos(frequency * time);
  const auto [a, b] = normal_pair(random);
  Motion swing{{0, 0, thickness * (a * cosine + b * sine)}, {0, 0, thickness * frequency * (b * cosine - a * sine)}};
  if (disc.dispersion == 0) return swing;
  const auto [x, y] = normal_pair(random);
  const Vec3 kick = disc.dispersion * Vec3{x, y, 0};
  return swing + Motion{kick * (sine / frequency), kick * cosine};
}

}  // namespace

double Spheroid::density(double radius) const {
  const double outer = radius + scale;
  return mass / share(edge) * scale / (2 * pi * radius * outer * outer * outer);
}

double Spheroid::draw_radius(Random& random) const {
  const double root = std::sqrt(random.uniform() * share(edge));
  return scale * root / (1 - root);
}

double Disc::density(Vec3 position) const {
  const double radius = std::sqrt(position.x * position.x + position.y * position.y);
  return mass / (2 * pi * scale * scale) * std::exp(-radius / scale) * gaussian(position.z, thickness_at(radius));
}

double spiral_phase(double radius, double azimuth) { return 2 * (azimuth + winding * std::log(radius + 0.6)); }

Motion circle(double radius, double angular_speed, double time, Random& random) {
  const Vec3 start = random.direction();
  const Vec3 ahead = glm::normalize(glm::cross(start, random.direction()));
  const double sine = std::sin(angular_speed * time), cosine = std::cos(angular_speed * time);
  return {radius * (cosine * start + sine * ahead), radius * angular_speed * (cosine * ahead - sine * start)};
}

DiscMotion disc_orbit(const Disc& disc, double radius, double omega, double azimuth, double time, Random& random) {
  const double angle = azimuth + omega * time;
  const Vec3 outward{std::cos(angle), std::sin(angle), 0}, forward{-outward.y, outward.x, 0};

  const double phase = spiral_phase(radius, angle - pattern_speed * time);
  const double wave = disc.wave * radius * radius / (radius * radius + 2);
  const double stretch = 1 + wave * std::sin(phase), slope = wave * std::cos(phase);
  const Motion in_plane{radius * stretch * outward,
                        radius * (stretch * omega * forward + 2 * (omega - pattern_speed) * slope * outward)};
  const double area = stretch * (stretch + 2 * winding * slope * radius / (radius + 0.6));

  const double beyond = std::max(radius - 12, 0.0), warp = 0.014 * beyond * beyond;
  const Motion warped{{0, 0, warp * outward.x}, {0, 0, warp * omega * forward.x}};

  const double thickness = disc.thickness_at(radius);
  const Motion swing = random_swings(disc, thickness, 3 * omega / (1 + omega / 60), time, random);
  return {in_plane + warped + swing, gaussian(swing.position.z, thickness) / area};
}

}  // namespace hubble::galaxy
