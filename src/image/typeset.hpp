// Lines of text. Superscript digits are raised and the Sun's sign is lowered, so that units read well in any font.
#pragma once

#include <string>
#include <string_view>

#include "image/painter.hpp"

namespace hubble {

inline constexpr double capital_height = 0.73;  // In ems.

enum class Align { start, middle, end };

double text_width(std::string_view text, double size);

// `anchor` is on the baseline. Text that would be longer than `room` is set smaller, and then cut short.
void draw_text(Painter& painter, Point anchor, std::string_view text, Type type, Align align = Align::start,
               double room = 1e9);

std::string superscript(int number);  // "⁻¹²".

// Bytes that are not UTF-8, and control characters, become '?'.
std::u32string decode_utf8(std::string_view text);
std::string encode_utf8(std::u32string_view characters);

}  // namespace hubble
