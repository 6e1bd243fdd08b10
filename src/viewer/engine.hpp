// What each rank has: its shard of the snapshot, and a renderer. All ranks are kept in the same state.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "render/renderer.hpp"
#include "viewer/input.hpp"

namespace hubble {

// The quantity that is 1 for marked particles and 0 for the rest.
inline constexpr const char* marked_name = "marked";

struct Setup {
  Input input;
  std::optional<Input> next;  // The following output, if the time lies between two.
  double between = 0;         // How far toward it, from 0 to 1.
  LoadOptions load;
  SmoothingOptions smoothing;
  Vec3 period{0};
  Backend backend = Backend::automatic;
  int threads = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(input, next, between, load, smoothing, period, backend, threads);
  }
};

class Engine {
 public:
  Engine(World world, std::shared_ptr<OpenInputs> inputs);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // Collective. Opens the files, and reads no particles. Whatever is loaded and still right is kept.
  void configure(const Setup& setup);
  void set_marks(std::vector<int64_t> rising_ids);

  const World& world() const;
  const Setup& setup() const;
  Particles& particles();  // At the present time, with the marks.
  Shard& shard();          // The output at or before the present time.
  Renderer& renderer();
  std::vector<ValueMap>& maps();  // Of the last frame.

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hubble
