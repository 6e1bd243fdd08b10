// The particles that are drawn near a point of the picture.
#pragma once

#include <vector>

#include "analysis/patch.hpp"
#include "render/camera/in_doubles.hpp"
#include "render/view.hpp"

namespace hubble::analysis {

// A square of the picture, followed along the line of sight. Its depths and sides are on the screen, in pixels.
class Beam {
 public:
  // `column` and `row` are its middle and `reach` is half its side, all in pixels.
  Beam(const View& view, double column, double row, double reach);

  Interval depths() const { return depths_; }  // Screen z: low <= z < high.
  void narrow(Interval depths) { depths_ = {std::max(depths_.low, depths.low), std::min(depths_.high, depths.high)}; }
  double side_at(double z) const { return 2 * reach_ / magnification(camera_, z); }
  Vec3 point_at(double z) const;  // Of its axis, in the file's coordinates.

  // What to take from the positions to get each periodic image of a box that may lie in the beam.
  std::vector<Vec3> origins(const Box& box) const;
  Quest quest() const {  // It must not outlive the beam.
    return {.enters = [this](const Region& region) { return !origins(region.box).empty(); }};
  }

  // Calls visit(slot, z) for each drawn image of each particle in the beam.
  template <class Visit>
  void for_each(const Patch& patch, Visit visit) const {
    for (const Vec3& origin : origins(patch.bounds())) {
      patch.for_each_run(origin, Vec3{0}, [&](const Run& run) {
        for (size_t i = 0; i < run.count; ++i) {
          const Vec3 offset = run.offset(i), screen = to_screen(camera_, offset);
          if (holds(screen) && is_drawn(offset) && patch.passes(run.begin + i)) visit(run.begin + i, screen.z);
        }
      });
    }
  }

 private:
  bool holds(Vec3 screen) const {
    const Vec3 at = to_picture(camera_, screen);
    const double x = at.x - column_, y = at.y - row_;
    if (std::max(std::abs(x), std::abs(y)) > reach_) return false;
    return x < reach_ && y < reach_ && screen.z >= depths_.low && screen.z < depths_.high;
  }
  Box section_at(double z) const;  // On the screen.
  bool is_drawn(Vec3 offset) const { return view_.tiled() || wrap(offset, view_.period) == offset; }
  bool may_hold(const Box& offsets) const;

  View view_;
  Camera camera_;
  double column_, row_, reach_;
  Interval depths_;
  Box region_;  // Encloses the offsets from the view's centre of all that is drawn in the beam.
};

}  // namespace hubble::analysis
