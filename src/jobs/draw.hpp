// Asks the ranks for frames.
#pragma once

#include "jobs/master.hpp"
#include "scene/frame.hpp"

namespace hubble {

// The request for one frame.
struct Draw {
  Interaction interaction;

  struct Result {
    std::span<const ValueMap> maps;  // Until the next frame.
    Backend backend = Backend::automatic;
    uint64_t loaded = 0;  // Particles, on all ranks.
    double other_ms = 0;  // What it took besides the frame itself, such as measuring its error.
  };
  Result run(Engine& engine) const;

  static Draw next_to_nothing(Interaction interaction);  // It needs all that the frame does, and draws hardly anything.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(interaction);
  }
};

// Readies settings for drawing: moves the centre with the marks that it follows, and chooses what is left of the view.
void settle(const Master& master, Settings& settings);

// Loads the particles of settled settings, and draws next to none of them, so that columns are read, neighbours found
// and the GPU filled before a frame is timed.
Facts prepare(const Master& master, const Settings& settings);

// Whether more frames will follow. The last one of a run needs no cells, so it is streamed from the file if it can be.
// Where nobody knows, the first frame of a caller's arrays is streamed, and the second builds the cells.
enum class Sequel { more, none, unknown };

struct Shot {
  Scene scene;
  Frame frame;
};
// Where the settings have a phase diagram, it is that.
Shot shoot(const Master& master, Settings settings, Sequel sequel = Sequel::more);

// The same with the families of all the layers together in one map, as an array holds them, and with all
// the planes of a cube or a grid.
Shot shoot_as_one_map(const Master& master, Settings settings, Sequel sequel = Sequel::more);

}  // namespace hubble
