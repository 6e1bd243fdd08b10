#include "engine/engine.hpp"

#include <algorithm>
#include <list>
#include <thread>
#include <utility>

#include "analysis/halos/finder.hpp"
#include "atlas/paged_atlas.hpp"
#include "core/cancel.hpp"
#include "core/memory.hpp"
#include "dataset/quantities.hpp"
#include "engine/without_halos.hpp"
#include "series/between.hpp"

namespace hubble {
namespace {

struct Loaded {
  Loaded(const World& world, Input from, std::shared_ptr<const Snapshot> opened, const LoadOptions& options)
      : input(std::move(from)), snapshot(std::move(opened)), shard(world, snapshot, options) {}

  // A sample must come at once, so it builds no levels.
  atlas::PagedAtlas& as_paged() {
    if (!paged) {
      const std::shared_ptr<const atlas::Atlas> atlas(snapshot, io::atlas::atlas_of(*snapshot));
      const LoadOptions& options = shard.options();
      paged.emplace(
          shard.world(), atlas, options.fraction >= 1,
          options.region ? std::optional(atlas::Confines{*options.region, options.region_period}) : std::nullopt);
    }
    return *paged;
  }

  // A failure is met again by whoever needs the particles.
  void read_in_background(std::function<void()> read) {
    reader = std::jthread([context = LocalContext::current(), read = std::move(read)](std::stop_token stop) mutable {
      context.stop = std::move(stop);
      const ContextScope scope(context);
      World().attempt(read);
    });
  }

  void await_reader() {
    if (!reader.joinable()) return;
    const std::stop_callback cancel(LocalContext::current().stop,
                                    [stop = reader.get_stop_source()]() mutable { stop.request_stop(); });
    reader.join();
  }

  // Whether its snapshot is as it would be opened now. A search hides the file's own haloes.
  bool suits(const Holding& holding) const {
    const bool is_hidden = dynamic_cast<const WithoutHalos*>(snapshot.get()) != nullptr;
    return shard.options() == holding.load && (holding.halo_search ? !stores_halos(snapshot->info()) : !is_hidden);
  }

  void forget_halos_unless_for(const Holding& holding) {
    if (halos_for == std::pair(holding.halo_search, holding.period)) return;
    halos_for = {holding.halo_search, holding.period};
    halos.reset();
    if (stores_halos(snapshot->info())) return;
    for (Group& group : shard.groups()) group.drop(halo_name);
  }

