#include "session/preview.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"
#include "plugin/catalog.hpp"
#include "plugin/spec.hpp"
#include "scene/develop.hpp"
#include "session/framing.hpp"
#include "session/halo_view.hpp"
#include "session/light.hpp"
#include "session/resolve.hpp"
#include "session/shown.hpp"

namespace hubble {
namespace {

bool absorber_needs_search(const Settings& settings, const Facts& facts, const Shard& sample) {
  if (!has_absorber(settings)) return false;
  const Layer absorber = absorbing_layer(settings, facts);
  return settings.mode == Mode::los || sample.needs_search(absorber.selection, "h") ||
         sample.needs_search(absorber.selection, absorber.amount) || reads_found_halos(absorber.amount, facts);
}

void avoid_search(Settings& settings, const Facts& facts, const Shard& sample) {
  const Mode mode = mode_of(settings, facts.info());
  const Selection shown = families_on_show(settings);
  const auto searched = [&](const std::string& name) {
    return sample.needs_search(shown, name) || reads_found_halos(name, facts);
  };
  const Settings before = settings;
  for (std::string* name : typed_quantities(settings)) {
    if (searched(resolve_quantity(*name, settings, facts).served)) name->clear();
  }
  std::erase_if(settings.cuts, [&](const std::string& typed) {
    return std::ranges::any_of(cuts_of(typed, settings, facts), searched, &Cut::quantity);
  });
  if (searched("density")) {
    settings.mask.reset();
    settings.integrand.clear();
  }
  if (info_of(mode).is_smooth ? searched("h") : settings.quantity.empty() && searched("density")) {
    settings.mode = Mode::los;
  }
  if (absorber_needs_search(settings, facts, sample)) {
    settings.absorber = {};
    settings.light.dust = 0;
  }
  if (!searched("h") && !searched("density") && settings == before) return;
  std::erase_if(settings.plugins, [](const std::string& text) {
    return (plugin::describe(text).needs & (HUBBLE_H | HUBBLE_DENSITY)) != 0;
  });
  if (has_light(settings) && settings.quantity == before.quantity) return;  // The values keep their meaning.
  settings.style.range.reset();
  settings.style.map_unit.clear();
}

}  // namespace

Frame draw_preview(Settings settings, Source& source) {
  choose_view(settings, source);
  const Facts facts = source.facts_of_sample(settings);
  settings.quick = settings.detail = 0;
  settings.contour = settings.arrows = {};  // A sample is too sparse for them.
  const auto is_library = [](const std::string& text) { return plugin::Spec::parse(text).names_library(); };
  if (std::erase_if(settings.plugins, is_library) > 0) settings.style.range.reset();
  Frame frame;
  source.use_sample(settings, [&](Engine& sample) {
    avoid_search(settings, facts, sample.shard());
    Scene scene = resolve(settings, facts);
    scene.interaction.is_hasty = scene.interaction.absorbs();
    if (sample.is_paged()) scene.interaction.detail = {Source::sampled_particles};
    sample.load(scene.interaction.layers);
    const Stopwatch watch;
    const std::span<const ValueMap> maps = sample.draw(scene.interaction);
    const double milliseconds = watch.milliseconds();
    frame = develop(scene, maps, 1);
    frame.exact = false;
    frame.drawn = sample.setup().holding.load.fraction;
    frame.draw_ms = milliseconds;
  });
  return frame;
}

}  // namespace hubble
