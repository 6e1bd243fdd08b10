// Asks the ranks for frames.
#pragma once

#include "viewer/engine.hpp"
#include "viewer/scene.hpp"

namespace hubble {

// The request for one frame of particles that are loaded.
struct Draw {
  Interaction interaction;

  struct Result {
    std::span<const ValueMap> maps;  // Until the next frame.
    Backend backend = Backend::automatic;
    uint64_t loaded = 0;  // Particles, on all ranks.
  };
  Result run(Engine& engine) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(interaction);
  }
};

Frame draw(Viewer& viewer, const Scene& loaded);

// Draws next to nothing, so that columns are read, neighbours found and the GPU filled before a frame is timed.
void prepare(Viewer& viewer, const Scene& loaded);

struct Shot {
  Scene scene;
  Frame frame;
};
// The frame of the present settings. The last one of a run needs no cells, so it is streamed from the file if it can
// be.
Shot shoot(Viewer& viewer, bool is_last = false);

// From the viewer's sample, with points in place of whatever needs a neighbour search. It makes no request.
Frame draw_preview(Viewer& viewer);

}  // namespace hubble
