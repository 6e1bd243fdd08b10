#include "hubble/portable_map.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "commands/options.hpp"
#include "commands/saved_view.hpp"
#include "hubble/own_arrays.hpp"
#include "hubble/results.hpp"
#include "io/named_unit.hpp"
#include "io/readable_units.hpp"
#include "jobs/map_header.hpp"
#include "output/bmp.hpp"
#include "output/npy.hpp"
#include "output/pdf.hpp"
#include "output/png.hpp"
#include "scene/develop.hpp"
#include "scene/starlight.hpp"
#include "session/light.hpp"
#include "session/map_unit.hpp"

namespace hubble {
namespace {

// The switches, choices and colours of the picture are all that need no particles.
bool is_style(const Option& option) {
  return option.topic == Topic::picture &&
         (option.argument == Argument::toggle || option.argument == Argument::choice ||
          option.control == Control::colormap || option.control == Control::range);
}

UnitSystem system_of(const MapNotes& notes) {
  return notes.header.comoving ? UnitSystem::comoving : UnitSystem::physical;
}

Style style_of(const MapNotes& notes) {
  Session session;
  Source none;
  for (const Command& command : parse_commands(notes.header.options, Caller::picture, "the map's options")) {
    const Option* option = options().find(command.name);
    if (option == nullptr || !is_style(*option)) continue;
    if (const Action action = options().compile(command).action; action.change) action.change(session, none);
  }
  Style& style = session.settings.style;
  if (style.range && !notes.has_range_in_magnitudes)
    style.range = Range{style.range->low * notes.factor, style.range->high * notes.factor};
  style.units = system_of(notes);
  return style;
}

// The map is put in a scene whose file has the units kpc, solar masses and km/s.
Units units_of(const MapNotes& notes) {
  return {.length_kpc = 1,
          .mass_msun = 1,
          .velocity_kms = 1,
          .cosmological = notes.header.redshift.has_value(),
          .expansion = 1 / (1 + notes.header.redshift.value_or(0)),
          .little_h = notes.little_h,
          .velocity_power = 0};
}

// A unit that Hubble chose itself gives way to one that reads well, as in the program's pictures.
Legend legend_of(const PortableMap& portable, const Units& units) {
  const auto& [map, notes] = portable;
  Legend legend{notes.particles, map.name, dimension_named(map.unit)};
  legend.is_signed = notes.is_signed;
  const std::optional<NamedUnit> unit = map.unit.empty() ? std::nullopt : find_unit(map.unit);
  if (!unit) return legend;
  const auto is_of_a_file = [](const io::UnitPower& power) {
    return std::ranges::count(std::array{"solMass", "kpc", "km", "s", "Gyr"}, power.symbol) > 0;
  };
  const double a_power = notes.header.a_power;
  const UnitSystem system = a_power != 0 ? UnitSystem::comoving : UnitSystem::physical;
  Dimension of_a_file = file_dimension(unit->kind);
  if (notes.header.comoving) {  // Its lengths are the comoving ones, and any other is a velocity times a time.
    const double others = std::exchange(of_a_file.length, a_power) - a_power;
    of_a_file.velocity += others;
    of_a_file.time += others;
  }
  if (!notes.is_converted && std::ranges::all_of(unit->powers, is_of_a_file)) {
    legend.dimension = of_a_file;
    legend.unit.factor = conversion(units, of_a_file, *unit, system).factor;
  } else if (notes.is_converted || a_power != 0) {
    NamedUnit marked = *unit;
    marked.comoving = a_power;
    legend.has_named_unit = true;
    legend.unit.label = conversion(units, legend.dimension, marked, UnitSystem::physical).label;
  }
  return legend;
}

// One for each band of starlight, or else one.
std::vector<Legend> legends_of(const PortableMap& portable) {
  const auto& [map, notes] = portable;
  const bool in_magnitudes = names_magnitudes(map.unit);
  std::vector<Legend> legends(std::max<size_t>(notes.bands.size(), 1), legend_of(portable, units_of(notes)));
  for (size_t i = 0; i < notes.bands.size(); ++i) {
    Legend& legend = legends[i];
    legend.name = name_of_light({&notes.bands[i], 1});
    legend.band = passband_named(notes.bands[i]);
    legend.in_magnitudes = in_magnitudes;
    if (in_magnitudes) {
      legend.unit = unit_of_magnitudes();
      legend.has_named_unit = true;
    } else {
      legend.band->per_square_pc = convert_values(map.unit, notes, "Lsun/ppc^2").factor;
    }
  }
  return legends;
}

std::vector<Map> maps_of(const PortableMap& portable) {
  const Map& map = portable.map;
  if (map.planes == 0) return {map};
  if (std::ssize(portable.notes.bands) != map.planes || map.planes == 1)
    throw usage_error("a picture is flat, and this map has {} planes; take one of them with plane(k)", map.planes);
  std::vector<Map> bands(map.planes, {.size = map.size, .empty_is_nan = map.empty_is_nan, .unit = map.unit});
  for (int plane = 0; plane < map.planes; ++plane) {
    const auto first = std::ssize(map.values) / map.planes * plane, last = first + std::ssize(map.values) / map.planes;
    bands[plane].values.assign(map.values.begin() + first, map.values.begin() + last);
    if (map.is_wide()) bands[plane].doubles.assign(map.doubles.begin() + first, map.doubles.begin() + last);
  }
  return bands;
}

// Notes the texts that are painted.
class TextCollector : public Painter {
 public:
  explicit TextCollector(PlacedCircles& placed) : placed_(placed) {}

