// What a view can see of a box of particles.
#pragma once

#include <optional>

#include "dataset/field.hpp"
#include "render/job.hpp"
#include "render/view.hpp"

namespace hubble {

// Where a box lands on the screen.
struct Shadow {
  Rectangle reach;
  Rectangle centers;       // The same without the kernels' support. It may be no more than a stretch of an edge.
  double share = 1;        // About how much of it is in the picture.
  Interval scale{1, 1};    // Of perspective.
  Interval depths;         // Its screen z, in pixels.
  bool is_cut = false;     // By the slab or the eye.
  bool is_inside = false;  // Wholly in the picture.
};

class Frustum {
 public:
  Frustum(const View& view, bool is_in_plane);  // See ModeInfo::is_in_plane.

  const Camera& camera() const { return camera_; }
  uint32_t needs() const { return needs_; }  // Of every piece.

  // The box is in offsets from the centre, and its particles' kernels reach `support` beyond it.
  std::optional<Shadow> shadow_of(const Box& box, double support) const;

  // Encloses the offsets of all that can be seen. Endless unless the depth is limited.
  Box extent() const;

 private:
  Camera camera_;
  Interval depths_;  // The screen z of what is seen: the slab, or the plane.
  bool is_in_plane_;
  uint32_t needs_ = 0;
};

}  // namespace hubble
