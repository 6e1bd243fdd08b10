#include "jobs/map_header.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "io/atlas/layout.hpp"
#include "io/named_unit.hpp"
#include "scene/starlight.hpp"
#include "session/light.hpp"

namespace hubble {
namespace {

// Velocities are in km/s whatever the units shown, since a spectral axis can have no multiple of a unit.
Bins bins_of(const CubeAxis& axis, const Units& units, UnitSystem system) {
  const bool is_spectral = kind_of(axis.dimension) == UnitKind{.length = 1, .time = -1} &&
                           can_convert(units, axis.dimension, UnitSystem::physical);
  if (!is_spectral) return {axis.name, axis.low, axis.high, unit_name(units, axis.dimension, system)};
  const double factor =
      conversion(units, axis.dimension, parse_unit("km/s"), UnitSystem::physical).factor / axis.unit.factor;
  return {axis.name, axis.low * factor, axis.high * factor, FitsHeader::spectral_unit};
}

double a_power_of_map(const Scene& scene) {
  const Legend& legend = scene.legends[0];
  if (legend.in_magnitudes) return 0;
  if (legend.has_named_unit) return comoving_power(parse_unit(scene.style.map_unit), scene.units, scene.style.units);
  return scene.units.cosmological && scene.style.units == UnitSystem::comoving ? legend.dimension.length : 0;
}

// Gives the file's lengths a unit, where they have a known one.
void name_stored_lengths(FitsHeader& header, const Units& units) {
  constexpr double rounding = 1e-6;  // Codes give the parsec to seven digits.
  const double kpc = physical_factor(units, dimensions::length);
  if (kpc == 0) return;
  header.length_unit = "kpc";
  if (std::abs(kpc - 1) < rounding) {
    header.comoving = false;
    return;
  }
  if (header.bins.unit == FitsHeader::spectral_unit) {
    header.comoving = false;  // Its main axes are on the sky.
  } else {
    header.stored_pixel = header.pixel;
  }
  header.pixel *= kpc;
}

std::vector<std::string> bands_of(const Scene& scene) {
  std::vector<std::string> bands;
  for (const Legend& legend : scene.legends) {
    if (legend.band) bands.push_back(legend.band->name);
  }
  return bands;
}

std::string name_of_map(const Scene& scene) {
  return scene.legends[0].band ? name_of_light(bands_of(scene)) : scene.legends[0].name;
}

// An overview has only merged particles.
double detail_of(const Scene& scene, const Facts& facts) {
  const uint64_t asked = scene.interaction.detail.count;
  return static_cast<double>(asked == 0 && io::atlas::is_overview(facts.info()) ? facts.info().count() : asked);
}

}  // namespace

std::string unit_of_map(const Scene& scene) {
  const Legend& legend = scene.legends[0];
  return legend.has_named_unit ? legend.unit.fits_label : unit_name(scene.units, legend.dimension, scene.style.units);
}

std::shared_ptr<const Map> values_of(const Shot& shot) {
  const std::vector<FrameLayer>& layers = shot.frame.layers;
  const size_t count = bands_of(shot.scene).size();
  if (count < 2) return layers[0].map;
  const Map& first = *layers[0].map;
  Map all{.size = first.size,
          .empty_is_nan = first.empty_is_nan,
          .name = name_of_map(shot.scene),
          .unit = first.unit,
          .planes = static_cast<int>(count)};
  const std::span bands = std::span(layers).first(count);
  const bool is_wide = std::ranges::any_of(bands, [](const FrameLayer& layer) { return layer.map->is_wide(); });
  for (const FrameLayer& layer : bands) {
    const Map& map = *layer.map;
    all.values.insert(all.values.end(), map.values.begin(), map.values.end());
    if (map.is_wide()) {
      all.doubles.insert(all.doubles.end(), map.doubles.begin(), map.doubles.end());
    } else if (is_wide) {
      all.doubles.insert(all.doubles.end(), map.values.begin(), map.values.end());
    }
  }
  return std::make_shared<const Map>(std::move(all));
}

std::vector<FitsBand> calibration_of(std::span<const Legend> legends) {
  std::vector<FitsBand> bands;
  for (const Legend& legend : legends) {
    if (!legend.band) continue;
    const Passband& band = *legend.band;
    bands.push_back({band.name, band.wavelength, band.solar_magnitude, band.zero_flux});
    if (!legend.in_magnitudes) bands.back().zero_point = scale_of(band, band.per_square_pc).zero_point;
  }
  return bands;
}

FitsHeader fits_header(const Shot& shot, const Facts& facts, std::string view_text) {
  const Scene& scene = shot.scene;
  const View& view = scene.interaction.view;
  std::vector<MapAxis> axes;
  for (const DiagramAxis& axis : scene.axes)
    axes.emplace_back(axis.values).unit = unit_name(scene.units, axis.dimension, scene.style.units);
  FitsHeader header{.source = facts.title,
                    .mode = std::string(info_of(scene.interaction.layers[0].mode).name),
                    .quantity = name_of_map(scene),
                    .unit = unit_of_map(scene),
                    .a_power = a_power_of_map(scene),
                    .pixel = view.pixel() * scene.length.factor,
                    .length_unit = scene.length.fits_label,
                    .comoving = scene.length.comoving,
                    .center = view.center,
                    .rotation = view.rotation,
                    .time = facts.time,
                    .redshift = facts.units.cosmological ? std::optional(facts.units.redshift()) : std::nullopt,
                    .options = std::move(view_text),
                    .bins = scene.cube ? bins_of(*scene.cube, scene.units, scene.style.units) : Bins{},
                    .axes = std::move(axes),
                    .bands = calibration_of(scene.legends),
                    .detail = detail_of(scene, facts),
                    .error = io::atlas::is_overview(facts.info()) ? std::nullopt : shot.frame.likeness.error};
  if (scene.style.units == UnitSystem::file) name_stored_lengths(header, scene.units);
  return header;
}

}  // namespace hubble
