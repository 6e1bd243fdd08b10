// A periodic box as a view sees it when parallel rays run along one of its axes, and the picture's edges along the
// other two.
#pragma once

#include <optional>

#include "render/faces.hpp"
#include "render/view.hpp"

namespace hubble {

class AlignedBox {
 public:
  // Empty for a view that is turned, tiled or in perspective, and for an open box. The camera is the one that draws,
  // which for a plane has no perspective whatever the view says.
  static std::optional<AlignedBox> seen_in(const View& view, const Camera& camera);

  const Faces& faces() const { return faces_; }

  // Whether the plane z = 0 of the screen lies in the box, or on one of its faces.
  bool holds_plane() const;
  // A box of offsets from the centre, moved by whole periods along the line of sight to be nearest to that plane.
  Box nearest_to_plane(const Box& box) const;

 private:
  Faces faces_;
  int sight_axis_ = 2;  // The file's axis along which the rays run.
  double sight_period_ = 0;
  double plane_ = 0;  // The plane's offset from the centre along that axis.
};

}  // namespace hubble
