#include "image/coverage.hpp"

#include <algorithm>
#include <cmath>

namespace hubble {
namespace {

// Sums of `2 radius + 1` neighbours along one line of an array, divided by `divisor`.
void box_filter(const uint8_t* from, uint8_t* to, int count, size_t step, int radius, int divisor) {
  int sum = 0;
  for (int i = -radius; i < count; ++i) {
    if (i + radius < count) sum += from[(i + radius) * step];
    if (i > radius) sum -= from[(i - radius - 1) * step];
    if (i >= 0) to[i * step] = static_cast<uint8_t>(std::min(255, sum / divisor));
  }
}

}  // namespace

Coverage::Coverage(Rect area)
    : left_(static_cast<int>(std::floor(area.left))),
      top_(static_cast<int>(std::floor(area.top))),
      size_{std::max(0, static_cast<int>(std::ceil(area.right())) - left_),
            std::max(0, static_cast<int>(std::ceil(area.bottom())) - top_)},
      amounts_(size_.area()) {}

void Coverage::add(int column, int row, int amount) {
  const int x = column - left_, y = row - top_;
  if (x < 0 || y < 0 || x >= size_.width || y >= size_.height) return;
  amounts_[index(x, y)] = std::max<int>(amounts_[index(x, y)], amount);
}

void Coverage::stroke(std::span<const Point> path, double width) {
  for (size_t i = 1; i < path.size(); ++i) stroke(path[i - 1], path[i], width / 2);
}

void Coverage::stroke(Point from, Point to, double radius) {
  const double dx = to.x - from.x, dy = to.y - from.y, length2 = dx * dx + dy * dy, reach = radius + 1;
  if (!std::isfinite(length2)) return;
  const auto row_at = [&](double y) { return static_cast<int>(std::clamp<double>(y, top_, top_ + size_.height)); };
  const auto column_at = [&](double x) { return static_cast<int>(std::clamp<double>(x, left_, left_ + size_.width)); };
  const auto x_at = [&](double y, double if_level) {
    return from.x + dx * (dy == 0 ? if_level : std::clamp((y - from.y) / dy, 0.0, 1.0));
  };
  for (int row = row_at(std::min(from.y, to.y) - reach); row < row_at(std::max(from.y, to.y) + reach + 1); ++row) {
    const double y = row + 0.5, a = x_at(y - reach, 0), b = x_at(y + reach, 1);
    for (int column = column_at(std::min(a, b) - reach); column < column_at(std::max(a, b) + reach + 1); ++column) {
      const double u = column + 0.5 - from.x, v = y - from.y;
      const double along = length2 > 0 ? std::clamp((u * dx + v * dy) / length2, 0.0, 1.0) : 0;
      const double off_x = u - along * dx, off_y = v - along * dy;
      const double covered = std::min({radius + 0.5 - std::sqrt(off_x * off_x + off_y * off_y), 2 * radius, 1.0});
      if (covered > 0) add(column, row, static_cast<int>(255 * covered));
    }
  }
}

Coverage Coverage::turned_upward(int column, int row) const {
  Coverage turned(column + top_ - row, row - (left_ + size_.width - column), {size_.height, size_.width});
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) turned.amounts_[turned.index(y, size_.width - 1 - x)] = amounts_[index(x, y)];
  }
  return turned;
}

Coverage Coverage::spread(int radius) const {
  Coverage wide(left_ - 2 * radius, top_ - 2 * radius, {size_.width + 4 * radius, size_.height + 4 * radius});
  for (int y = 0; y < size_.height; ++y) {
    std::copy_n(amounts_.data() + index(0, y), size_.width, &wide.amounts_[wide.index(2 * radius, y + 2 * radius)]);
  }
  const auto [width, height] = wide.size_;
  std::vector<uint8_t> across(wide.amounts_.size());
  for (const int divisor : {radius, 2 * radius + 1}) {  // The first pass thickens, and the second only blurs.
    for (int y = 0; y < height; ++y) {
      box_filter(&wide.amounts_[wide.index(0, y)], &across[wide.index(0, y)], width, 1, radius, divisor);
    }
    for (int x = 0; x < width; ++x) box_filter(&across[x], &wide.amounts_[x], height, width, radius, divisor);
  }
  return wide;
}

void Coverage::paint(Picture& picture, Color color) const {
  const int right = std::min(size_.width, picture.size.width - left_);
  for (int y = std::max(0, -top_); y < std::min(size_.height, picture.size.height - top_); ++y) {
    for (int x = std::max(0, -left_); x < right; ++x) {
      if (const int amount = amounts_[index(x, y)]) mix_into(picture.at(left_ + x, top_ + y), color, amount);
    }
  }
}

}  // namespace hubble
