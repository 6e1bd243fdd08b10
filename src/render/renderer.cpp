#include "render/renderer.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "dataset/arrays.hpp"
#include "render/absorption/dimmer.hpp"
#include "render/detail/supply_from_memory.hpp"
#include "render/gpu.hpp"
#include "render/streaming.hpp"

namespace hubble {
namespace {

// Smooth modes stream a file only above this, where memory is the limit. A run of a file covers the whole picture, so
// below it cells draw faster, and their bounds spare most of the census.
constexpr uint64_t fewest_to_stream_smooth = 100'000'000;

Observer observer_of(const Interaction& interaction) { return {interaction.rest_velocity, interaction.view.away()}; }

}  // namespace

std::vector<std::string> quantities_of(const Layer& layer) { return Reading(layer, {}, false).quantities(); }

struct Renderer::State {
  State(const World& ranks, Backend backend, std::optional<int> gpu) : world(ranks), drawer(ranks, backend, gpu) {}

  // All ranks agree only when the list of plugins changes: one of them may lack a library. Later failures come from
  // the arguments, which are the same everywhere.
  plugin::Pipeline agree_on_plugins(const Interaction& interaction) {
    std::vector<std::string> names;
    names.reserve(interaction.plugins.size());
    for (const std::string& spec : interaction.plugins) names.push_back(spec.substr(0, spec.find('=')));
    if (names == agreed_plugins) return plugins_of(interaction);
    plugin::Pipeline plugins;
    world.together([&] { plugins = plugins_of(interaction); });
    agreed_plugins = std::move(names);
    return plugins;
  }

  void draw_plainly(const Sitting& sitting, size_t number, ValueMap& map) {
    const LayerRequest request = sitting.request_for(number);
    const Supplied supplied = drawer.draw(sitting, request, map);
    if (!supplied.likeness.is_merged) return;
    drawer.measure_error(sitting, request, supplied, map, [&](const Probe& probe, ValueMap& other) {
      LayerRequest probing = request;
      probing.probe = probe;
      return drawer.draw(sitting, probing, other);
    });
  }

