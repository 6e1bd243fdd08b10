// How the sample galaxies' particles move. Lengths are in kpc, speeds in km/s and masses in solar masses.
// Every orbit is a formula in time and every velocity its derivative, so no time costs more than another.
#pragma once

#include "core/geometry.hpp"
#include "core/random.hpp"

namespace hubble::galaxy {

inline constexpr double gravity = 4.30091e-6;  // kpc (km/s)² per solar mass.

struct Motion {
  Vec3 position{0};
  Vec3 velocity{0};

  Motion operator+(const Motion& other) const { return {position + other.position, velocity + other.velocity}; }
  Motion scaled(Vec3 factors) const { return {position * factors, velocity * factors}; }
};

// Hernquist's (1990) sphere, cut off at `edge`.
struct Spheroid {
  double mass = 0;
  double scale = 1;
  double edge = 1;

  double mass_within(double radius) const { return mass * share(std::min(radius, edge)) / share(edge); }
  double density(double radius) const;
  double draw_radius(Random& random) const;

 private:
  double share(double radius) const { return radius * radius / ((radius + scale) * (radius + scale)); }
};

// A disc whose surface density falls exponentially.
struct Disc {
  double mass = 0;
  double scale = 1;
  double thickness = 1;   // The standard deviation of the height, at the centre.
  double wave = 0;        // How far the spiral wave moves a particle, as a fraction of its radius.
  double dispersion = 0;  // Of the velocities in the plane.

  double mass_within(double radius) const { return mass * (1 - (1 + radius / scale) * std::exp(-radius / scale)); }
  double thickness_at(double radius) const { return thickness * (1 + radius * radius / 220); }
  double density(Vec3 position) const;  // Without the arms.
};

// The lengths over which the discs of gas and of old stars fall by a factor e, in both samples.
inline constexpr double gas_scale = 5.2;
inline constexpr double old_star_scale = 3.1;
inline constexpr double pattern_speed = 14;  // That of the spiral wave, in km/s per kpc.

// The phase of the two-armed wave at time 0: an odd multiple of pi on an arm's crest.
double spiral_phase(double radius, double azimuth);

// A circle in a random plane. A sphere made of these never changes its profile.
Motion circle(double radius, double angular_speed, double time, Random& random);

struct DiscMotion {
  Motion motion;
  double concentration = 0;  // Per kpc: the density here over the surface density where the particle was drawn.
};

// A particle that circles at `radius` with the angular speed `omega`, from `azimuth`. The wave moves it in and out, so
// that orbits crowd into arms which outlast the disc's shear (Kalnajs 1973).
DiscMotion disc_orbit(const Disc& disc, double radius, double omega, double azimuth, double time, Random& random);

}  // namespace hubble::galaxy
