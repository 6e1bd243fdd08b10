#include "jobs/draw.hpp"

#include "core/log.hpp"
#include "core/stopwatch.hpp"
#include "dataset/stars.hpp"
#include "jobs/finding.hpp"
#include "jobs/halos.hpp"
#include "jobs/phase.hpp"
#include "jobs/unlikely_light.hpp"
#include "scene/blank.hpp"
#include "scene/develop.hpp"
#include "session/framing.hpp"
#include "session/halo_view.hpp"
#include "session/shown.hpp"
#include "session/stacks.hpp"
#include "session/sums.hpp"

namespace hubble {
namespace {

struct Stream {
  Interaction interaction;
  auto run(Engine& engine) const { return engine.stream(interaction); }
  template <class Archive>
  void serialize(Archive& archive) {
    archive(interaction);
  }
};

Shot with_blanks_explained(Shot shot, const DrawMaps& draw) {
  for (const std::string& cause : causes_of_blanks(shot.scene, shot.frame, draw)) warn("{}", cause);
  return shot;
}

bool pays_to_stream(const Master& master, const Settings& settings, Sequel sequel) {
  constexpr uint64_t fewest_in_arrays = 1 << 18;  // The cells of fewer take some milliseconds.
  const std::shared_ptr<const ArraySnapshot>& arrays = master.ranks.inputs()->arrays();
  if (!arrays || sequel == Sequel::more) return sequel == Sequel::none;
  if (arrays->gpu() || settings.backend == Backend::cuda) return false;  // Only the CPU streams.
  return !master.ranks.has_streamed() && arrays->info().count() >= fewest_in_arrays;
}

std::optional<Shot> stream(const Master& master, const Settings& settings) {
  const Facts facts = master.source.facts(settings);
  const Setup setup = setup_of(settings, facts);
  if (master.ranks.has_loaded(setup.holding) || settings.marks || setup.between > 0 || settings.style.outline) {
    return std::nullopt;
  }
  if (master.source.is_paged(setup.holding)) return std::nullopt;
  Scene scene = resolve(settings, facts);
  for (const Layer& layer : scene.interaction.layers) {
    for (const std::string& name : with_cut_quantities(quantities_of(layer), layer.selection)) {
      if (reads_found_halos(name, facts)) return std::nullopt;
      // A stream would let all that have ages shine, as black holes do.
      if (is_of_stars(name) && (layer.selection.families != FamilySet{Family::star} || layer.selection.types != 0))
        return std::nullopt;
    }
  }
  if (!scene.is_whole() || !Renderer::can_stream(facts.info(), scene.interaction, settings.smoothing)) {
    return std::nullopt;
  }
  const auto [maps, bounds] = master.ranks.ask(setup, Stream{scene.interaction});
  if (master.source.facts_within(settings, bounds).period != facts.period) return stream(master, settings);
  Frame frame = develop(scene, maps, 1);
  return with_blanks_explained({std::move(scene), std::move(frame)}, [&](const Interaction& trial) {
    return Renderer::can_stream(facts.info(), trial, settings.smoothing) ? master.ranks.ask(setup, Stream{trial}).first
                                                                         : master.ranks.ask(setup, Draw{trial}).maps;
  });
}

void find_circled_halos(const Master& master, const Settings& settings) {
  if (!has_halos(settings, master.source.facts(settings))) return warn("circles has no effect without halos");
  halos_of(master, settings);
  if (settings.position != std::floor(settings.position))
    warn("between two outputs, the circles stay where the haloes of the earlier one were");
}

Facts load_shown(const Master& master, const Settings& settings) {
  return master.load(settings, resolve(settings, master.source.facts(settings)).interaction.layers);
}

}  // namespace

Draw::Result Draw::run(Engine& engine) const {
  const Stopwatch watch;
  const std::span<const ValueMap> maps = engine.draw(interaction);
  const FrameTimes& times = engine.renderer().times();
  const double other_ms = watch.milliseconds() - times.plan - times.draw - times.merge;
  return {maps, engine.renderer().backend(), engine.count(), other_ms};
}

Draw Draw::next_to_nothing(Interaction interaction) {
  interaction.portion = {0, 1e-9, true};
  return {std::move(interaction)};
}

void settle(const Master& master, Settings& settings) {
  frame_lone_halo(master, settings);
  keep_following(master, settings);
  const View view = choose_drawable_view(settings, master.source);
  if (settings.follow && !can_follow(settings))
    warn("follow has no effect until particles are marked, or a halo is chosen");
  if (settings.style.circles > 0 && !settings.style.bare) find_circled_halos(master, settings);
  if (view.tile && !view.tiled()) warn("tile has no effect without a period; give --period L");
  warn_of_idle_options(settings, mode_of(settings, master.source.facts(settings).info()));
}

Facts prepare(const Master& master, const Settings& settings) {
  Facts facts = load_shown(master, settings);
  master.ask(settings, Draw::next_to_nothing(resolve(settings, facts).interaction));
  return facts;
}

Shot shoot(const Master& master, Settings settings, Sequel sequel) {
  settle(master, settings);
  turn_to_diagram(master, settings);
  warn_of_unlikely_light(settings, master.source);
  if (auto streamed = pays_to_stream(master, settings, sequel) ? stream(master, settings) : std::nullopt)
    return std::move(*streamed);
  Scene scene = resolve(settings, load_shown(master, settings));
  const Stopwatch watch;
  const Draw::Result result = master.ask(settings, Draw{scene.interaction});
  const double milliseconds = watch.milliseconds();
  Frame frame = develop(scene, result.maps, scene.interaction.portion.to);
  frame.draw_ms = milliseconds;
  return with_blanks_explained({std::move(scene), std::move(frame)},
                               [&](const Interaction& trial) { return master.ask(settings, Draw{trial}).maps; });
}

Shot shoot_as_one_map(const Master& master, Settings settings, Sequel sequel) {
  check_room_for_planes(settings, master.ranks.world().ranks_on_node(), 2);
  settings.keeps_planes = planes_of(settings) > 0;
  settle(master, settings);
  show_families(settings, families_on_show(settings));
  settings.contour = settings.arrows = {};
  settings.style.shade = false;
  settings.style.shade_range.reset();
  return shoot(master, std::move(settings), sequel);
}

}  // namespace hubble
