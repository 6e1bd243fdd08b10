#include "output/film.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace hubble {
namespace {

bool is_digest(std::string_view line) { return line.starts_with(inputs_comment); }

// A heading reads "# Hubble VERSION: TITLE at time T", perhaps in quotes.
std::string_view without_version(std::string_view line) {
  const bool is_heading = line.starts_with("# Hubble ") || line.starts_with("# \"Hubble ");
  return is_heading ? line.substr(line.find(':') + 1) : line;
}

std::vector<std::string_view> telling_lines(std::string_view text, std::span<const std::string_view> defaults) {
  std::vector<std::string_view> telling;
  for (const std::string_view line : lines(text)) {
    if (line.starts_with('#') || std::ranges::count(defaults, line) == 0) telling.push_back(without_version(line));
  }
  return telling;
}

}  // namespace

bool is_same_film(std::string_view earlier, std::string_view now, std::string_view defaults) {
  const std::vector<std::string_view> idle = lines(defaults), before = telling_lines(earlier, idle);
  std::vector<std::string_view> present = telling_lines(now, idle);
  if (std::ranges::none_of(before, is_digest)) std::erase_if(present, is_digest);
  // Before there was a spin axis, face-on set none, and no quantity depended on one.
  const auto is_spin_axis = [](std::string_view line) { return line.starts_with("spin-axis "); };
  if (std::ranges::none_of(lines(earlier), is_spin_axis)) std::erase_if(present, is_spin_axis);
  return before == present;
}

}  // namespace hubble
