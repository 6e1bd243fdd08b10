#include "render/renderer.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <utility>

#include "core/cancel.hpp"
#include "core/error.hpp"
#include "core/local_context.hpp"
#include "core/log.hpp"
#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "dataset/arrays.hpp"
#include "render/counting.hpp"
#include "render/cpu/cpu_projector.hpp"
#include "render/detail/error_gauge.hpp"
#include "render/detail/supply_from_memory.hpp"
#include "render/gpu.hpp"
#include "render/streaming.hpp"

namespace hubble {
namespace {

// Smooth modes stream a file only above this, where memory is the limit. A run of a file covers the whole picture, so
// below it cells draw faster, and their bounds spare most of the census.
constexpr uint64_t fewest_to_stream_smooth = 100'000'000;

Observer observer_of(const Interaction& interaction) { return {interaction.rest_velocity, interaction.view.away()}; }

// The turn's batches, scaled and in pieces. The threads share the cells of a few batches, or else the batches.
std::vector<Batch> cut_turn(const LayerTurn& turn, const Scaling& scaling, const Pass& pass, const Plan& plan) {
  constexpr size_t many = 64;
  std::vector<Batch> batches(turn.batches.size());
  parallel_ranges(batches.size(), batches.size() < many ? many : many / 8, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i) {
      batches[i] = scaling.scaled(turn.batches[i], pass);
      plan.cut_into_pieces(batches[i]);
    }
  });
  return batches;
}

}  // namespace

std::vector<Backend> available_backends() {
  std::vector backends{Backend::scalar, Backend::simd};
  if (why_no_gpu().empty()) backends.push_back(Backend::cuda);
  return backends;
}

std::string_view name_of(Backend backend) {
  constexpr std::array<std::string_view, 4> names{"auto", "scalar", "simd", "cuda"};
  return names.at(static_cast<size_t>(backend));
}

std::vector<std::string> quantities_of(const Layer& layer) { return Reading(layer, {}, false).quantities(); }

struct Renderer::State {
  State(const World& ranks, Backend backend)
      : world(ranks), asked(backend), tree(ranks), cpu(backend != Backend::scalar, ranks.ranks_on_node()) {}

  // Waking a GPU takes up to a second, so it happens while the particles load.
  void wake_gpu() {
    if (gpu.valid() || asked == Backend::scalar || asked == Backend::simd) return;
    const int rank = chosen_gpu.value_or(LocalContext::current().gpu.value_or(world.rank_on_node()));
    gpu = std::async(std::launch::async, in_this_context([rank]() -> std::shared_ptr<Projector> {
                       try {
                         return why_no_gpu().empty() ? make_gpu_projector(rank) : nullptr;
                       } catch (const Error& error) {
                         warn("{}; the CPU draws instead", error.what());
                         return nullptr;
                       }
                     }));
  }

  Backend cpu_backend() const { return asked == Backend::scalar ? Backend::scalar : Backend::simd; }

  Projector& projector_for(const Plan& plan, std::span<const Batch> batches) {
    used = cpu_backend();
    if (!gpu.valid()) return cpu;
    while (gpu.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) cancellation_point();
    if (!gpu.get()) return cpu;
    if (const std::string why_not = gpu.get()->prepare(plan, batches); !why_not.empty()) {
      warn("{}; the CPU draws instead", why_not);
      return cpu;
    }
    used = Backend::cuda;
    return *gpu.get();
  }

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

  // Draws a layer's share here, and merges it. The master's error waits, since the workers go on to the next layer.
  template <class Draw>
  void draw_and_merge(const Interaction& interaction, const Plan& plan, ValueMap& map, std::exception_ptr& first_error,
                      Draw draw) {
    const int sheets = plan.job().stack.sheets;
    tree.offer_memory(map.memory(), ValueMap::floats_for(interaction.view.size, plan.recipe(), sheets),
                      interaction.tree);
    const std::exception_ptr failure = world.attempt([&] {
      map.reshape(interaction.view.size, plan.recipe(), plan.job().of_quantity, sheets);
      draw();
    });
    const Stopwatch watch;
    try {
      const Planes without_data{nullptr, plan.recipe().planes, interaction.view.size.area() * std::max(sheets, 1)};
      tree.reduce(plan.recipe().rule, failure ? without_data : map.planes(), interaction.tree, failure, &map.memory());
    } catch (...) {
      if (!first_error) first_error = std::current_exception();
    }
    times.merge += watch.milliseconds();
  }

