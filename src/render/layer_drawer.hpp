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

// Has a flat layer drawn as a stack of planes of depth, with the same particles and kernels.
struct Depths {
  Stack stack;
  // If this is set, it takes the place of Projector::draw(), and fills a flat map. The map's values will be multiplied
  // by 2 to the power of the exponent.
  std::function<void(Projector&, const Plan&, std::span<const Batch>, int exponent, ValueMap&)> flatten;
};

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

  Projector* gpu();      // It waits until that is awake, and is null if there is none.
  void forget_depths();  // Frees the GPU's memory that planes of depth took.
  Projector& projector_for(const Plan& plan, std::span<const Batch> batches);  // It is then prepared for them.

  Supplied draw(const Sitting& sitting, const LayerRequest& request, ValueMap& map, const Depths& depths = {});

  // Draws and merges each pass in turn. The map has the plan's sheets, unless it `is_flattened`.
  using DrawPass = std::function<void(Plan& plan, const Pass& pass, ValueMap& map)>;
  void draw_passes(const Interaction& interaction, Portion portion, const Scaling& scaling,
                   std::span<const Pass> passes, ValueMap& map, std::exception_ptr& first_error, const DrawPass& draw,
                   bool is_flattened = false);

  // Sets the error of a map of merged particles. The frame's times and its count of particles leave this out.
  void measure_error(const Sitting& sitting, const LayerRequest& request, const Supplied& supplied, ValueMap& map,
                     const ErrorGauge::DrawProbe& draw);

  void share_failure(const std::exception_ptr& failure) const;  // If any rank has one, all throw.

  FrameTimes times;

 private:
  void draw_and_merge(const Interaction& interaction, const Plan& plan, int sheets, ValueMap& map,
                      std::exception_ptr& first_error, const std::function<void()>& draw);
  void draw_turn(const LayerRequest& request, const LayerTurn& turn, const Depths& depths, ValueMap& map,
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
