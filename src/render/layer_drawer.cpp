#include "render/layer_drawer.hpp"

#include <algorithm>
#include <utility>

#include "core/cancel.hpp"
#include "core/error.hpp"
#include "core/local_context.hpp"
#include "core/log.hpp"
#include "core/threads.hpp"
#include "render/counting.hpp"
#include "render/gpu.hpp"

namespace hubble {

std::vector<Pass> passes_of(const LayerTurn& turn, const Scaling& scaling, const World& world) {
  LayerMagnitudes magnitudes;
  for (const Batch& batch : turn.batches) magnitudes.include(batch);
  magnitudes.agree(world);
  return scaling.passes_for(magnitudes);
}

// The threads share the cells of a few batches, or else the batches.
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

LayerDrawer::LayerDrawer(const World& world, Backend backend, std::optional<int> gpu)
    : world_(world),
      asked_(backend),
      chosen_gpu_(gpu),
      tree_(world),
      cpu_(backend != Backend::scalar, world.ranks_on_node()) {}

void LayerDrawer::wake_gpu() {
  if (gpu_.valid() || asked_ == Backend::scalar || asked_ == Backend::simd) return;
  const int rank = chosen_gpu_.value_or(LocalContext::current().gpu.value_or(world_.rank_on_node()));
  gpu_ = std::async(std::launch::async, in_this_context([rank]() -> std::shared_ptr<Projector> {
                      try {
                        return why_no_gpu().empty() ? make_gpu_projector(rank) : nullptr;
                      } catch (const Error& error) {
                        warn("{}; the CPU draws instead", error.what());
                        return nullptr;
                      }
                    }));
}

Backend LayerDrawer::backend() {
  if (used_ != Backend::automatic) return used_;
  wake_gpu();
  return gpu_.valid() && gpu_.get() ? Backend::cuda : asked_ == Backend::scalar ? Backend::scalar : Backend::simd;
}

CpuProjector& LayerDrawer::use_cpu() {
  used_ = asked_ == Backend::scalar ? Backend::scalar : Backend::simd;
  return cpu_;
}

Projector* LayerDrawer::gpu() {
  if (!gpu_.valid()) return nullptr;
  while (gpu_.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) cancellation_point();
  return gpu_.get().get();
}

void LayerDrawer::forget_depths() {
  if (gpu_.valid() && gpu_.wait_for(std::chrono::seconds(0)) == std::future_status::ready && gpu_.get())
    gpu_.get()->forget_depths();
}

Projector& LayerDrawer::projector_for(const Plan& plan, std::span<const Batch> batches) {
  use_cpu();
  if (gpu() == nullptr) return cpu_;
  if (const std::string why_not = gpu()->prepare(plan, batches); !why_not.empty()) {
    warn("{}; the CPU draws instead", why_not);
    return cpu_;
  }
  used_ = Backend::cuda;
  return *gpu();
}

void LayerDrawer::draw_and_merge(const Interaction& interaction, const Plan& plan, int sheets, ValueMap& map,
                                 std::exception_ptr& first_error, const std::function<void()>& draw) {
  tree_.offer_memory(map.memory(), ValueMap::floats_for(interaction.view.size, plan.recipe(), sheets),
                     interaction.tree);
  const std::exception_ptr failure = world_.attempt([&] {
    map.reshape(interaction.view.size, plan.recipe(), plan.job().of_quantity, sheets);
    draw();
  });
  const Stopwatch watch;
  try {
    const Planes without_data{nullptr, plan.recipe().planes, interaction.view.size.area() * std::max(sheets, 1)};
    tree_.reduce(plan.recipe().rule, failure ? without_data : map.planes(), interaction.tree, failure, &map.memory());
  } catch (...) {
    if (!first_error) first_error = std::current_exception();
  }
  times.merge += watch.milliseconds();
}

void LayerDrawer::draw_passes(const Interaction& interaction, Portion portion, const Scaling& scaling,
                              std::span<const Pass> passes, ValueMap& map, std::exception_ptr& first_error,
                              const DrawPass& draw, bool is_flattened) {
  for (const Pass& pass : passes) {
    ValueMap other;
    ValueMap& own = &pass == passes.data() ? map : other;
    Plan plan = scaling.plan(pass, portion);
    draw_and_merge(interaction, plan, is_flattened ? 0 : plan.job().stack.sheets, own, first_error,
                   [&] { draw(plan, pass, own); });
    own.set_exponents(scaling.exponent_of_map(pass), Scaling::exponent_of_weights(pass));
    if (&own == &other && world_.is_master()) map.add_pass(std::move(other));
  }
}

void LayerDrawer::draw_turn(const LayerRequest& request, const LayerTurn& turn, const Depths& depths, ValueMap& map,
                            std::exception_ptr& first_error) {
  const Interaction& interaction = request.interaction;
  const auto scaling_of = [&](const Layer& layer) {
    return Scaling(interaction.view, layer, request.reading.of_quantity(), request.plugins);
  };
  const Scaling scaling = scaling_of(request.layer);
  const std::vector<Pass> passes = passes_of(turn, scaling, world_);

  std::vector<Batch> batches;
  Projector* projector = &cpu_;
  const auto prepare = [&](const Plan& plan, const Pass& pass) {
    batches = cut_turn(turn, scaling, pass, plan);
    const Stopwatch watch;
    projector = &projector_for(plan, batches);
    times.draw += watch.milliseconds();
  };
  Layer stacked = request.layer;
  if (depths.stack.sheets > 0) stacked.stack = depths.stack;
  const Scaling of_stack = scaling_of(stacked);
  const bool is_whole = depths.stack.sheets == depths.stack.depths.count;  // The census must be of all the planes.
  const Plan first = (is_whole ? of_stack : scaling).plan(passes[0], turn.portion);
  const bool counts = turn.only_counts || (first.job().is_smooth && !interaction.is_hasty);
  std::exception_ptr failure = world_.attempt([&] {
    if (counts) prepare(first, passes[0]);
  });
  CensusTaker taker(first, batches, *projector);
  if (turn.only_counts) {
    *turn.census += taker.take(world_, turn.census->and_any_more(), 1, failure);
    return share_failure(failure);
  }

  // All passes, planes and ranks draw with the same kernels.
  KernelQuality quality;
  if (const bool for_means = first.job().of_quantity; counts) {
    quality = turn.census != nullptr ? turn.census->quality(for_means)
                                     : taker.take(world_, {}, turn.share, failure).quality(for_means, turn.share);
  }
  const auto draw = [&](Plan& plan, const Pass& pass, ValueMap& own) {
    if (failure) std::rethrow_exception(failure);
    if (!counts || !is_whole || &pass != passes.data()) prepare(plan, pass);
    times.particles += particles_in(batches);
    plan.set_quality(quality);
    const Stopwatch watch;
    if (depths.flatten) {
      depths.flatten(*projector, plan, batches, scaling.exponent_of_map(pass), own);
    } else {
      projector->draw(plan, batches, own);
    }
    times.draw += watch.milliseconds();
    times.kernels += projector->kernel_ms();
  };
  draw_passes(interaction, turn.portion, of_stack, passes, map, first_error, draw, depths.flatten != nullptr);
}

Supplied LayerDrawer::draw(const Sitting& sitting, const LayerRequest& request, ValueMap& map, const Depths& depths) {
  bool is_first = true;
  const Supplied supplied = sitting.supply.supply(request, [&](const LayerTurn& turn) {
    if (turn.only_counts || std::exchange(is_first, false)) return draw_turn(request, turn, depths, map, sitting.error);
    draw_turn(request, turn, depths, later_turn_, sitting.error);
    if (world_.is_master() && !sitting.error) map.merge(later_turn_);
  });
  map.set_likeness(supplied.likeness);
  return supplied;
}

void LayerDrawer::measure_error(const Sitting& sitting, const LayerRequest& request, const Supplied& supplied,
                                ValueMap& map, const ErrorGauge::DrawProbe& draw) {
  const FrameTimes of_frame = times;
  const Stopwatch watch;
  const auto draw_or_fail = [&](const Probe& probe, ValueMap& other) {
    const Supplied probed = draw(probe, other);
    share_failure(sitting.error);
    return probed;
  };
  Likeness likeness = map.likeness();
  likeness.error =
      supplied.gauge ? supplied.gauge->error_of(world_, request, supplied, map, draw_or_fail) : std::nullopt;
  map.set_likeness(likeness);
  times = of_frame;
  times.plan -= watch.milliseconds();  // The plan's time is what is left of the frame's.
}

void LayerDrawer::share_failure(const std::exception_ptr& failure) const {
  world_.together([&] {
    if (failure) std::rethrow_exception(failure);
  });
}

}  // namespace hubble
