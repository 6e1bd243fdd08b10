#include "levels/block.hpp"

#include <algorithm>
#include <cmath>

namespace hubble::levels {
namespace {

constexpr size_t scales = Block::scales;

void include_own(Block& block, const Points& own) {
  block.count = own.size();
  for (const Point& point : own.points) block.most_h = std::max(block.most_h, drawn_h(point));
}

using FourScales = float __attribute__((vector_size(16)));

// The squared errors of a block's points, at four scales at a time.
class ErrorSums {
 public:
  // The area is the share of the block's square that the point has to itself in a projection.
  void add(size_t four, FourScales squared, float root_of_area) {
    squared_[four] += squared;
    const FourScales roots{std::sqrt(squared[0]), std::sqrt(squared[1]), std::sqrt(squared[2]), std::sqrt(squared[3])};
    absolute_[four] += roots * root_of_area;
  }

  // A frame takes the error to be spread over all of the square. Where it is bunched, as in a cusp or where a few
  // strays have set the side, it counts as the smaller even one that has the same L1.
  float as_if_even(size_t scale) const {
    const float absolute = absolute_[scale / 4][scale % 4];
    return std::min(float{squared_[scale / 4][scale % 4]}, absolute * absolute);
  }

 private:
  std::array<FourScales, scales / 4> squared_{}, absolute_{};
};

// A merged point of amount m and scatter s^2 misplaces the share g = s^2 / (s^2 + r^2) of its amount, where r^2 is the
// variance that its particles have on the screen anyway. Kernels spread that mistake over their own area, and also
// smooth away the grain of the real particles, and the peak of those whose h is far below the others'. A point puts it
// all in one pixel, as soon as its particles lie in several. The factors are fitted to exact maps. They
// only decide which blocks a frame refines first: its error is measured.
void find_errors(Block& block, const Points& merged) {
  const double side = block.side();
  if (!(side > 0)) return;
  std::array<FourScales, scales / 4> pixels2{};
  for (size_t k = 0; k < scales; ++k) pixels2[k / 4][k % 4] = std::ldexp(1.0F / 12, -2 * static_cast<int>(k + 1));
  const double per_side2 = 1 / (side * side), per_amount = 1 / block.amount;
  const float grain = 0.06F / static_cast<float>(block.particles);
  const auto area_per_scatter = static_cast<float>(144 / std::cbrt(merged.size()));
  ErrorSums of_kernels, of_points;
  for (const Point& point : merged.points) {
    const auto share = static_cast<float>(std::abs(point.amount) * per_amount);
    const auto sharp = share * static_cast<float>(point.unevenness / (1 + point.unevenness));
    const auto s2 = static_cast<float>(point.scatter * per_side2);
    const auto own2 = static_cast<float>(std::min(spline_variance * point.h2 * per_side2, 1e9));
    const float root_of_area = std::sqrt(area_per_scatter * s2);
    for (size_t k = 0; k < pixels2.size(); ++k) {
      const FourScales r2 = own2 + pixels2[k], g = s2 / (s2 + r2);
      const FourScales moved = share * g * g * (0.006F * share / (r2 + 0.3F * s2) + grain / r2);
      const FourScales peak2 = pixels2[k] + 0.2F * own2 + 0.1F * s2,
                       lost = sharp * (own2 + 0.4F * s2) / (own2 + s2 + peak2);
      of_kernels.add(k, moved + 0.07F * lost * lost / peak2, root_of_area);
      of_points.add(k, share * share * s2 / ((s2 + pixels2[k]) * 24 * pixels2[k]), root_of_area);
    }
  }
  for (size_t k = 0; k < scales; ++k) {
    block.errors[k] = of_kernels.as_if_even(k);
    block.errors[scales + k] = of_points.as_if_even(k);
  }
}

}  // namespace

double Block::error_at(double pixel, bool with_kernels) const {
  const float* table = &errors[with_kernels ? 0 : scales];
  const double ratio = side() / pixel;
  if (!(ratio > 2)) return table[0] * ratio * ratio / 4;
  const int octave = std::ilogb(std::min(ratio, 0x1p60));
  if (octave >= static_cast<int>(scales)) {
    const double beyond = std::min(ratio, 0x1p60) / (1 << scales);
    return table[scales - 1] * (with_kernels ? 1 : beyond * beyond);
  }
  const double within = ratio / (1 << octave);  // From 1 to 2.
  return std::lerp(double{table[octave - 1]}, double{table[octave]}, (within * within - 1) / 3);
}

Block block_of_cell(const Points& real) {
  Block block{.particles = real.size(), .count = static_cast<uint32_t>(real.size())};
  double most_h2 = 0;
  for (const Point& point : real.points) {
    block.box.include(point.position);
    block.amount += std::abs(point.amount);
    most_h2 = std::max(most_h2, point.h2);
  }
  block.most_h = std::sqrt(most_h2);
  return block;
}

Block block_above(std::span<const Block> children, const Points& merged) {
  Block block{.children = static_cast<uint32_t>(children.size())};
  for (const Block& child : children) {
    block.box.include(child.box);
    block.most_h = std::max(block.most_h, child.most_h);
    block.amount += child.amount;
    block.particles += child.particles;
  }
  include_own(block, merged);
  find_errors(block, merged);
  return block;
}

}  // namespace hubble::levels