  World world;
  LayerDrawer drawer;
  std::optional<Dimmer> dimmer;  // Its stacks are large, and are kept only while frames absorb.
  std::vector<std::string> agreed_plugins;
  KeptLevels kept_levels;
};

Renderer::Renderer(const World& world, Backend backend, std::optional<int> gpu)
    : state_(std::make_unique<State>(world, backend, gpu)) {
  if (backend != Backend::cuda) return;
  world.together([] {
    if (const std::string why = why_no_gpu(); !why.empty()) {
      throw environment_error("the cuda back end is absent: {}, or use --backend auto", why);
    }
  });
}

Renderer::~Renderer() = default;

void Renderer::wake() { state_->drawer.wake_gpu(); }

void Renderer::draw(Particles& particles, const Interaction& interaction, std::vector<ValueMap>& maps) {
  SupplyFromMemory supply(state_->world, particles, state_->kept_levels);
  draw(supply, interaction, maps);
}

void Renderer::draw(LayerSupply& supply, const Interaction& interaction, std::vector<ValueMap>& maps) {
  State& state = *state_;
  const Stopwatch watch;
  state.drawer.wake_gpu();
  FrameTimes& times = state.drawer.times = {};
  const plugin::Pipeline plugins = state.agree_on_plugins(interaction);
  maps.resize(interaction.layers.size());
  std::vector<Reading> readings;
  readings.reserve(maps.size());
  for (const Layer& layer : interaction.layers) readings.emplace_back(layer, plugins, supply.knows_h(layer.selection));
  std::exception_ptr error;
  const Sitting sitting{supply, interaction, plugins, observer_of(interaction), readings, error};

  supply.begin_frame(interaction);
  if (!interaction.absorbs() && state.dimmer) {
    state.dimmer.reset();
    state.drawer.forget_depths();
  }
  if (interaction.absorbs() && !state.dimmer) state.dimmer.emplace(state.drawer);
  const bool has_dimmed = state.dimmer && state.dimmer->draw(sitting, maps);
  for (size_t i = 0; i < maps.size(); ++i) {
    const Layer& layer = interaction.layers[i];
    if (!has_dimmed || (!layer.absorbs && layer.opacity == 0)) state.draw_plainly(sitting, i, maps[i]);
  }
  times.plan += watch.milliseconds() - times.draw - times.merge;
  if (error) std::rethrow_exception(error);
}

bool Renderer::can_stream(const SnapshotInfo& info, const Interaction& interaction, const SmoothingOptions& smoothing) {
  if (interaction.portion.from > 0 || interaction.portion.to < 1 || smoothing.resmooth) return false;
  if (interaction.detail.count > 0 || interaction.absorbs()) return false;
  const plugin::Pipeline plugins = plugins_of(interaction);
  return std::ranges::all_of(interaction.layers, [&](const Layer& layer) {
    const Selection& selection = layer.selection;
    if (selection.highres || selection.cuts.size() > Selection::most_cuts) return false;
    const bool is_small_file = info.format != format_of_arrays && info.count() < fewest_to_stream_smooth;
    if (info_of(layer.mode).is_smooth && is_small_file) return false;
    if (all_have(info, selection, "")) return false;  // Nothing is chosen, which a shard will say.
    const Reading reading(layer, plugins, all_have(info, selection, "h"));
    const auto is_gas = [](const Part* part) { return part->family == Family::gas; };
    if (std::ranges::any_of(with_cut_quantities(reading.quantities(), selection), is_of_gas) &&
        !std::ranges::all_of(parts_in(info, selection), is_gas))
      return false;
    return std::ranges::all_of(stored_quantities(reading, selection),
                               [&](const std::string& quantity) { return all_have(info, selection, quantity); });
  });
}

Box Renderer::stream(const Snapshot& snapshot, const LoadOptions& options, const Interaction& interaction,
                     std::vector<ValueMap>& maps) {
  State& state = *state_;
  const World& world = state.world;
  if (state.drawer.asked() == Backend::cuda) {  // Asked for by name, so it does the drawing.
    Shard shard(world, {std::shared_ptr<void>(), &snapshot}, options);
    shard.allow_one_group(true);
    draw(shard, interaction, maps);
    return shard.bounds();
  }

  const plugin::Pipeline plugins = state.agree_on_plugins(interaction);
  CpuProjector& cpu = state.drawer.use_cpu();
  maps.resize(interaction.layers.size());
  std::exception_ptr error;
  Box bounds;
  for (size_t i = 0; i < maps.size(); ++i) {
    const Layer& layer = interaction.layers[i];
    const Reading reading(layer, plugins, all_have(snapshot.info(), layer.selection, "h"));
    const Stream stream{snapshot, options, world.rank(), world.size()};
    const StreamedLayer taken{layer.selection, reading, observer_of(interaction)};
    const Scaling scaling(interaction.view, layer, reading.of_quantity(), plugins);
    Streamed met;
    KernelQuality quality;
    const auto draw = [&](Plan& plan, const Pass& pass, ValueMap& map) {
      plan.set_quality(quality);
      met = draw_stream(stream, taken, scaling, pass, plan, cpu, map);
    };
    // The sizes of the numbers are known only once all have been read. If the first few misled, it is drawn again.
    world.together([&] { met.magnitudes = probe_stream(stream, taken); });
    met.magnitudes.agree(world);
    std::vector<Pass> passes = scaling.passes_for(met.magnitudes);
    if (passes.size() > 1) passes = {Pass{}};
    if (info_of(layer.mode).is_smooth) {
      ViewCensus census;
      world.together([&] { census = count_stream(stream, taken, scaling, passes[0], cpu); });
      census.sum_over(world);
      quality = census.quality(reading.of_quantity());
    }
    state.drawer.draw_passes(interaction, {}, scaling, passes, maps[i], error, draw);
    met.magnitudes.agree(world);
    if (const std::vector<Pass> right = scaling.passes_for(met.magnitudes); !scaling.suits(passes[0], met.magnitudes)) {
      if (!world.any(error != nullptr)) state.drawer.draw_passes(interaction, {}, scaling, right, maps[i], error, draw);
    }
    for (const Box& box : world.all_gather(met.bounds)) bounds.include(box);
    report_not_finite(snapshot.info(), world.reduced(met.unusable, Reduction::sum), "position or mass");
    report_not_finite(snapshot.info(), world.reduced(met.not_finite, Reduction::sum), "shown quantity");
  }
  state.drawer.share_failure(error);
  return bounds;
}

const FrameTimes& Renderer::times() const { return state_->drawer.times; }

Backend Renderer::backend() const { return state_->drawer.backend(); }

}  // namespace hubble
