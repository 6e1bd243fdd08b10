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

// The share of a block's square that most of its points lie in, generously. A frame takes the error to be spread over
// all of the square, where it would add up to far more than it does if a few strays have set the side.
float filled_share(const Points& merged, double side) {
  std::array<double, 63> scatters{};  // The points are in random order.
  const std::span sample = std::span(scatters).first(std::min(scatters.size(), merged.size()));
  for (size_t i = 0; i < sample.size(); ++i) sample[i] = merged.points[i * merged.size() / sample.size()].scatter;
  const auto wide = sample.begin() + sample.size() * 9 / 10;
  std::ranges::nth_element(sample, wide);
  const double filled = 3 * std::sqrt(12 * *wide) * std::cbrt(merged.size()) / side;
  return *wide > 0 ? static_cast<float>(std::clamp(filled * filled, 0.01, 1.0)) : 1;
}

// A merged point of amount m and scatter s^2 misplaces the share g = s^2 / (s^2 + r^2) of its amount, where r^2 is the
// variance that its particles have on the screen anyway. Kernels spread that mistake over their own area, and also
// smooth away the grain of the real particles. A point puts it all in one pixel, as soon as its particles lie in
// several. The factors are fitted to exact maps.
void find_errors(Block& block, const Points& merged) {
  const double side = block.side();
  if (!(side > 0)) return;
  std::array<float, scales> pixels2, of_kernels{}, of_points{};
  for (size_t k = 0; k < scales; ++k) pixels2[k] = std::ldexp(1.0F / 12, -2 * static_cast<int>(k + 1));
  const double per_side2 = 1 / (side * side), per_amount = 1 / block.amount;
  const float grain = 0.06F / static_cast<float>(block.particles);
  for (const Point& point : merged.points) {
    const auto share = static_cast<float>(point.amount * per_amount);
    const auto s2 = static_cast<float>(point.scatter * per_side2);
    const auto own2 = static_cast<float>(std::min(spline_variance * point.h2 * per_side2, 1e9));
    for (size_t k = 0; k < scales; ++k) {
      const float r2 = own2 + pixels2[k], g = s2 / (s2 + r2);
      of_kernels[k] += share * g * g * (0.006F * share / (r2 + 0.3F * s2) + grain / r2);
      of_points[k] += share * share * s2 / ((s2 + pixels2[k]) * 12 * pixels2[k]);
    }
  }
  const float filled = filled_share(merged, side);
  for (size_t k = 0; k < scales; ++k) {
    block.errors[k] = filled * of_kernels[k];
    block.errors[scales + k] = filled * 0.5F * of_points[k];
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
