// Draws frames: each rank projects its particles, and the tree merges the maps.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dataset/shard.hpp"
#include "render/backend.hpp"
#include "render/frame_times.hpp"
#include "render/interaction.hpp"
#include "render/value_map.hpp"

namespace hubble {

class LayerSupply;

// The quantities that a layer reads besides positions and its cuts.
std::vector<std::string> quantities_of(const Layer& layer);

// One thread at a time may use a renderer. Several renderers may work side by side, even on one GPU.
class Renderer {
 public:
  // Collective. A named back end that a rank lacks is an error. `gpu` overrides the choice of the context.
  Renderer(const World& world, Backend backend, std::optional<int> gpu = {});
  ~Renderer();

  // Starts the GPU in the background, if it will draw. Call it before a long load; draw() does otherwise.
  void wake();

  // Collective. One map a layer, complete on the master; `maps` keeps its memory from frame to frame.
  // Errors in choosing particles are thrown on all ranks, and those in drawing on the master alone. So is
  // Fault::cancelled, when a stop is requested on any rank while it draws. The maps are then unspecified.
  void draw(Particles& particles, const Interaction& interaction, std::vector<ValueMap>& maps);
  void draw(LayerSupply& supply, const Interaction& interaction, std::vector<ValueMap>& maps);

  // Whether stream() can draw this frame: the file has all that it reads. Throws if a plugin is wrong.
  static bool can_stream(const SnapshotInfo& info, const Interaction& interaction, const SmoothingOptions& smoothing);
  // Collective. The same frame straight from the file, in memory that does not grow with it. Returns the bounds of the
  // particles that it read.
  Box stream(const Snapshot& snapshot, const LoadOptions& options, const Interaction& interaction,
             std::vector<ValueMap>& maps);

  Backend backend() const;  // The one that drew the last frame, or else will draw the first.

  const FrameTimes& times() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hubble