  Input input;
  std::shared_ptr<const Snapshot> snapshot;
  Shard shard;
  std::optional<atlas::PagedAtlas> paged;
  std::pair<std::optional<HaloSearch>, Vec3> halos_for;  // The search and the period.
  std::shared_ptr<const HaloCatalog> halos;              // Null until they are found.
  std::jthread reader;
};

bool reads_marks(const std::string& quantity) { return std::ranges::count(sources_of(quantity), marked_name) > 0; }

bool reads_halos(const std::string& quantity) { return std::ranges::count(sources_of(quantity), halo_name) > 0; }

std::vector<std::string> with_cuts(std::vector<std::string> quantities, const Selection& selection) {
  for (const Cut& cut : selection.cuts) quantities.push_back(cut.quantity);
  return quantities;
}

// An atlas that cannot be paged is loaded as any snapshot is. Whoever gave `memory` must not find that out by swapping.
void refuse_atlas_beyond_memory(const Setup& setup, const Shard& shard, const Selection& selection) {
  constexpr double bytes_to_search = 64, bytes_between = 128;  // For a particle, at the peak.
  constexpr double always_allowed = 64e6;
  const Holding& holding = setup.holding;
  if (setup.memory == 0 || holding.load.is_partial() || io::atlas::atlas_of(shard.snapshot()) == nullptr) return;
  const double particles = holding.load.fraction * static_cast<double>(count_in(shard.snapshot().info(), selection));
  const double bytes = particles / shard.world().size() * (holding.next ? bytes_between : bytes_to_search);
  if (bytes <= std::max(static_cast<double>(setup.memory), always_allowed)) return;
  const char* cause = holding.next          ? "a time between two atlases"
                      : holding.halo_search ? "a search for haloes"
                                            : "resmooth";
  const char* remedy = holding.next          ? "the time of an output"
                       : holding.halo_search ? "a catalogue"
                                             : "--write too, for a new atlas";
  throw usage_error(
      "{}: {} loads all its particles, which takes about {} on each rank, and memory is {}; give {}, or a --region, or "
      "raise --memory",
      shard.snapshot().info().path, cause, format_bytes(bytes), format_bytes(static_cast<double>(setup.memory)),
      remedy);
}

}  // namespace

bool is_paged(const Holding& holding, const Snapshot& snapshot) {
  return io::atlas::atlas_of(snapshot) != nullptr && !holding.next && !holding.load.group &&
         !holding.smoothing.resmooth && !holding.halo_search;
}

struct Engine::State {
  Loaded& output(const Input& input) {
    const Holding& holding = setup.holding;
    auto found = std::ranges::find(loaded, input, &Loaded::input);
    if (found == loaded.end()) {
      std::shared_ptr<const Snapshot> snapshot;
      world.together([&] { snapshot = inputs->open(input); });
      if (holding.halo_search && stores_halos(snapshot->info())) snapshot = std::make_shared<WithoutHalos>(snapshot);
      found = loaded.emplace(loaded.end(), world, input, std::move(snapshot), holding.load);
    }
    found->await_reader();
    found->shard.set_smoothing(holding.smoothing, holding.period);
    found->shard.allow_one_group(!holding.next);
    found->forget_halos_unless_for(holding);
    return *found;
  }

  void drop_unused() {
    const Holding& holding = setup.holding;
    loaded.remove_if([&](const Loaded& one) {
      return (one.input != holding.input && one.input != holding.next && one.input != ahead) || !one.suits(holding);
    });
  }

