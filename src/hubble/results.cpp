#include "hubble/results.hpp"

namespace hubble {

std::string unit_name(const Units& units, const Dimension& dimension, UnitSystem system) {
  if (system != UnitSystem::file) return conversion(units, dimension, system).fits_label;
  if (!can_convert(units, dimension, UnitSystem::physical)) return {};
  const Conversion physical = conversion(units, dimension, UnitSystem::physical);
  const std::string number = fmt::format("{:.10g}", physical.factor);
  if (number == "1" || !dimension.is_known()) return physical.fits_label;
  return physical.fits_label.empty() ? number : number + " " + physical.fits_label;
}

Map map_of(const Shot& shot) {
  const Scene& scene = shot.scene;
  const View& view = shot.frame.view;
  const double right = view.width / 2 * scene.length.factor, top = view.height() / 2 * scene.length.factor;
  Map map = *shot.frame.layers.front().map;
  const Legend& legend = scene.legends.front();
  map.unit =
      legend.has_named_unit ? legend.unit.fits_label : unit_name(scene.units, legend.dimension, scene.style.units);
  map.extent = {-right, right, -top, top, unit_name(scene.units, dimensions::length, scene.style.units)};
  if (const std::optional<CubeAxis>& cube = scene.cube)
    map.bins = {cube->name, cube->low, cube->high, unit_name(scene.units, cube->dimension, scene.style.units)};
  for (const DiagramAxis& axis : scene.axes)
    map.axes.emplace_back(axis.values).unit = unit_name(scene.units, axis.dimension, scene.style.units);
  if (!map.axes.empty()) map.extent = {map.axes[0].low, map.axes[0].high, map.axes[1].low, map.axes[1].high};
  return map;
}

Measurements measurements_of(std::vector<Measured> measured, const Gauge& gauge) {
  Measurements result;
  for (Measured& one : measured) {
    const UnitSystem system = one.kind == Measured::Kind::amount ? gauge.system : UnitSystem::file;
    result.all.push_back({std::move(one.name), std::move(one.values), unit_name(gauge.units, one.dimension, system)});
  }
  return result;
}

}  // namespace hubble