  void fill(Rect, Color) override {}
  void picture(Rect, const Picture&) override {}
  void stroke(std::span<const Point>, double, Ink) override {}
  void arc(const Arc&, double, Ink) override {}
  void glyphs(Point origin, std::string_view text, const Type& type) override {
    placed_.labels.emplace_back(origin.x, origin.y, text);
    placed_.type_size = type.size;
  }

 private:
  PlacedCircles& placed_;
};

// FITS allows only a power of ten before a unit, so any other number before a length goes into the pixel's side.
FitsHeader header_of(const PortableMap& portable) {
  const auto& [map, notes] = portable;
  FitsHeader header = notes.header;
  header.quantity = map.name;
  header.unit = map.unit;
  header.stored_pixel.reset();
  header.bands = calibration_of(portable);
  const NamedUnit length = parse_unit(map.extent.unit);
  header.pixel = (map.extent.right - map.extent.left) / map.size.width * length.number;
  header.length_unit = io::spell_for_fits(length.powers);
  return header;
}

}  // namespace

PortableMap portable_map_of(const Shot& shot, const Settings& settings, const Facts& facts) {
  const Scene& scene = shot.scene;
  const Legend& legend = scene.legends.front();
  PortableMap portable{map_of(shot),
                       {fits_header(shot, facts, view_writer(options())(settings, facts)), legend.particles,
                        scene.caption, legend.is_signed}};
  // A unit of the file is spelled as a multiple of the physical one.
  portable.notes.header.comoving = facts.units.cosmological && scene.style.units == UnitSystem::comoving;
  portable.notes.little_h = facts.units.little_h;
  portable.notes.is_converted = legend.has_named_unit;
  for (const FitsBand& band : portable.notes.header.bands) portable.notes.bands.push_back(band.name);
  portable.notes.has_range_in_magnitudes = bands_in_magnitudes(scene.legends) > 0;
  for (const DiagramAxis& axis : scene.axes) {
    const bool has_lengths = conversion(scene.units, axis.dimension, scene.style.units).comoving;
    portable.notes.axes.push_back({axis.drawn, portable.notes.header.comoving && has_lengths});
  }
  for (const Circle& circle : shot.frame.decorations.overlays.circles) {
    portable.notes.circles.insert(portable.notes.circles.end(), {circle.middle.x, circle.middle.y, circle.radius});
    portable.notes.circle_labels.push_back(circle.label);
  }
  return portable;
}

// The labels are placed on a page of a fixed width, since a plot's size does not go by the map's pixels.
PlacedCircles placed_circles_of(const PortableMap& portable) {
  constexpr double page_width = 600, em = 20;
  const double scale = page_width / portable.map.size.width;
  Overlays overlays = frame_of(portable).decorations.overlays;
  PlacedCircles placed{.on_light = overlays.on_light};
  for (Circle& circle : overlays.circles) {
    placed.circles.push_back({circle.middle.x, circle.middle.y, circle.radius});
    circle = {{scale * circle.middle.x, scale * circle.middle.y}, scale * circle.radius, circle.label};
  }
  TextCollector collector(placed);
  draw_overlays(collector, overlays, {{0, 0, page_width, scale * portable.map.size.height}, {em}}, [](Painter&) {});
  for (auto& [x, y, text] : placed.labels) {
    x /= scale;
    y /= scale;
  }
  placed.type_size /= scale;
  return placed;
}

Converted convert_values(const std::string& from, const MapNotes& notes, const std::string& to) {
  if (names_magnitudes(to)) throw usage_error("only a map of starlight, as from light V, can be given in {}", to);
  if (!notes.bands.empty()) require_solar_luminosities(to);
  const Units units = units_of(notes);
  NamedUnit own = parse_unit(from);
  own.comoving = notes.header.a_power;
  const NamedUnit wanted = parse_unit(to);
  const Conversion unit = conversion(units, fixed_dimension(own, units), wanted, system_of(notes));
  return {unit.factor, unit.fits_label, comoving_power(wanted, units, system_of(notes))};
}

std::vector<FitsBand> calibration_of(const PortableMap& portable) { return calibration_of(legends_of(portable)); }

Frame frame_of(const PortableMap& portable) {
  const auto& [map, notes] = portable;
  Scene scene{.style = style_of(notes),
              .units = units_of(notes),
              .labelled_width = notes.axes.empty() ? map.extent.right - map.extent.left : 0,
              .caption = notes.caption};
  for (const MapNotes::Axis& axis : notes.axes) scene.axes.push_back({.drawn = axis.drawn});
  scene.legends = legends_of(portable);
  if ((bands_in_magnitudes(scene.legends) > 0) != notes.has_range_in_magnitudes) scene.style.range.reset();
  if (!map.extent.unit.empty()) {
    scene.length.factor = conversion(scene.units, dimensions::length, scene.style.units).factor *
                          unit_ratio(parse_unit("kpc"), parse_unit(map.extent.unit));
  }
  const View view{
      .width = scene.labelled_width / scene.length.factor, .rotation = notes.header.rotation, .size = map.size};
  if (!map.extent.unit.empty())
    scene.axes_length = readable_unit(scene.units, dimensions::length, scene.style.units, view.width / 4);
  Frame frame = frame_of_maps(scene, view, maps_of(portable));
  Overlays& overlays = frame.decorations.overlays;
  for (size_t i = 0; i < notes.circle_labels.size(); ++i) {
    const std::vector<double>& all = notes.circles;
    overlays.circles.push_back({{all.at(3 * i), all.at(3 * i + 1)}, all.at(3 * i + 2), notes.circle_labels[i]});
  }
  overlays.on_light = frame.decorations.on_light;
  return frame;
}

std::string encode(const PortableMap& portable, OutputFormat format) {
  if (is_movie(format)) throw usage_error("a map is one frame; save a movie from its view");
  check_available(format);
  if (format == OutputFormat::npy) return encode_npy(portable.map);
  if (format == OutputFormat::fits) return encode_fits(portable.map, header_of(portable));
  const Frame frame = frame_of(portable);
  const std::string& options = portable.notes.header.options;
  if (format == OutputFormat::bmp) return encode_bmp(paint(frame));
  if (format == OutputFormat::png) return encode_png(paint(frame), options);
  return encode_pdf(page_of(frame), options);
}

}  // namespace hubble
