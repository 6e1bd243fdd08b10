#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "image/painter.hpp"

namespace hubble {

// How much of each pixel of a rectangle a mark covers, from 0 to 255.
class Coverage {
 public:
  explicit Coverage(Rect area);  // Empty, on the whole pixels that hold the area.

  void add(int column, int row, int amount);  // In the picture's pixels. Those outside the rectangle are dropped.
  void stroke(std::span<const Point> path, double width);

  Coverage turned_upward(int column, int row) const;  // A quarter turn anticlockwise, about that pixel's corner.
  Coverage spread(int radius) const;                  // Wider and softer.
  void paint(Picture& picture, Color color) const;

 private:
  Coverage(int left, int top, Size size) : left_(left), top_(top), size_(size), amounts_(size.area()) {}
  void stroke(Point from, Point to, double radius);
  size_t index(int x, int y) const { return static_cast<size_t>(y) * size_.width + x; }

  int left_;
  int top_;
  Size size_;
  std::vector<uint8_t> amounts_;
};

// Lays `amount` / 255 of a colour over a pixel.
inline void mix_into(Color& pixel, Color color, int amount) {
  const int weight = amount * color.alpha / 255;
  const auto mix = [weight](int under, int over) {
    return static_cast<uint8_t>((under * (255 - weight) + over * weight + 127) / 255);
  };
  pixel = {mix(pixel.red, color.red), mix(pixel.green, color.green), mix(pixel.blue, color.blue),
           mix(pixel.alpha, 255)};
}

}  // namespace hubble