  // Draws and merges each pass in turn, by draw(plan, pass, map).
  template <class Draw>
  void draw_passes(const Interaction& interaction, Portion portion, const Scaling& scaling,
                   std::span<const Pass> passes, ValueMap& map, std::exception_ptr& first_error, Draw draw) {
    for (const Pass& pass : passes) {
      ValueMap other;
      ValueMap& own = &pass == passes.data() ? map : other;
      Plan plan = scaling.plan(pass, portion);
      draw_and_merge(interaction, plan, own, first_error, [&] { draw(plan, pass, own); });
      own.set_exponents(scaling.exponent_of_map(pass), Scaling::exponent_of_weights(pass));
      if (&own == &other && world.is_master()) map.add_pass(std::move(other));
    }
  }

  void draw_turn(const LayerRequest& request, const LayerTurn& turn, ValueMap& map, std::exception_ptr& first_error) {
    LayerMagnitudes magnitudes;
    for (const Batch& batch : turn.batches) magnitudes.include(batch);
    magnitudes.agree(world);
    const Scaling scaling(request.interaction.view, request.layer, request.reading.of_quantity(), request.plugins);
    const std::vector<Pass> passes = scaling.passes_for(magnitudes);

    std::vector<Batch> batches;
    Projector* projector = &cpu;
    const auto prepare = [&](const Plan& plan, const Pass& pass) {
      batches = cut_turn(turn, scaling, pass, plan);
      const Stopwatch watch;
      projector = &projector_for(plan, batches);
      times.draw += watch.milliseconds();
    };
    const Plan first = scaling.plan(passes[0], turn.portion);
    std::exception_ptr failure = world.attempt([&] { prepare(first, passes[0]); });
    CensusTaker taker(first, batches, *projector);
    if (turn.only_counts) {
      *turn.census += taker.take(world, turn.census->and_any_more(), 1, failure);
      return share_failure(failure);
    }

    // All passes and ranks draw with the same kernels.
    KernelQuality quality;
    if (const bool for_means = first.job().of_quantity; first.job().is_smooth) {
      quality = turn.census != nullptr ? turn.census->quality(for_means)
                                       : taker.take(world, {}, turn.share, failure).quality(for_means, turn.share);
    }
    const auto draw = [&](Plan& plan, const Pass& pass, ValueMap& own) {
      if (failure) std::rethrow_exception(failure);
      if (&pass != passes.data()) prepare(plan, pass);
      for (const Batch& batch : batches) {
        for (const Piece& piece : batch.pieces) times.particles += piece.count;
      }
      plan.set_quality(quality);
      const Stopwatch watch;
      projector->draw(plan, batches, own);
      times.draw += watch.milliseconds();
      times.kernels += projector->kernel_ms();
    };
    draw_passes(request.interaction, turn.portion, scaling, passes, map, first_error, draw);
  }

  Supplied draw_layer(LayerSupply& supply, const LayerRequest& request, ValueMap& map,
                      std::exception_ptr& first_error) {
    bool is_first = true;
    const Supplied supplied = supply.supply(request, [&](const LayerTurn& turn) {
      if (turn.only_counts || std::exchange(is_first, false)) return draw_turn(request, turn, map, first_error);
      draw_turn(request, turn, later_turn, first_error);
      if (world.is_master() && !first_error) map.merge(later_turn);
    });
    map.set_likeness(supplied.likeness);
    return supplied;
  }

  // The frame's times and its count of particles leave this out.
  void measure_error(LayerSupply& supply, LayerRequest request, const Supplied& supplied, ValueMap& map,
                     std::exception_ptr& first_error) {
    const FrameTimes of_frame = times;
    const auto draw = [&](const Probe& probe, ValueMap& other) {
      request.probe = probe;
      const Supplied probed = draw_layer(supply, request, other, first_error);
      share_failure(first_error);
      return probed;
    };
    Likeness likeness = supplied.likeness;
    likeness.error = supplied.gauge ? supplied.gauge->error_of(world, request, supplied, map, draw) : std::nullopt;
    map.set_likeness(likeness);
    times = of_frame;
  }

  // Collective. If any rank has one, all throw.
  void share_failure(const std::exception_ptr& failure) const {
    world.together([&] {
      if (failure) std::rethrow_exception(failure);
    });
  }

