// Sums over a sphere, and over its shells or the rings of a disc. A particle at the radius itself is outside.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/subject.hpp"

namespace hubble {

template <class T>
using ByFamily = std::array<T, all_families.size()>;

struct SphereSums {
  ByFamily<uint64_t> counts{};
  ByFamily<double> masses{};
  std::optional<Vec3> center_of_mass;  // Empty without mass.
  std::optional<Vec3> velocity;        // The mean by mass, in the file's frame. Also empty if the file has none.

  uint64_t count() const;
  double mass() const;
};

uint64_t count_selected(const Subject& subject);

SphereSums measure_sphere(const Subject& subject, Sphere sphere);

struct Binning {
  int shells = 32;
  double innermost = 0;   // The outer radius of the first shell, which is a ball; 0 for a hundredth of the sphere's.
  bool linear = false;    // Shells of equal thickness, in place of equal ratios.
  bool cylinder = false;  // Rings of any height about an axis, in place of shells.

  bool operator==(const Binning&) const = default;
};

// A shell, or a ring.
struct Shell {
  double inner = 0;
  double outer = 0;
  uint64_t count = 0;
  ByFamily<double> masses{};
  double enclosed_mass = 0;  // Within `outer`.
  // These are by mass, relative to the sphere's mean velocity, and NaN without mass or velocities. In a ring, "radial"
  // means away from the axis.
  double radial_velocity = 0;
  double radial_dispersion = 0;
  double azimuthal_velocity = 0;  // Right-handed about the axis.
  double azimuthal_dispersion = 0;
  double vertical_dispersion = 0;  // Along the axis.

  double mass() const;
  double volume() const;  // Of a shell.
  double area() const;    // Of a ring.
};

// The axis passes through the sphere's centre, and may have any length above 0.
std::vector<Shell> measure_profile(const Subject& subject, Sphere sphere, const Binning& binning = {},
                                   Vec3 axis = {0, 0, 1});

// A quantity's mean in each of the same bins, by mass times the weight, which may be empty. Values that are not finite
// are left out, and a bin without any has NaN.
std::vector<double> mean_profile(const Subject& subject, Sphere sphere, const Binning& binning, Vec3 axis,
                                 const std::string& quantity, const std::string& weight);

// The mass within a sphere of each bin's outer radius, also where the bins are rings.
std::vector<double> masses_within(const Subject& subject, Sphere sphere, Binning binning);

}  // namespace hubble
