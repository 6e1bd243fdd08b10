// Draws one layer: it chooses the back end, takes the census, projects this rank's particles and merges the maps.
#pragma once

#include <exception>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/stopwatch.hpp"
#include "parallel/reduction_tree.hpp"
#include "render/backend.hpp"
#include "render/cpu/cpu_projector.hpp"
#include "render/detail/error_gauge.hpp"
#include "render/frame_times.hpp"
#include "render/scaling.hpp"

namespace hubble {

// What the layers of one frame share while they are drawn.
struct Sitting {
  LayerSupply& supply;
  const Interaction& interaction;
  const plugin::Pipeline& plugins;
  Observer observer;
  std::span<const Reading> readings;  // One for each layer.
  std::exception_ptr& error;          // The master's first one. It waits, since the workers go on to the next layer.

  LayerRequest request_for(size_t layer) const {
    return {interaction, interaction.layers[layer], readings[layer], plugins, observer};
  }
};

std::vector<Pass> passes_of(const LayerTurn& turn, const Scaling& scaling, const World& world);  // Collective.
// The turn's batches, scaled and in pieces.
std::vector<Batch> cut_turn(const LayerTurn& turn, const Scaling& scaling, const Pass& pass, const Plan& plan);

// Its methods that draw are collective.
class LayerDrawer {
 public:
  // `gpu` overrides the choice of the context.
  LayerDrawer(const World& world, Backend backend, std::optional<int> gpu);

  const World& world() const { return world_; }
  Backend asked() const { return asked_; }
  Backend backend();  // The one that drew last, or else will draw first.
  void wake_gpu();    // That takes up to a second, so it happens while the particles load.
  CpuProjector& use_cpu();

  // With `depths`, a flat layer is drawn as that stack, with the same particles and kernels.
  Supplied draw(const Sitting& sitting, const LayerRequest& request, ValueMap& map, const Stack& depths = {});

  // Draws and merges each pass in turn.
  using DrawPass = std::function<void(Plan& plan, const Pass& pass, ValueMap& map)>;
  void draw_passes(const Interaction& interaction, Portion portion, const Scaling& scaling,
                   std::span<const Pass> passes, ValueMap& map, std::exception_ptr& first_error, const DrawPass& draw);

  // Sets the error of a map of merged particles. The frame's times and its count of particles leave this out.
  void measure_error(const Sitting& sitting, const LayerRequest& request, const Supplied& supplied, ValueMap& map,
                     const ErrorGauge::DrawProbe& draw);

  void share_failure(const std::exception_ptr& failure) const;  // If any rank has one, all throw.

  FrameTimes times;

 private:
  Projector& projector_for(const Plan& plan, std::span<const Batch> batches);
  void draw_and_merge(const Interaction& interaction, const Plan& plan, ValueMap& map, std::exception_ptr& first_error,
                      const std::function<void()>& draw);
  void draw_turn(const LayerRequest& request, const LayerTurn& turn, const Stack& depths, ValueMap& map,
                 std::exception_ptr& first_error);

  World world_;
  Backend asked_;
  std::optional<int> chosen_gpu_;
  Backend used_ = Backend::automatic;
  ReductionTree tree_;
  CpuProjector cpu_;
  std::shared_future<std::shared_ptr<Projector>> gpu_;
  ValueMap later_turn_;
};

}  // namespace hubble