  World world;
  Backend asked;
  std::optional<int> chosen_gpu;
  Backend used = Backend::automatic;
  ReductionTree tree;
  CpuProjector cpu;
  std::shared_future<std::shared_ptr<Projector>> gpu;
  std::vector<std::string> agreed_plugins;
  FrameTimes times;
  KeptLevels kept_levels;
  ValueMap later_turn;
};

Renderer::Renderer(const World& world, Backend backend, std::optional<int> gpu)
    : state_(std::make_unique<State>(world, backend)) {
  state_->chosen_gpu = gpu;
  if (backend != Backend::cuda) return;
  world.together([] {
    if (const std::string why = why_no_gpu(); !why.empty()) {
      throw environment_error("the cuda back end is absent: {}, or use --backend auto", why);
    }
  });
}

Renderer::~Renderer() = default;

void Renderer::wake() { state_->wake_gpu(); }

void Renderer::draw(Particles& particles, const Interaction& interaction, std::vector<ValueMap>& maps) {
  SupplyFromMemory supply(state_->world, particles, state_->kept_levels);
  draw(supply, interaction, maps);
}

void Renderer::draw(LayerSupply& supply, const Interaction& interaction, std::vector<ValueMap>& maps) {
  State& state = *state_;
  state.wake_gpu();
  state.times = {};
  const plugin::Pipeline plugins = state.agree_on_plugins(interaction);
  maps.resize(interaction.layers.size());
  supply.begin_frame(interaction);
  std::exception_ptr error;
  for (size_t i = 0; i < maps.size(); ++i) {
    const Layer& layer = interaction.layers[i];
    const Reading reading(layer, plugins, supply.knows_h(layer.selection));
    const LayerRequest request{interaction, layer, reading, plugins, observer_of(interaction)};
    const Stopwatch watch;
    const double before = state.times.plan + state.times.draw + state.times.merge;
    const Supplied supplied = state.draw_layer(supply, request, maps[i], error);
    state.times.plan = watch.milliseconds() + before - state.times.draw - state.times.merge;
    if (supplied.likeness.is_merged) state.measure_error(supply, request, supplied, maps[i], error);
  }
  if (error) std::rethrow_exception(error);
}

bool Renderer::can_stream(const SnapshotInfo& info, const Interaction& interaction, const SmoothingOptions& smoothing) {
  if (interaction.portion.from > 0 || interaction.portion.to < 1 || smoothing.resmooth) return false;
  if (interaction.detail.count > 0) return false;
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
  if (state.asked == Backend::cuda) {  // Asked for by name, so it does the drawing.
    Shard shard(world, {std::shared_ptr<void>(), &snapshot}, options);
    shard.allow_one_group(true);
    draw(shard, interaction, maps);
    return shard.bounds();
  }

  const plugin::Pipeline plugins = state.agree_on_plugins(interaction);
  state.used = state.cpu_backend();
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
      met = draw_stream(stream, taken, scaling, pass, plan, state.cpu, map);
    };
    // The sizes of the numbers are known only once all have been read. If the first few misled, it is drawn again.
    world.together([&] { met.magnitudes = probe_stream(stream, taken); });
    met.magnitudes.agree(world);
    std::vector<Pass> passes = scaling.passes_for(met.magnitudes);
    if (passes.size() > 1) passes = {Pass{}};
    if (info_of(layer.mode).is_smooth) {
      ViewCensus census;
      world.together([&] { census = count_stream(stream, taken, scaling, passes[0], state.cpu); });
      census.sum_over(world);
      quality = census.quality(reading.of_quantity());
    }
    state.draw_passes(interaction, {}, scaling, passes, maps[i], error, draw);
    met.magnitudes.agree(world);
    if (const std::vector<Pass> right = scaling.passes_for(met.magnitudes); !scaling.suits(passes[0], met.magnitudes)) {
      if (!world.any(error != nullptr)) state.draw_passes(interaction, {}, scaling, right, maps[i], error, draw);
    }
    for (const Box& box : world.all_gather(met.bounds)) bounds.include(box);
    report_not_finite(snapshot.info(), world.reduced(met.unusable, Reduction::sum), "position or mass");
    report_not_finite(snapshot.info(), world.reduced(met.not_finite, Reduction::sum), "shown quantity");
  }
  state.share_failure(error);
  return bounds;
}

const FrameTimes& Renderer::times() const { return state_->times; }

Backend Renderer::backend() const {
  if (state_->used != Backend::automatic) return state_->used;
  state_->wake_gpu();
  return state_->gpu.valid() && state_->gpu.get() ? Backend::cuda : state_->cpu_backend();
}

}  // namespace hubble