  World world;
  std::shared_ptr<OpenInputs> inputs;
  Setup setup;
  Marks no_marks;
  std::optional<Input> ahead;
  std::list<Loaded> loaded;  // The one or two outputs in use, and the one ahead.
  Shard* shard = nullptr;    // Null until a setup has succeeded.
  Shard* next = nullptr;
  atlas::PagedAtlas* paged = nullptr;  // It then takes the shard's place.
  std::optional<Between> between;
  std::unique_ptr<Renderer> renderer;
  std::vector<ValueMap> maps;
  bool has_streamed = false;
};

Engine::Engine(World world, std::shared_ptr<OpenInputs> inputs) : state_(std::make_unique<State>()) {
  state_->world = std::move(world);
  state_->inputs = std::move(inputs);
}

Engine::~Engine() = default;

bool Engine::holds(const Holding& holding) const {
  return state_->shard != nullptr && state_->setup.holding == holding;
}

void Engine::configure(const Setup& setup) {
  State& s = *state_;
  const Holding& holding = setup.holding;
  if (holding.backend != s.setup.holding.backend) s.renderer.reset();
  const bool same = holds(holding);
  s.setup = setup;
  if (!same) {
    s.between.reset();
    s.shard = s.next = nullptr;
    s.paged = nullptr;
    renderer();  // A back end that is absent fails before anything is read.
    s.drop_unused();
    if (holding.next) s.next = &s.output(*holding.next).shard;
    Loaded& output = s.output(holding.input);
    if (holding.next) s.between.emplace(output.shard, *s.next, holding.period);
    if (hubble::is_paged(holding, *output.snapshot)) s.paged = &output.as_paged();
    s.shard = &output.shard;
  }
  if (s.paged != nullptr) s.paged->stock.set_memory(setup.memory);
  if (s.between) s.between->set_fraction(setup.between);
}

void Engine::load(const Selection& selection, std::vector<std::string> quantities) {
  quantities = with_cuts(std::move(quantities), selection);
  if (atlas::PagedAtlas* paged = state_->paged) {
    paged->include(selection);
    if (std::ranges::any_of(quantities, reads_marks)) paged->stock.set_marks(marks());
    return;
  }
  refuse_atlas_beyond_memory(setup(), shard(), selection);
  const bool needs_halos = setup().holding.halo_search && std::ranges::any_of(quantities, reads_halos);
  if (needs_halos) find_halos();
  for (Shard* shard : {state_->shard, state_->next}) {
    if (shard == nullptr) continue;
    shard->load(selection, quantities);
    // Between two outputs the haloes are the earlier one's, so the later one needs no search.
    for (Group& group : shard->groups()) {
      if (needs_halos && !group.has(halo_name)) group.set(halo_name, Field(no_halo));
    }
    if (std::ranges::any_of(quantities, reads_marks)) marks().apply(*shard, selection);
  }
}

void Engine::load(const std::vector<Layer>& layers) {
  for (const Layer& layer : layers) load(layer.selection, quantities_of(layer));
}

void Engine::load_ahead(const Input& input, const std::vector<Layer>& layers) {
  State& s = *state_;
  if (s.ahead == input || s.paged != nullptr) return;
  s.ahead = input;
  s.drop_unused();
  try {
    Loaded& output = s.output(input);
    const auto read = [&shard = output.shard, layers] {
      for (const Layer& layer : layers) shard.load(layer.selection, with_cuts(quantities_of(layer), layer.selection));
    };
    // Ranks must make their collective calls in one order, so only a world of one can do this beside its frames.
    s.world.size() > 1 ? read() : output.read_in_background(read);
  } catch (const Error& error) {
    if (error.fault() == Fault::bug) throw;
  }
}

std::span<const ValueMap> Engine::draw(const Interaction& interaction) {
  State& s = *state_;
  load(interaction.layers);
  if (s.paged != nullptr) {
    renderer().draw(s.paged->supply, interaction, s.maps);
  } else {
    renderer().draw(s.between ? static_cast<Particles&>(*s.between) : shard(), interaction, s.maps);
  }
  return s.maps;
}

std::pair<std::span<const ValueMap>, Box> Engine::stream(const Interaction& interaction) {
  const Box bounds = renderer().stream(shard().snapshot(), setup().holding.load, interaction, state_->maps);
  state_->has_streamed = true;
  return {state_->maps, bounds};
}

bool Engine::has_streamed() const { return state_->has_streamed; }

Subject Engine::subject(const Selection& selection, const Observer& observer) {
  load(selection);
  return {shard(),
          selection,
          setup().holding.period,
          observer,
          state_->between ? &*state_->between : nullptr,
          is_paged() ? &state_->paged->pager : nullptr};
}

std::shared_ptr<const HaloCatalog> Engine::find_halos() {
  const Holding& holding = setup().holding;
  HUBBLE_CHECK(holding.halo_search.has_value(), "no search for haloes was asked for");
  Loaded& output = state_->output(holding.input);
  if (!output.halos) {
    HaloCatalog found = hubble::find_halos({output.shard, {}, holding.period}, *holding.halo_search, holding.smoothing);
    output.halos = std::make_shared<const HaloCatalog>(world().is_master() ? std::move(found) : HaloCatalog{});
  }
  return output.halos;
}

const World& Engine::world() const { return state_->world; }
const Setup& Engine::setup() const { return state_->setup; }
const Marks& Engine::marks() const { return setup().marks ? *setup().marks : state_->no_marks; }
Shard& Engine::shard() { return *state_->shard; }
bool Engine::is_paged() const { return state_->paged != nullptr; }
const Box& Engine::bounds() const { return is_paged() ? state_->paged->bounds() : state_->shard->bounds(); }
uint64_t Engine::count() const { return is_paged() ? state_->paged->count() : state_->shard->count(); }

Renderer& Engine::renderer() {
  if (!state_->renderer) {
    const std::shared_ptr<const ArraySnapshot>& arrays = state_->inputs->arrays();
    state_->renderer =
        std::make_unique<Renderer>(state_->world, setup().holding.backend, arrays ? arrays->gpu() : std::nullopt);
  }
  return *state_->renderer;
}

}  // namespace hubble
