// What each rank has: its shard of the snapshot, and a renderer. All ranks are kept in the same state.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/marks.hpp"
#include "render/renderer.hpp"
#include "viewer/input.hpp"

namespace hubble {

struct Setup {
  Input input;
  std::optional<Input> next;  // The following output, if the time lies between two.
  double between = 0;         // How far toward it, from 0 to 1.
  LoadOptions load;
  SmoothingOptions smoothing;
  Vec3 period{0};
  Backend backend = Backend::automatic;
  int threads = 0;

  bool same_but_for_between(const Setup& other) const;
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
  void set_marks(Marks marks);
  // Collective. Reads a selection's families with the quantities that the file has, and marks them if that is needed.
  void load(const Selection& selection, std::vector<std::string> quantities = {});
  void load(const std::vector<Layer>& layers);
  // Collective. Reads an output that may be wanted next, if there is room. A world of one returns at once.
  void load_ahead(const Input& input, const std::vector<Layer>& layers);

  const World& world() const;
  const Setup& setup() const;
  const Marks& marks() const;
  Subject subject(const Selection& selection, const Observer& observer = {});  // Collective. Loaded, to be measured.
  Particles& particles();                                                      // At the present time.
  Shard& shard();  // The output at or before the present time.
  Renderer& renderer();
  std::vector<ValueMap>& maps();  // Of the last frame.

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hubble
