#include "image/typeset.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "image/typeface.hpp"

namespace hubble {
namespace {

constexpr std::u32string_view raised = U"⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺";
constexpr std::u32string_view level = U"0123456789−+";
constexpr double script_size = 0.72;
constexpr double superscript_rise = 0.38;
constexpr double subscript_rise = -0.18;
constexpr double smallest_shrink = 0.75;

// Characters of one size. Lengths are in ems of the line.
struct Run {
  std::u32string characters;
  double rise = 0;
  double width = 0;

  double size() const { return rise == 0 ? 1 : script_size; }
};

std::vector<Run> runs_of(std::u32string_view text) {
  const Typeface& typeface = label_typeface();
  std::vector<Run> runs;
  for (char32_t character : text) {
    double rise = 0;
    if (const size_t digit = raised.find(character); digit != std::u32string_view::npos) {
      character = level[digit];
      rise = superscript_rise;
    } else if (character == U'☉' || character == U'⊙') {
      character = U'⊙';
      rise = subscript_rise;
    }
    if (runs.empty() || runs.back().rise != rise) runs.push_back({{}, rise});
    const bool is_missing_sun = character == U'⊙' && !typeface.has(character);
    for (const char32_t shown : is_missing_sun ? U"sun" : std::u32string(1, character)) {
      runs.back().characters.push_back(shown);
      runs.back().width += typeface.advance(shown) * runs.back().size();
    }
  }
  return runs;
}

double width_of(const std::vector<Run>& runs) {
  double width = 0;
  for (const Run& run : runs) width += run.width;
  return width;
}

// The end of a label holds its unit, so the cut is made in the middle.
std::vector<Run> shortened(const std::u32string& text, double ems) {
  std::vector<Run> runs = runs_of(text);
  for (size_t kept = std::min<size_t>(text.size() / 2, 200); width_of(runs) > ems && kept > 0; --kept) {
    runs = runs_of(text.substr(0, kept - 1) + U"..." + text.substr(text.size() - kept));
  }
  return runs;
}

}  // namespace

double text_width(std::string_view text, double size) { return width_of(runs_of(decode_utf8(text))) * size; }

void draw_text(Painter& painter, Point anchor, std::string_view text, Type type, Align align, double room) {
  const std::vector<Run> runs = shortened(decode_utf8(text), room / (smallest_shrink * type.size));
  const double ems = width_of(runs);
  if (ems <= 0) return;
  const double size = std::min(type.size, room / ems);
  double along = align == Align::start ? 0 : align == Align::middle ? -ems * size / 2 : -ems * size;
  for (const Run& run : runs) {
    const double rise = run.rise * size;
    type.size = size * run.size();
    painter.glyphs(type.upward ? Point{anchor.x - rise, anchor.y - along} : Point{anchor.x + along, anchor.y - rise},
                   encode_utf8(run.characters), type);
    along += run.width * size;
  }
}

std::string superscript(int number) {
  std::u32string text;
  for (const char digit : std::to_string(number)) text.push_back(digit == '-' ? U'⁻' : raised[digit - '0']);
  return encode_utf8(text);
}

std::u32string decode_utf8(std::string_view text) {
  std::u32string characters;
  for (size_t i = 0; i < text.size();) {
    const auto lead = static_cast<uint8_t>(text[i++]);
    const int length = std::countl_one(lead);
    char32_t character = lead & 0x7fU >> length;
    int taken = 1;
    for (; taken < length && i < text.size() && (text[i] & 0xc0) == 0x80; ++taken) {
      character = character << 6 | (text[i++] & 0x3f);
    }
    const bool whole = length == 0 || (length > 1 && taken == length);
    const bool is_character = character >= U' ' && character <= 0x10ffff && (character < 0xd800 || character > 0xdfff);
    characters.push_back(whole && is_character ? character : U'?');
  }
  return characters;
}

std::string encode_utf8(std::u32string_view characters) {
  std::string text;
  for (const char32_t character : characters) {
    const int following = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    const unsigned lead = following == 0 ? 0 : 0xff80U >> following;
    text.push_back(static_cast<char>(lead | character >> 6 * following));
    for (int i = following - 1; i >= 0; --i) text.push_back(static_cast<char>(0x80 | (character >> 6 * i & 0x3f)));
  }
  return text;
}

}  // namespace hubble
