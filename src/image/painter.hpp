// What pictures and PDF pages are both drawn through. Lengths are in pixels, from the top left corner.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "image/picture.hpp"

namespace hubble {

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

struct Rect {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  double right() const { return left + width; }
  double bottom() const { return top + height; }
};

// A part of a circle. Its angles are in radians, and rise from the right toward the bottom.
struct Arc {
  Point middle;
  double radius = 0;
  double from = 0;
  double to = 0;

  Point at(double angle) const;
};

struct Ink {
  Color color = white;
  Color halo = transparent;  // A soft rim that keeps a mark legible over a map. Neither colour is premultiplied.
};

struct Type {
  double size = 12;  // The em.
  Ink ink;
  bool upward = false;  // Turned to read from the bottom to the top.
};

class Painter {
 public:
  virtual ~Painter() = default;

  virtual void fill(Rect area, Color color) = 0;
  virtual void picture(Rect area, const Picture& picture) = 0;  // Stretched to fit, without smoothing.
  virtual void stroke(std::span<const Point> path, double width, Ink ink) = 0;
  virtual void arc(const Arc& arc, double width, Ink ink);  // As many short strokes, unless a painter has curves.
  // One run of UTF-8 from the start of its baseline. draw_text() adds alignment and superscripts.
  virtual void glyphs(Point origin, std::string_view text, const Type& type) = 0;
};

// A page that can become a picture or a PDF file.
struct Drawing {
  Size size;
  std::function<void(Painter&)> paint;
};

}  // namespace hubble
