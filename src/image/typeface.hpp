#pragma once

#include <memory>
#include <string>

#include "image/coverage.hpp"

namespace hubble {

// Safe on any thread.
class Typeface {
 public:
  virtual ~Typeface() = default;

  virtual bool has(char32_t character) const = 0;
  virtual double advance(char32_t character) const = 0;  // In ems.
  virtual void draw(char32_t character, Point origin, double size, Coverage& coverage) const = 0;
  virtual std::string file() const { return {}; }  // Empty for the built-in one.
};

// The font file that HUBBLE_FONT names, or else a sans-serif font of the system, or else the built-in strokes, which
// HUBBLE_FONT=builtin also gives.
const Typeface& label_typeface();

std::unique_ptr<Typeface> stroke_typeface();
std::unique_ptr<Typeface> load_typeface(const std::string& path);  // Null if it is no font, or without FreeType.

}  // namespace hubble
