#include "hubble/results.hpp"

#include "io/named_unit.hpp"
#include "jobs/map_header.hpp"

namespace hubble {

Map map_of(const Shot& shot) {
  const Scene& scene = shot.scene;
  const View& view = shot.frame.view;
  const double right = view.width / 2 * scene.length.factor, top = view.height() / 2 * scene.length.factor;
  Map map = *values_of(shot);
  map.unit = unit_of_map(scene);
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
