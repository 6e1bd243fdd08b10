#include "jobs/write_particles.hpp"

#include <algorithm>
#include <filesystem>

#include "atlas_writing/write_atlas.hpp"
#include "core/atomic_file.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "dataset/export/pot.hpp"
#include "io/atlas/atlas.hpp"
#include "io/atlas/creating.hpp"
#include "jobs/halos.hpp"
#include "session/halo_view.hpp"
#include "session/typed.hpp"
#include "session/view_samples.hpp"

namespace hubble {
namespace {

struct WritePot {
  std::string path;
  void run(Engine& engine) const { write_pot(engine.shard(), path); }
  template <class Archive>
  void serialize(Archive& archive) {
    archive(path);
  }
};

struct WriteAtlas : AtlasOptions {
  void run(Engine& engine) const {
    const Holding& holding = engine.setup().holding;
    AtlasOptions options = *this;
    options.load = holding.load;
    options.smoothing = holding.smoothing;
    options.period = holding.period;
    if (holding.halo_search && (!keep || std::ranges::count(*keep, halo_name) > 0)) {
      engine.find_halos();
      for (const Group& group : engine.shard().groups()) options.halos.found.push_back(&group);
    }
    write_atlas(engine.world(), engine.shard().snapshot(), options);
  }
};

// Haloes that were found among other particles than the atlas's cannot stand in for a search of it.
std::vector<std::string> origin_of_halos(const Settings& settings, Source& source) {
  const Facts facts = source.facts(settings);
  std::vector<std::string> origin{"halos " + std::filesystem::path(settings.halos.file).filename().string()};
  if (facts.halo_search) {
    origin = recipe_of(*facts.halo_search);
  } else if (uses_stored_halos(settings, facts)) {
    origin = io::atlas::atlas_of(*source.snapshot(settings))->layout().halos;
  }
  if (settings.region || settings.region_group) origin.emplace_back("in a region");
  return origin;
}

// The stored quantities that a name stands for: itself, the components of a vector, or what it is worked out from.
std::vector<std::string> stored_for(const std::string& name, const Settings& settings, const Facts& facts) {
  std::vector<std::string> stored;
  for (const Part& part : facts.info().parts) {
    for (const Quantity& quantity : part.quantities) {
      const std::string_view ending =
          quantity.name.starts_with(name + "_") ? std::string_view(quantity.name).substr(name.size() + 1) : "";
      if (quantity.name == name || ending == "x" || ending == "y" || ending == "z" || parse_count(ending))
        stored.push_back(quantity.name);
    }
  }
  if (!stored.empty() || name == "id") return stored;
  Vocabulary vocabulary = vocabulary_of(settings, facts);
  return sources_of(vocabulary.quantity(vocabulary.checked_quantity(name == "velocity" ? "speed" : name)).served);
}

std::optional<std::vector<std::string>> kept_by(const Settings& settings, const Facts& facts) {
  if (!settings.keep) return std::nullopt;
  std::vector<std::string> kept;
  for (const std::string& name : *settings.keep) {
    try {
      std::ranges::move(stored_for(name, settings, facts), std::back_inserter(kept));
    } catch (const Error& error) {
      throw Error(error.fault(), fmt::format("keep: {}", error.what()));
    }
  }
  // Without the electrons, the pressure and the entropy would quietly become those of fully ionised gas.
  const Gas& gas = facts.info().gas;
  if (std::ranges::count(kept, "temperature") + std::ranges::count(kept, gas.energy) > 0) kept.push_back(gas.electrons);
  return kept;
}

}  // namespace

void check_particles_writable(const Settings& settings, const Facts& facts, const std::string& path) {
  check_writable(path);
  if (!names_an_atlas(path)) return;
  io::atlas::check_can_create(path);
  kept_by(settings, facts);
}

void write_particles(const Master& master, const Settings& settings, const std::string& path) {
  const Facts facts = master.source.facts_of_sample(settings);  // The search must not use a period that is wrong.
  const bool is_between = setup_of(settings, facts).holding.next.has_value();
  const auto earlier = static_cast<size_t>(settings.position);
  if (names_an_atlas(path)) {
    if (is_between) {
      throw usage_error("{}: an atlas holds one output, and the time lies between two; give --at {} or --at {}", path,
                        earlier, earlier + 1);
    }
    WriteAtlas request{{path, kept_by(settings, facts), settings.memory, settings.detail}};
    request.view_samples = view_samples_of(settings, facts, master.source);
    if (has_halos(settings, facts))
      request.halos = {origin_of_halos(settings, master.source), halos_of(master, settings)};
    master.ask(settings, request);
    return;
  }
  if (settings.keep)
    warn("{}: is written as a .pot, so --keep is not used; an atlas has a name that ends in .hdf5", path);
  if (is_between) warn("{}: gets output {}, since a time between two outputs cannot be written", path, earlier);
  master.ask(settings, WritePot{path});
}

}  // namespace hubble
