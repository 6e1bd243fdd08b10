#include "scene/wording.hpp"

#include "core/local_context.hpp"
#include "io/readable_units.hpp"
#include "io/unit_spelling.hpp"
#include "scene/scene.hpp"

namespace hubble {

Conversion Wording::unit_for(double typical) const {
  if (named_unit) return {1, *named_unit};
  Conversion unit = readable_unit(units, dimension, system, typical / shown_factor, extent);
  unit.factor /= shown_factor;
  return unit;
}

std::string Wording::text_of(double value) const {
  if (named_unit) return io::spell_number(value) + (named_unit->empty() ? "" : " " + *named_unit);
  const Hush hush;  // A front end's thread asks for this, and any guess was warned of when the map was drawn.
  return readable_value(units, dimension, system, value / shown_factor, extent);
}

std::string Wording::suffix_of(double value) const {
  if (named_unit) return {};
  return readable_suffix(units, dimension, system, value / shown_factor, extent);
}

Wording wording_of(const Legend& legend, const Scene& scene) {
  return {scene.units,
          legend.dimension,
          legend.dimension == Dimension{} ? UnitSystem::file : scene.style.units,
          legend.unit.factor,
          scene.labelled_width / scene.length.factor,
          legend.has_named_unit ? std::optional(legend.unit.label) : std::nullopt};
}

}  // namespace hubble
