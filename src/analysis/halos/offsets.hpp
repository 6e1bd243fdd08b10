#pragma once

#include "core/geometry.hpp"

namespace hubble::halos {

// As wrap(), but quick for an offset that needs no wrapping, which is nearly every one within a halo.
class NearestImage {
 public:
  explicit NearestImage(Vec3 period) : period_(period) {
    for (int axis = 0; axis < 3; ++axis) {
      if (period[axis] > 0) plain2_ = std::min(plain2_, period[axis] * period[axis] / 4);
    }
  }

  Vec3 operator()(Vec3 offset) const { return glm::dot(offset, offset) < plain2_ ? offset : wrap(offset, period_); }

 private:
  Vec3 period_;
  double plain2_ = infinity;
};

}  // namespace hubble::halos
