// How the map becomes a picture.
#include <charconv>

#include "commands/rows/rows.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "image/colormap.hpp"
#include "io/lists.hpp"
#include "io/named_unit.hpp"
#include "jobs/draw.hpp"
#include "jobs/phase.hpp"
#include "scene/starlight.hpp"
#include "session/light.hpp"
#include "session/map_unit.hpp"
#include "session/resolve.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;
using arguments::text_of;

Size parse_size(const std::string& text) {
  const std::vector<std::string_view> sides = words(text, "xX, ");
  const bool square = sides.size() == 1 && sides[0] == text;
  if (sides.size() != 2 && !square) throw usage_error("'{}' should be a width and a height, such as 1920x1080", text);
  constexpr uint64_t any = uint64_t{1} << 40;
  const uint64_t width = arguments::count(sides.front(), 0, any), height = arguments::count(sides.back(), 0, any);
  if (std::min(width, height) == 0) throw usage_error("'{}' has no pixels", text);
  if (std::max(width, height) > Size::largest_side) {
    throw usage_error("{} would need {} for each copy of its map; a side may have at most {} pixels", text,
                      format_bytes(4.0 * static_cast<double>(width) * static_cast<double>(height)), Size::largest_side);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Option colormap() {
  const auto slot = HUBBLE_SETTING(style.colormap);
  return setting(
             {"colormap", "NAME", "The colours; NAME_r is the reverse", of_view}, Argument::text,
             [](const Session& s) { return s.settings.style.colormap.empty() ? "auto" : s.settings.style.colormap; },
             [=](const Command& c) {
               if (!arguments::is_word(c.argument, "reverse")) {
                 return slot.set(arguments::is_automatic(c.argument) ? "" : find_colormap(c.argument).name);
               }
               return Action{[](Session& session, Source&) {
                 session.settings.style.colormap =
                     reversed_name(session.settings.style.colormap.empty() ? session.controls.shown_colormap
                                                                           : session.settings.style.colormap);
               }};
             },
             colormap_names())
      .with(&Option::automatic, [](const Session& s) { return s.controls.shown_colormap; })
      .shown_as(Control::colormap);
}

// At a live view, a log scale gives up a range that it cannot show.
Option scale() {
  Option option = choice({"scale", "NAME", "log, linear, asinh, tipsy or equalize", of_view},
                         HUBBLE_SETTING(style.scale), scale_names());
  option.parse = [parse = option.parse](const Command& c) {
    return Action{[set = parse(c).change, is_live = is_live(c.caller)](Session& session, Source& source) {
      set(session, source);
      Style& style = session.settings.style;
      if (is_live && style.scale == Scale::log && style.range && style.range->low <= 0) style.range.reset();
    }};
  };
  option.automatic = [](const Session& s) { return std::string(name_of(s.controls.shown_scale)); };
  return std::move(option).shown_as(Control::one_of);
}

// Which of a picture's two ranges is meant.
enum class RangeOf { colors, shade };

std::optional<Range>& range_in(Style& style, RangeOf which) {
  return which == RangeOf::shade ? style.shade_range : style.range;
}

size_t layer_with(RangeOf which, const Scene& scene) {
  if (which == RangeOf::colors) return 0;
  const auto shade = std::ranges::find(scene.legends, true, &Legend::shades);
  if (shade == scene.legends.end()) throw usage_error("the picture is not shaded yet; give a quantity and shade first");
  return shade - scene.legends.begin();
}

// In the viewers the range is the picture's, also beside a phase diagram.
Action hold_range(RangeOf which, Caller caller) {
  return quietly([=](Settings& settings, const Master& master) {
    settle(master, settings);
    const auto [scene, frame] = shoot(master, is_live(caller) ? picture_of(settings) : settings);
    range_in(settings.style, which) = frame.layers[layer_with(which, scene)].range();
  });
}

// One end of a range, such as "1e20cm^-2".
struct End {
  double number = 0;
  std::optional<NamedUnit> unit;
  bool is_magnitude = false;

  bool has_unit() const { return unit || is_magnitude; }
};

End parse_end(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  double number = 0;
  const char* begin = std::to_address(digits.begin());
  const auto [stop, error] = std::from_chars(begin, begin + digits.size(), number);
  const std::string_view unit = trim(digits.substr(stop - begin));
  if (parse_number(text) || error != std::errc() || !std::isfinite(number) || unit.find_first_of(".0123456789") == 0)
    return {arguments::number(text)};
  if (unit == "mag" || names_magnitudes(unit)) return {number, {}, true};
  return {number, parse_unit(unit)};
}

// The legends of the maps to which a range applies do not depend on the view, or on a diagram's axes.
Scene scene_for_range(Settings settings, const Facts& facts, Caller caller) {
  settings.style.range.reset();
  settings.camera.center = settings.camera.center.value_or(Vec3{0});
  settings.camera.width = settings.camera.width.value_or(1);
  if (has_phase(settings) && !is_live(caller)) settings.phase.axes = choose_axes(settings, facts, {});
  return resolve(settings, facts);
}

// An end without a unit takes that of the other. Both become numbers in the map's unit at once, as a typed width does.
Action range_with_units(RangeOf which, const std::array<End, 2>& ends, Caller caller) {
  return {[=](Session& session, Source& source) {
    Style& style = session.settings.style;
    const Facts facts = source.facts(session.settings);
    const Scene scene = scene_for_range(session.settings, facts, caller);
    const size_t bands = bands_in_magnitudes(scene.legends);
    const Legend& legend = scene.legends[layer_with(which, scene) + bands / 2];  // The green one of three.
    const auto shown = [&](const End& end, const End& other) {
      const End& named = end.has_unit() ? end : other;
      if (!legend.band && named.is_magnitude) throw usage_error("only starlight has magnitudes; give light first");
      const MagnitudeScale scale = legend.band ? scale_of(*legend.band, legend.band->per_square_pc) : MagnitudeScale{};
      if (!named.unit) return bands > 0 ? end.number : scale.light(end.number);
      const double factor = conversion(facts.units, legend.dimension, *named.unit, style.units).factor;
      const double value = end.number * (legend.unit.factor / factor);
      if (bands > 0 && value <= 0)
        throw usage_error("this picture's range is in magnitudes, so both ends must be above 0");
      return bands > 0 ? scale.magnitude(value) : value;
    };
    Range range{shown(ends[0], ends[1]), shown(ends[1], ends[0])};
    if (bands > 0 || ends[0].is_magnitude || ends[1].is_magnitude)
      range = {std::min(range.low, range.high), std::max(range.low, range.high)};
    check_range(which == RangeOf::shade ? Scale::log : Scale::linear, range);
    range_in(style, which) = range;
  }};
}

Option range(Row row, RangeOf which) {
  const auto slot = which == RangeOf::shade ? HUBBLE_SETTING(style.shade_range) : HUBBLE_SETTING(style.range);
  return setting(
      row, Argument::text,
      [=](const Session& s) {
        const std::optional<Range>& range = slot.read(s);
        return range ? text_of(range->low) + "," + text_of(range->high) : "auto";
      },
      [=](const Command& c) {
        if (arguments::is_automatic(c.argument)) return slot.set(std::nullopt);
        if (arguments::is_word(c.argument, "hold")) return hold_range(which, c.caller);
        if (const std::vector<std::string_view> typed = arguments::pieces(c.argument); typed.size() == 2) {
          const std::array ends{parse_end(typed[0]), parse_end(typed[1])};
          if (ends[0].has_unit() || ends[1].has_unit()) return range_with_units(which, ends, c.caller);
        }
        const std::vector<double> ends = arguments::numbers(c.argument, 2);
        if (which == RangeOf::shade && ends[0] <= 0)
          throw usage_error("'{}' should be two columns above 0, not their logarithms", c.argument);
        check_range(Scale::linear, {ends[0], ends[1]});
        return slot.set(Range{ends[0], ends[1]});
      });
}

Option sphere_list() {
  return setting(
      {"spheres", "FILE", "Lit spheres over the map, from lines of x y z radius", reads, "none"}, Argument::text,
      [](const Session& s) { return s.settings.style.spheres ? s.settings.style.spheres_file : "none"; },
      [](const Command& c) {
        if (arguments::is_off(c.argument)) return HUBBLE_SETTING(style.spheres).set(nullptr);
        return Action{[path = c.argument](Session& session, Source& source) {
          const Facts facts = source.facts(session.settings);
          const bool has_box = facts.period.x > 0 && facts.period.y > 0 && facts.period.z > 0;
          const Vec3 middle = facts.info().box_center;
          const Box box = has_box ? Box{middle - 0.5 * facts.period, middle + 0.5 * facts.period} : facts.bounds;
          session.settings.style.spheres =
              std::make_shared<const std::vector<Sphere>>(read_sphere_list(path, facts.units, box, has_box));
          session.settings.style.spheres_file = path;
        }};
      });
}

}  // namespace

std::vector<Option> picture() {
  return {
      setting(
          {"size", "WxH", "Pixels", of_view}, Argument::text,
          [](const Session& s) { return fmt::format("{}x{}", s.settings.size.width, s.settings.size.height); },
          [](const Command& c) { return HUBBLE_SETTING(size).set(parse_size(c.argument)); })
          .with(&Option::most_from_afar, 4096),
      colormap(),
      scale(),
      range({"range", "LOW,HIGH", "The values at the ends of the colour bar; hold keeps the present ones", of_view,
             "auto"},
            RangeOf::colors)
          .shown_as(Control::range),
      toggle({"shade", "", "Darkens a mean by its column: the hue shows the quantity, and the brightness the density",
              of_view},
             HUBBLE_SETTING(style.shade))
          .with(&Option::shortcuts, {{"shade", "on"}}),
      range({"shade-range", "LOW,HIGH", "The columns at which a shaded picture is black, and at its brightest", of_view,
             "auto"},
            RangeOf::shade),
      toggle({"sobel", "", "Shows edges", of_view}, HUBBLE_SETTING(style.sobel)),
      toggle({"colorbar", "", "The colour bar", of_view}, HUBBLE_SETTING(style.colorbar)),
      toggle({"scalebar", "", "The scale bar", of_view}, HUBBLE_SETTING(style.scalebar)),
      toggle({"caption", "", "The time or the redshift", of_view}, HUBBLE_SETTING(style.caption)),
      toggle({"triad", "", "Draws arrows along the file's x, y and z", of_view}, HUBBLE_SETTING(style.triad)),
      toggle({"outline", "", "The edges of the periodic box, or of the particles' bounds", of_view},
             HUBBLE_SETTING(style.outline)),
      toggle({"bare", "", "The map's pixels alone, with nothing drawn on them", of_view}, HUBBLE_SETTING(style.bare)),
      choice({"background", "NAME", "black or white: behind empty pixels of a quantity, and around panels", of_view},
             HUBBLE_SETTING(style.background), {"auto", "black", "white"}),
      sphere_list(),
  };
}

}  // namespace hubble::rows
