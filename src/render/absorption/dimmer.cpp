#include "render/absorption/dimmer.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "render/absorption/card_veil.hpp"
#include "render/absorption/placing.hpp"
#include "render/plan.hpp"

namespace hubble {
namespace {

constexpr size_t specks_a_stretch = 400;  // Of the dust, and of each kind of light.
static_assert(4 * specks_a_stretch * DepthPlanes::most_stretches < Sighting::most);

double drawn_of(const LayerRequest& request, const Supplied& supplied) {
  const Portion portion = request.interaction.portion;
  return (portion.to - portion.from) * supplied.likeness.share;
}

Recipe recipe_for(const LayerRequest& request) { return recipe_of(request.layer, request.reading.of_quantity()); }

void start_map(const LayerRequest& request, ValueMap& map, bool is_master) {
  map.reshape(request.interaction.view.size, recipe_for(request), request.reading.of_quantity());
  parallel_ranges(is_master ? map.planes().pixels : 0, 1 << 16, [&](size_t begin, size_t end, int) {
    fill_empty(map.recipe().rule, map.planes().part(begin, end - begin));
  });
}

}  // namespace

Dimmer::Dimmer(LayerDrawer& drawer) : drawer_(drawer) {
  const World& world = drawer.world();
  const double own = static_cast<double>(available_memory()) / 4 / world.ranks_on_node();
  room_ = std::min(1e9, world.reduced(own, Reduction::min));
}

void Dimmer::on_master(const Sitting& sitting, const std::function<void()>& work) {
  const Stopwatch watch;
  const World& world = drawer_.world();
  const std::exception_ptr failure = world.attempt([&] {
    if (world.is_master() && !sitting.error) work();
  });
  if (failure) sitting.error = failure;
  drawer_.times.merge += watch.milliseconds();
}

// Its amounts are in the units of the layer's map, times square pixels.
std::vector<Speck> Dimmer::sample(const Sitting& sitting, const LayerRequest& request) {
  const Interaction& interaction = request.interaction;
  const World& world = drawer_.world();
  DepthSampler sampler(specks_a_stretch * std::min(interaction.count_planes(), DepthPlanes::most_stretches),
                       request.layer.absorbs, hints_[&request.layer - interaction.layers.data()]);
  const Supplied supplied = sitting.supply.supply(request, [&](const LayerTurn& turn) {
    if (turn.only_counts) return;
    const Scaling scaling(interaction.view, request.layer, request.reading.of_quantity(), request.plugins);
    const std::vector<Pass> passes = passes_of(turn, scaling, world);
    world.together([&] {
      for (const Pass& pass : passes) {
        const Plan plan = scaling.plan(pass, turn.portion);
        const std::vector<Batch> batches = cut_turn(turn, scaling, pass, plan);
        sampler.add(drawer_.projector_for(plan, batches), plan, batches, Scaling::exponent_of_weights(pass));
      }
    });
  });
  std::vector<Speck> specks = sampler.finish(world);
  const double pixel = interaction.view.pixel();
  for (Speck& speck : specks) speck.amount = speck.amount / pixel / pixel / drawn_of(request, supplied);
  return specks;
}

DepthPlanes Dimmer::place(const Sitting& sitting, const Part& dust, std::span<const Part> lights) {
  const std::vector<Speck> of_dust = sample(sitting, dust.request);
  if (of_dust.empty()) return {};
  std::vector<Speck> of_light;
  // Bands and the like lie where the first layer of their particles does. Other particles count as much as those.
  for (size_t i = 0; i < lights.size(); ++i) {
    const Selection& selection = lights[i].request.layer.selection;
    const auto has_the_same = [&](const Part& other) { return other.request.layer.selection == selection; };
    if (std::ranges::any_of(lights.first(i), has_the_same)) continue;
    std::vector<Speck> own = sample(sitting, lights[i].request);
    double total = 0;
    for (const Speck& speck : own) total += speck.amount;
    for (const Speck& speck : own) of_light.emplace_back(speck).amount /= total;
  }
  const Interaction& interaction = dust.request.interaction;
  const World& world = drawer_.world();
  DepthPlanes planes;
  world.together([&] {
    if (!world.is_master()) return;
    planes = place_planes(of_light, of_dust, for_kernels(interaction.view.camera()), interaction.count_planes());
  });
  return world.broadcast_value(planes);
}

// They are nearly equal, and have at most so many planes each.
std::vector<Stack> Dimmer::rounds_of(int most) const {
  std::vector<Stack> rounds;
  for (int first = 0, left = (planes_.count + most - 1) / most; left > 0; --left) {
    const int count = (planes_.count - first + left - 1) / left;
    rounds.push_back({.sheets = count, .shape = LineShape::cic, .low = 1.0 * first, .depths = planes_});
    first += count;
  }
  return rounds;
}

int Dimmer::planes_that_fit_master(const Interaction& interaction, std::span<const Part> lights) const {
  int floats = 1;  // For each pixel of a plane.
  for (const Part& light : lights) floats = std::max(floats, 1 + recipe_for(light.request).planes);
  const auto allowed = static_cast<double>(interaction.memory_of_planes);
  const double room = allowed > 0 ? std::min(room_, allowed) : room_;
  const double fitting = room / static_cast<double>(interaction.view.size.area() * floats * sizeof(float));
  return static_cast<int>(std::clamp<double>(fitting, 1, planes_.count));
}

void Dimmer::dim_on_master(const Sitting& sitting, Part& dust, std::span<Part> lights) {
  const World& world = drawer_.world();
  world.together([&] {
    if (dust.map != nullptr) start_map(dust.request, *dust.map, world.is_master());
    for (const Part& light : lights) start_map(light.request, *light.map, world.is_master());
    if (world.is_master()) veil_.clear(dust.request.interaction.view.size.area());
  });
  for (const Stack& round : rounds_of(planes_that_fit_master(dust.request.interaction, lights))) {
    dust.supplied = drawer_.draw(sitting, dust.request, dust_, {round});
    on_master(sitting, [&] { veil_.meet(dust_, drawn_of(dust.request, dust.supplied)); });
    for (Part& light : lights) {
      light.supplied = drawer_.draw(sitting, light.request, light_, {round});
      on_master(sitting, [&] { veil_.show(light_, light.request.layer.opacity, *light.map); });
    }
    on_master(sitting, [&] { veil_.pass(dust.map); });
  }
}

// It returns false if the ranks are several, or if a GPU cannot do all the work.
bool Dimmer::dim_on_card(const Sitting& sitting, Part& dust, std::span<Part> lights) {
  const World& world = drawer_.world();
  if (world.size() > 1) return false;
  CardVeil* veil = nullptr;
  int fitting = 0;
  world.together([&] {
    veil = drawer_.gpu() != nullptr ? drawer_.gpu()->veil() : nullptr;
    if (veil != nullptr) fitting = veil->clear(dust.request.interaction.view.size.area(), planes_.count);
  });
  if (fitting == 0) return false;
  const std::vector<Stack> rounds = rounds_of(fitting);
  const auto draw = [&](const Stack& round, Part& part) {
    const auto flatten = [&](Projector& projector, const Plan& plan, auto batches, int exponent, ValueMap& map) {
      if (projector.veil() == nullptr) veil = nullptr;
      if (veil == nullptr) return;
      if (&part == &dust) {
        veil->meet(plan, batches, exponent, map);
      } else {
        veil->show(plan, batches, part.request.layer.opacity / drawn_of(dust.request, dust.supplied), map);
      }
      if (&map != part.map) veil->finish();  // It is about to be merged into that.
    };
    const bool starts_map = part.map != nullptr && &round == rounds.data();
    part.supplied = drawer_.draw(sitting, part.request, starts_map ? *part.map : light_, {round, flatten});
    if (part.map != nullptr && !starts_map) on_master(sitting, [&] { part.map->merge(light_); });
  };
  for (size_t i = 0; i < rounds.size() && veil != nullptr; ++i) {
    if (i > 0) on_master(sitting, [&] { veil->pass(); });
    draw(rounds[i], dust);
    for (Part& light : lights) draw(rounds[i], light);
  }
  if (veil != nullptr) on_master(sitting, [&] { veil->finish(); });
  return veil != nullptr;
}

void Dimmer::draw_planes(const Sitting& sitting, Part& dust, std::span<Part> lights) {
  if (!dim_on_card(sitting, dust, lights)) dim_on_master(sitting, dust, lights);
  if (dust.map != nullptr) dust.map->set_likeness(dust.supplied.likeness);
  for (const Part& light : lights) {
    Likeness likeness = light.supplied.likeness;
    likeness.include(dust.supplied.likeness);
    likeness.share = light.supplied.likeness.share;
    likeness.is_merged |= !dust.supplied.likeness.is_exact() && likeness.is_exact();
    light.map->set_likeness(likeness);
  }
}

// The probes take finer particles for both the light and the dust, so the error is that of what is seen.
void Dimmer::measure_error(const Sitting& sitting, const Part& dust, const Part& light) {
  const auto together = [](const Supplied& one, const Supplied& other) {
    Supplied both{
        one.likeness, {one.tally.points + other.tally.points, one.tally.particles + other.tally.particles}, 1};
    both.likeness.include(other.likeness);
    const auto lacks_gauge = [](const Supplied& own) { return !own.likeness.is_exact() && own.gauge == nullptr; };
    if (!lacks_gauge(one) && !lacks_gauge(other)) both.gauge = one.gauge != nullptr ? one.gauge : other.gauge;
    both.can_probe = one.can_probe && other.can_probe;
    return both;
  };
  Supplied supplied = together(light.supplied, dust.supplied);
  supplied.can_probe &= !light.request.interaction.is_hasty;
  drawer_.measure_error(sitting, light.request, supplied, *light.map, [&](const Probe& probe, ValueMap& map) {
    const auto probed = [&](Part part, ValueMap* its_map) {
      if (part.supplied.budget > 0) part.request.probe = {part.supplied.budget * probe.budget, probe.is_finer};
      return Part{part.request, its_map};
    };
    Part own_dust = probed(dust, nullptr), own_light = probed(light, &map);
    draw_planes(sitting, own_dust, {&own_light, 1});
    return together(own_light.supplied, own_dust.supplied);
  });
}

bool Dimmer::draw(const Sitting& sitting, std::vector<ValueMap>& maps) {
  const Interaction& interaction = sitting.interaction;
  const auto part_of = [&](size_t number) {
    const Layer& layer = interaction.layers[number];
    HUBBLE_CHECK(layer.mode == Mode::project && layer.stack.sheets == 0 && !layer.is_diagram(),
                 "layer {} cannot be dimmed", number);
    return Part{sitting.request_for(number), &maps[number]};
  };
  Part dust = part_of(maps.size() - 1);
  std::vector<Part> lights;
  for (size_t number = 0; number + 1 < maps.size(); ++number) {
    if (interaction.layers[number].opacity > 0) lights.push_back(part_of(number));
  }

  planes_ = place(sitting, dust, lights);
  if (planes_.count == 0) return false;
  draw_planes(sitting, dust, lights);
  for (const Part& light : lights) {
    if (light.map->likeness().is_merged) measure_error(sitting, dust, light);
  }
  return true;
}

}  // namespace hubble
