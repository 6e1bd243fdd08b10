#include "session/light.hpp"

#include <algorithm>

#include "core/log.hpp"
#include "core/text.hpp"
#include "dataset/population.hpp"
#include "dataset/quantities.hpp"
#include "dataset/starlight.hpp"
#include "io/atlas/layout.hpp"
#include "io/named_unit.hpp"
#include "session/map_unit.hpp"
#include "session/shown.hpp"
#include "session/typed.hpp"

namespace hubble {
namespace {

void refuse_beside(std::string_view option, bool is_set, std::string_view other, std::string_view remedy) {
  if (is_set) throw usage_error("{} does not go with {}; {}", option, other, remedy);
}

bool sets_value(const Settings& settings) {
  return !settings.plugins.empty() && plugins_of({.plugins = settings.plugins}).sets_value();
}

ResolvedQuantity cross_section_of(const std::string& text, const Settings& settings, const Facts& facts) {
  Vocabulary vocabulary = vocabulary_of(settings, facts);
  ResolvedQuantity typed = vocabulary.quantity(text);
  const std::optional<UnitKind> kind =
      typed.constant && typed.dimension.is_number ? std::nullopt : kind_of(typed.dimension);
  if (!kind || kind == kind_of(dimensions::area)) return vocabulary.quantity_in(text, dimensions::area);
  // Without the file's units there is no way to type an opacity but as a bare factor.
  if (typed.dimension == dimensions::mass &&
      !can_convert(facts.units, dimensions::surface_density, UnitSystem::physical)) {
    warn("absorb: '{}' is a mass, so it is taken to absorb by one of the file's lengths squared for each of its masses",
         text);
    return typed;
  }
  throw usage_error("absorb needs each particle's cross-section, an area such as mass*5cm^2/g or 3*h^2, but '{}' is {}",
                    text, describe(*kind));
}

// An early output of a series may have none of a family yet.
bool lacks_for_good(const Selection& families, const Facts& facts) {
  return facts.timeline.size() == 1 && count_in(facts.info(), families) == 0;
}

void check_absorber(const Settings& settings, const Facts& facts) {
  const std::string_view option = has_dust(settings) ? "dust" : "absorb";
  refuse_beside(option, has_dust(settings) && !settings.absorber.text.empty(), "absorb",
                "use no-absorb, or give the dust another cross-section with define dust_area=EXPR");
  const Mode mode = mode_of(settings, facts.info());
  refuse_beside(option, mode != Mode::project, fmt::format("mode {}", info_of(mode).name),
                fmt::format("give mode project, or no-{}", option));
  refuse_beside(option, !settings.cube.quantity.empty(), "cube", fmt::format("use no-cube, or no-{}", option));
  refuse_beside(option, settings.grid.cells > 0, "grid", fmt::format("use no-grid, or no-{}", option));
  refuse_beside(option, sets_value(settings), "a plugin that sets the value",
                fmt::format("use no-plugin, or no-{}", option));

  const Layer layer = absorbing_layer(settings, facts);
  const std::string families = families_text(layer.selection);
  if (lacks_for_good(layer.selection, facts))
    throw usage_error("{0}: {1} has no {2} particles to absorb; use no-{0}", option, facts.info().path, families);
  const std::vector<const Part*> parts = parts_in(facts.info(), layer.selection);
  if (parts.empty() || any_serves(parts, layer.amount)) return;
  throw usage_error("{}: the particles ({}) have no {}; {}", option, families, lacking_in(parts, layer.amount),
                    has_dust(settings) ? "define dust_area from what they have"
                                       : "name a family that has, as in gas:" + settings.absorber.cross_section);
}

void check_stars(const Settings& settings, const Facts& facts) {
  const SnapshotInfo& info = facts.info();
  const Selection shown = families_on_show(settings);
  if (shown.families == FamilySet{Family::star} && lacks_for_good(shown, facts)) {
    throw usage_error("light: {} has no stars; if its dark particles are stars, as in a text table, give family dark",
                      info.path);
  }
  const std::vector<const Part*> parts = parts_in(info, shown);
  for (const std::string& band : settings.light.bands) {
    const std::string light = luminosity_of(band, settings, facts).served;
    if (!parts.empty() && !any_serves(parts, light)) {
      throw usage_error("light: the particles on show ({}) have no {}; give family star, or no-light",
                        families_text(shown), lacking_in(parts, light));
    }
    for (const Part* part : parts) {
      if (part->family != Family::star || serves(*part, light)) continue;
      warn("the stars of type {} have no {}, so their light is missing", part->type,
           lacking_in(std::array{part}, light));
    }
  }
  if (io::atlas::is_overview(info))
    warn(
        "an overview has far fewer stars than its source, so its light may be far too low; take it from the whole "
        "atlas");
}

void check_bands(const Settings& settings, const Facts& facts) {
  const std::string instead = "use no-light, and sum " + luminosity_name(settings.light.bands.front());
  const ModeInfo& mode = info_of(mode_of(settings, facts.info()));
  refuse_beside("light", !mode.is_column, fmt::format("mode {}", mode.name), "give mode project or los, or no-light");
  refuse_beside("light", !settings.sum.empty(), "sum", "use no-sum, or no-light");
  refuse_beside("light", !settings.integrand.empty(), "integrate", "use no-integrate, or no-light");
  refuse_beside("light", settings.grid.cells > 0, "grid", instead);
  refuse_beside("light", !settings.weight.empty() && settings.quantity.empty(), "weight", "use no-weight, or no-light");
  refuse_beside("light", sets_value(settings), "a plugin that sets the value", instead);
  if (settings.light.bands.size() > 1) {
    refuse_beside("light in three bands", !settings.quantity.empty(), "quantity",
                  "use no-quantity or no-light, or one band for a mean that is weighted by its light");
    refuse_beside("light in three bands", !settings.cube.quantity.empty(), "cube", "use no-cube, or one band");
  }
  check_stars(settings, facts);
  if (!can_convert(facts.units, dimensions::length, UnitSystem::physical))
    throw usage_error("light needs the unit of length, which {} does not give; give --length-unit", facts.info().path);
}

Legend legend_of_band(const std::string& band, const Layer& layer, const Settings& settings, const Facts& facts) {
  const Dimension dimension = dimensions::luminosity / dimensions::area;
  const Conversion per_square_pc = conversion(facts.units, dimension, parse_unit("Lsun/pc^2"), UnitSystem::physical);
  Legend legend{.particles = families_text(layer.selection, " + "),
                .name = name_of_light({&band, 1}),
                .dimension = dimension,
                .unit = conversion(facts.units, dimension, settings.style.units),
                .band = passband_named(band),
                .has_named_unit = !settings.style.map_unit.empty(),
                .is_absent = count_in(facts.info(), layer.selection) == 0};
  if (names_magnitudes(settings.style.map_unit)) {
    legend.in_magnitudes = true;
    legend.unit = unit_of_magnitudes(per_square_pc.factor);
  } else if (legend.has_named_unit) {
    require_solar_luminosities(settings.style.map_unit);
    legend.unit = named_unit(legend, settings, facts);
  }
  legend.band->per_square_pc = per_square_pc.factor / legend.unit.factor;
  return legend;
}

}  // namespace

// A file's own luminosities, or defined ones, are taken to be in the Sun's unless they say otherwise.
ResolvedQuantity luminosity_of(std::string_view band, const Settings& settings, const Facts& facts) {
  Vocabulary vocabulary = vocabulary_of(settings, facts);
  const std::string name = luminosity_name(band);
  ResolvedQuantity light = vocabulary.quantity(name);
  const UnitKind kind = kind_of(light.dimension).value_or(UnitKind{});
  if (kind == UnitKind{} || light.dimension == dimensions::luminosity) {
    light.dimension = dimensions::luminosity;
    return light;
  }
  if (kind != kind_of(dimensions::luminosity) || light.dimension.fixed_unit.find("solLum") == std::string::npos)
    throw usage_error("light: {} should be in the Sun's luminosities, Lsun, but is {}", name, describe(kind));
  return vocabulary.quantity_in(name, dimensions::luminosity);
}

// Stars of middle age are white, so that a bulge is yellow and young arms are blue.
Passband passband_named(std::string_view name) {
  const auto light_in = [](const StellarBand& band) { return Population::built_in().light(band, 2.8e9, 0.0152); };
  static const std::array whites = [&] {
    std::array<double, all_bands.size()> ratios{};
    std::ranges::transform(all_bands, ratios.begin(),
                           [&](const StellarBand& band) { return light_in(band) / light_in(band_named("V")); });
    return ratios;
  }();
  const StellarBand& band = band_named(name);
  return {.name = std::string(name),
          .solar_magnitude = band.solar_magnitude,
          .wavelength = band.wavelength,
          .zero_flux = band.zero_flux,
          .white = whites.at(&band - all_bands.data())};
}

Layer absorbing_layer(const Settings& settings, const Facts& facts) {
  Layer layer{.mode = Mode::project, .least_h = settings.least_h, .most_h = settings.most_h, .absorbs = true};
  if (has_dust(settings)) {
    layer.amount = cross_section_of(dust_area_name, settings, facts).served;
    layer.selection = {.families = {Family::gas}, .cuts = {{layer.amount, Comparison::greater, 0}}};
    return layer;
  }
  const AbsorberChoice& choice = settings.absorber;
  layer.amount = cross_section_of(choice.cross_section, settings, facts).served;
  layer.selection = choice.families ? *choice.families : selection_of(settings, facts);
  return layer;
}

std::string name_of_light(std::span<const std::string> bands) { return join(bands) + " surface brightness"; }

void check_light(const Settings& settings, const Facts& facts) {
  if (has_light(settings)) check_bands(settings, facts);
  if (has_absorber(settings)) check_absorber(settings, facts);
}

void add_bands(Scene& scene, const Layer& shown, const Settings& settings, const Facts& facts) {
  for (const std::string& band : settings.light.bands) {
    Layer& layer = scene.interaction.layers.emplace_back(shown);
    layer.amount = luminosity_of(band, settings, facts).served;
    scene.legends.push_back(legend_of_band(band, layer, settings, facts));
  }
}

// The factor of `dust` goes into the opacities, so that changing it computes no column and builds no level anew.
void add_absorber(Scene& scene, const Settings& settings, const Facts& facts) {
  if (!has_absorber(settings)) return;
  Layer absorber = absorbing_layer(settings, facts);
  if (count_in(facts.info(), absorber.selection) == 0) return;
  Interaction& interaction = scene.interaction;
  const auto dim = [&](size_t layer, const Legend& legend) {
    double& opacity = interaction.layers[layer].opacity = 1;
    if (has_dust(settings))
      opacity =
          settings.light.dust * extinction_in(band_named(legend.band ? legend.band->name : settings.light.bands[0]));
  };
  for (size_t i = 0; i < scene.legends.size(); ++i) {
    Legend& legend = scene.legends[i];
    if (legend.is_highlight) continue;
    dim(i, legend);
    // Light is expected to be dimmed, but a column of mass could be taken for the whole one.
    if (!legend.band && interaction.layers[i].quantity.empty()) legend.name = "visible " + legend.name;
  }
  if (has_light(settings) && scene.contours && scene.contours->legend.band)
    dim(scene.contours->first, scene.contours->legend);
  interaction.layers.push_back(std::move(absorber));
  interaction.depth_planes = settings.depth_planes;
  // The particles are read again for each few planes that fit, which is slow if they come from an atlas.
  constexpr uint64_t least_for_planes = 256 << 20;
  if (settings.memory > 0) interaction.memory_of_planes = std::max(settings.memory / 2, least_for_planes);
}

bool hides_families(const Settings& settings) {
  if (!has_light(settings)) return false;
  Settings unlit = settings;
  unlit.light = {};
  return families_on_show(unlit) != families_on_show(settings);
}

void warn_of_idle_light(const Settings& settings) {
  if (settings.light.dust > 0 && settings.light.bands.empty()) {
    warn("dust has no effect without light; try light I,V,B");
  } else if (hides_families(settings) && (!settings.layers.empty() || settings.selection != Selection{})) {
    note_once("light shows the stars alone; to see other families with them, try contour gas, or panels");
  }
}

void switch_off_light(Settings& settings) {
  if (settings.light.bands.empty()) return;
  const bool was_mean =
      !settings.quantity.empty() && settings.light.bands.size() == 1 && !names_magnitudes(settings.style.map_unit);
  settings.light.bands.clear();
  settings.light.dust = 0;
  if (was_mean) return;
  settings.style.map_unit.clear();
  settings.style.range.reset();
}

}  // namespace hubble
