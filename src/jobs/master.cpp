#include "jobs/master.hpp"

#include <cmath>

namespace hubble {
namespace {

struct Load {
  std::vector<Layer> layers;
  Box run(Engine& engine) const {
    engine.renderer().wake();
    engine.load(layers);
    return engine.bounds();
  }
  template <class Archive>
  void serialize(Archive& archive) {
    archive(layers);
  }
};

struct LoadAhead {
  Input input;
  std::vector<Layer> layers;
  void run(Engine& engine) const { engine.load_ahead(input, layers); }
  template <class Archive>
  void serialize(Archive& archive) {
    archive(input, layers);
  }
};

}  // namespace

Facts Master::load(const Settings& settings, const std::vector<Layer>& layers) const {
  return source.facts_within(settings, ask(settings, Load{layers}));
}

Facts Master::load(const Settings& settings, const Selection& selection) const {
  return load(settings, {Layer{.selection = selection, .mode = Mode::los}});
}

void Master::load_ahead(const Settings& settings, const std::vector<Layer>& layers) const {
  const Timeline timeline = source.timeline(settings);
  const auto output = static_cast<size_t>(std::ceil(settings.position)) + 1;
  if (output < timeline.size()) ask(settings, LoadAhead{timeline.input(output), layers});
}

}  // namespace hubble
