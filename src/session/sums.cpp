#include "session/sums.hpp"

#include <algorithm>

#include "core/log.hpp"
#include "dataset/starlight.hpp"
#include "io/atlas/layout.hpp"
#include "session/light.hpp"
#include "session/shade.hpp"
#include "session/shown.hpp"
#include "session/typed.hpp"

namespace hubble {

ResolvedQuantity amount_of(const Settings& settings, const Facts& facts) {
  if (has_light(settings)) return luminosity_of(settings.light.bands.front(), settings, facts);
  if (!settings.sum.empty() && io::atlas::is_overview(facts.info()))
    warn(
        "an overview has far fewer particles than its source, so a sum over them is far too low unless it goes with "
        "the mass, as mass*metals does; take counts, and sums such as SFR, from the whole atlas");
  if (settings.integrand.empty()) return resolve_quantity(settings.sum, settings, facts);
  return resolve_quantity(fmt::format("({})*mass/density", settings.integrand), settings, facts);
}

std::string name_of_sum(const Settings& settings, const Facts& facts, bool is_column) {
  if (!settings.integrand.empty()) {
    const std::string integrand = resolve_quantity(settings.integrand, settings, facts).spoken;
    return is_column ? "integrated " + integrand : integrand;
  }
  const ResolvedQuantity amount = amount_of(settings, facts);
  if (settings.sum == dust_area_name && is_column && amount.dimension == dimensions::area) return "optical depth in V";
  if (settings.sum == "1") return is_column ? "number per area" : "number density";
  return (is_column ? "surface density of " : "density of ") + amount.spoken;
}

std::string name_of_total(const Settings& settings, const Facts& facts) {
  if (!settings.integrand.empty())
    return "volume integral of " + resolve_quantity(settings.integrand, settings, facts).spoken;
  return settings.sum.empty() ? "mass" : settings.sum == "1" ? "number" : amount_of(settings, facts).spoken;
}

void warn_of_idle_options(const Settings& settings, Mode mode) {
  warn_of_idle_light(settings);
  // A phase diagram sums in any mode, and the viewers' picture beside it may use the rest.
  if (!settings.phase.quantities.front().empty()) return warn_of_idle_shade(settings, Mode::los);
  warn_of_idle_shade(settings, mode);
  const ModeInfo& info = info_of(mode);
  const bool is_grid = settings.grid.cells > 0;
  const auto needs_sums = [&](bool is_set, std::string_view name) {
    if (is_set && !info.is_weighted && !is_grid) warn("{} has no effect in mode {}; try mode project", name, info.name);
  };
  needs_sums(!settings.sum.empty(), "sum");
  needs_sums(!settings.integrand.empty(), "integrate");
  needs_sums(settings.statistic != Statistic::mean, "statistic");
  const auto has_quantity = [](const PanelPlan::Subject& subject) { return !subject.quantity.value_or("").empty(); };
  if (settings.statistic != Statistic::mean && settings.quantity.empty() && settings.plugins.empty() &&
      std::ranges::none_of(settings.panels.subjects, has_quantity))
    warn("statistic has no effect without a quantity, such as vlos");
  const bool has_kernels = info.is_smooth || (is_grid && settings.grid.assignment == LineShape::sph);
  if ((settings.least_h > 0 || settings.most_h < infinity) && !has_kernels)
    warn("min-h and max-h have no effect in mode {}; try mode project", info.name);
  if (settings.cube.quantity.empty() && (!settings.line_width.empty() || settings.channel))
    warn("{} has no effect without a cube", settings.channel ? "channel" : "line-width");
}

}  // namespace hubble
