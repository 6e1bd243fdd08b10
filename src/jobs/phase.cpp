#include "jobs/phase.hpp"

#include <string>
#include <vector>

#include "analysis/extremes.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "jobs/analyse.hpp"
#include "session/shown.hpp"
#include "session/stacks.hpp"
#include "session/sums.hpp"
#include "session/typed.hpp"

namespace hubble {

void survey_phase(const Master& master, const Settings& settings, PhaseSpread& spread) {
  const PhaseChoice& phase = settings.phase;
  if (settings.keeps_planes) throw usage_error("a phase diagram is flat; give no-phase, or no-cube and no-grid");
  if (planes_of(settings) > 0 || !settings.panels.text.empty())
    warn("cube, grid and panels have no effect on a phase diagram; give no-phase to save those");
  if (!settings.plugins.empty()) warn("plugins have no effect on a phase diagram");
  if (has_light(settings) || has_absorber(settings))
    warn("a phase diagram is not lit or dimmed by light, dust and absorb; for one of light, try sum L_V");
  if (!has_open_axes(phase)) return;
  const auto layer_of = [&](const Facts& facts) {
    const auto served = [&](const std::string& typed) { return resolve_quantity(typed, settings, facts).served; };
    return Layer{.selection = selection_of(settings, facts),
                 .mode = Mode::los,
                 .quantity = served(settings.quantity),
                 .weight = served(settings.weight),
                 .amount = amount_of(settings, facts).served,
                 .places = {served(phase.quantities[0]), served(phase.quantities[1])}};
  };
  const Facts facts = master.load(settings, {layer_of(master.source.facts(settings))});  // It may change the period.
  const Layer layer = layer_of(facts);
  const auto floor_of = [&](size_t axis) { return phase.scales.at(axis) == Scale::log ? 0 : -infinity; };
  const std::vector<double> floors{floor_of(0), floor_of(1)};
  const std::vector<ValueBounds> found =
      analyse<find_extremes>(master, settings, layer.selection, quantities_of(layer), floors);
  for (size_t i = 0; i < spread.size(); ++i) {
    const Dimension dimension = resolve_quantity(phase.quantities.at(i), settings, facts).dimension;
    const double factor = shown_unit(dimension, settings, facts).factor;
    spread.at(i).include({found[i].least * factor, found[i].most * factor});
  }
}

void turn_to_diagram(const Master& master, Settings& settings) {
  if (!has_phase(settings) || settings.phase.axes) return;
  PhaseSpread spread;
  survey_phase(master, settings, spread);
  settings.phase.axes = choose_axes(settings, master.source.facts(settings), spread);
}

Settings picture_of(Settings settings) {
  settings.phase = {};
  return settings;
}

}  // namespace hubble
