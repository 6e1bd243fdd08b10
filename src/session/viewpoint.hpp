// Ways to move the view.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scene/cursor.hpp"

namespace hubble {

// The halo that `center halo:N` named.
struct ChosenHalo {
  int64_t number = 0;
  bool is_subhalo = false;
  std::optional<Vec3> center;  // It is not set until the halo has been looked up.
  double radius = 0;           // To frame it by: its r200c, or else some other measure of its size, or 0.
  double position = 0;         // In the series. The number is that of this output's catalogue.

  bool operator==(const ChosenHalo&) const = default;
};

// The lengths that were given in the unit r200, in that unit. They are worked out anew for each halo.
struct HaloLengths {
  std::optional<double> width, depth, z_shift, perspective, least_h, most_h;

  bool operator==(const HaloLengths&) const = default;
};

// What undo, named views and keyframes keep. What is not set is chosen from the file.
struct Viewpoint {
  std::optional<Vec3> center;
  std::optional<double> width;
  Quat rotation{1, 0, 0, 0};
  double z_shift = 0;
  double depth = infinity;
  double perspective = 0;
  Vec3 rest_velocity{0};
  Vec3 spin_axis{0, 0, 1};  // That of R, height and v_phi, in the file's axes.
  std::optional<ChosenHalo> halo;
  std::optional<double> r200;  // Change it with set_r200(), of session/halo_view.hpp.
  HaloLengths in_r200;

  // Axes and offsets are the screen's. All but turn() need the centre and the width set.
  void turn(Vec3 axis, double degrees);
  void steer(Vec3 axis, double degrees);  // About the eye, in perspective.
  void shift(Vec3 offset);
  void zoom(double factor, Vec3 fixed_offset = Vec3{0});  // Above 1 magnifies.

  bool operator==(const Viewpoint&) const = default;
};

inline constexpr Vec3 screen_right{1, 0, 0};
inline constexpr Vec3 screen_up{0, 1, 0};
inline constexpr Vec3 screen_out{0, 0, 1};

// Kernels work in single precision, on offsets in pixels.
inline constexpr double least_width = 1e-30;
inline constexpr double most_width = 1e37;

Quat turn_about(Vec3 axis, double degrees);  // Right-handed.

// The rotation that points one of the file's axes at the viewer, by its index among these names.
inline const std::vector<std::string> axis_names{"x", "y", "z", "-x", "-y", "-z"};
Quat looking_along(size_t axis);

// The turn that keeps a ball under the cursor. Outside the ball the picture turns about the line of sight.
Quat trackball(Cursor from, Cursor to, Size size);

}  // namespace hubble
