// What each rank has: its shards of the outputs in use, and a renderer. All ranks are kept in the same state.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/setup.hpp"

namespace hubble {

struct HaloCatalog;

// The methods that open or read are collective, and fail on all ranks together.
class Engine {
 public:
  Engine(World world, std::shared_ptr<OpenInputs> inputs);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // Opens the files, and reads no particles. Whatever is loaded and still right is kept.
  void configure(const Setup& setup);
  const Setup& setup() const;  // The last one, even if it failed.
  bool holds(const Holding& holding) const;

  // Reads a selection's families with the quantities that the file has, and marks them if that is needed.
  void load(const Selection& selection, std::vector<std::string> quantities = {});
  void load(const std::vector<Layer>& layers);
  // Reads an output that may be wanted next, if there is room. A world of one does so in the background.
  void load_ahead(const Input& input, const std::vector<Layer>& layers);

  // Loads the layers, and draws them at the present time. The maps are whole on the master, until the next frame.
  std::span<const ValueMap> draw(const Interaction& interaction);
  // The same straight from the file, which Renderer::can_stream() must allow. It also gives the particles' bounds.
  std::pair<std::span<const ValueMap>, Box> stream(const Interaction& interaction);
  bool has_streamed() const;
  // Loads a selection, and returns it as the functions of analysis/ take it.
  Subject subject(const Selection& selection, const Observer& observer = {});
  // Finds the haloes of the output at or before the present time, as the holding says, unless it has them already.
  // Every particle then has the quantity `halo`. The catalogue is whole on the master alone.
  std::shared_ptr<const HaloCatalog> find_halos();

  const World& world() const;
  const Marks& marks() const;
  Shard&
  shard();  // The output at or before the present time. That of a paged atlas is empty, until it is made to load.
  bool is_paged() const;
  // Of the families of that output that have been asked for, on all ranks.
  const Box& bounds() const;
  uint64_t count() const;
  Renderer& renderer();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hubble
