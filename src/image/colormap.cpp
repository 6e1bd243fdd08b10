#include "image/colormap.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "generated/image_table.hpp"

namespace hubble {
namespace {

constexpr std::string_view reverse_suffix = "_r";

struct Stops {
  std::string name;
  std::vector<Color> colors;
};

Color parse_color(std::string_view hex) {
  uint32_t bits = 0;
  std::from_chars(hex.data(), hex.data() + hex.size(), bits, 16);
  return {static_cast<uint8_t>(bits >> 16), static_cast<uint8_t>(bits >> 8), static_cast<uint8_t>(bits)};
}

const std::vector<Stops>& all_stops() {
  static const std::vector<Stops> all = [] {
    std::vector<Stops> parsed;
    for (const std::string_view line : lines(image_table("colormaps.txt"))) {
      if (line.starts_with('#')) continue;
      if (line.ends_with(':')) {
        parsed.push_back({std::string(line.substr(0, line.size() - 1)), {}});
        continue;
      }
      for (const std::string_view hex : words(line)) parsed.back().colors.push_back(parse_color(hex));
    }
    return parsed;
  }();
  return all;
}

Color between(const std::vector<Color>& stops, double level) {
  const double position = level * static_cast<double>(stops.size() - 1);
  const size_t below = std::min(static_cast<size_t>(position), stops.size() - 2);
  const auto mix = [&](uint8_t Color::* channel) {
    return static_cast<uint8_t>(
        std::lround(std::lerp(stops[below].*channel, stops[below + 1].*channel, position - below)));
  };
  return {mix(&Color::red), mix(&Color::green), mix(&Color::blue)};
}

}  // namespace

std::string_view family_colormap(Family family) {
  constexpr std::array<std::string_view, all_families.size()> names{"blue", "violet", "gold", "green"};
  return names.at(static_cast<size_t>(family));
}

const std::vector<std::string>& colormap_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> found;
    for (const Stops& stops : all_stops()) found.push_back(stops.name);
    return found;
  }();
  return names;
}

Colormap find_colormap(std::string_view name) {
  std::string base = lower(name);
  const bool reversed = base.ends_with(reverse_suffix);
  if (reversed) base = reversed_name(base);
  if (base == "gray") base = "grey";
  const auto stops = std::ranges::find(all_stops(), base, &Stops::name);
  if (stops == all_stops().end()) {
    throw usage_error("there is no colormap \"{}\"; choose from {} (NAME_r reverses one)", name,
                      join(colormap_names()));
  }
  Colormap colormap{reversed ? reversed_name(base) : base, {}};
  for (int i = 0; i < Colormap::entries; ++i)
    colormap.colors[i] = between(stops->colors, i / (Colormap::entries - 1.0));
  if (reversed) std::ranges::reverse(colormap.colors);
  return colormap;
}

std::string reversed_name(std::string_view colormap) {
  if (colormap.ends_with(reverse_suffix))
    return std::string(colormap.substr(0, colormap.size() - reverse_suffix.size()));
  return std::string(colormap).append(reverse_suffix);
}

}  // namespace hubble
