// A halo's sphere grows shell by shell until its mean density falls. All haloes take each step together, and the owner
// of each sorts the particles of its shell. One shell is enough for most. A large halo takes a few, of which only a
// thin rim is sorted: a sphere that holds the mass M cannot be too thin before it has the volume M / density.
#include "analysis/halos/overdensity.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/halos/shells.hpp"
#include "io/critical_density.hpp"

namespace hubble::halos {
namespace {

constexpr double overdensity = 200;
constexpr double sorted_at_once = 2048;  // About so many particles are in a shell's rim.
constexpr double first_margin = 1.1;     // Over the radius that a halo's members would have at that density.
constexpr uint64_t most_in_noise = 32;
constexpr uint64_t fewest_in_batch = 1 << 22, most_batches = 16;

// The mass of a sphere of the wanted mean density, in the steps of a FixedPoint.
class Threshold {
 public:
  Threshold(double density, const FixedPoint& masses)
      : per_cube_(4 * std::numbers::pi / 3 * density / masses.value(1)) {}

  double mass_within(double radius2) const { return per_cube_ * radius2 * std::sqrt(radius2); }
  double radius_of(double mass) const { return std::cbrt(mass / per_cube_); }

 private:
  double per_cube_;
};

// One halo's growing sphere.
struct Growth {
  uint32_t halo = 0;
  Shell shell;
  int64_t mass = 0;  // Within the shell's inner radius.
  double particle_mass = 0;
  double noise = 0;             // The density of a sphere with less mass is that of chance.
  double last_chance = 0;       // A sphere of this radius that has never been dense enough is given up.
  bool has_been_dense = false;  // The very centre may be empty.
  bool is_done = false;

  void take(std::span<Neighbor> neighbors, const Threshold& threshold) {
    std::ranges::sort(neighbors, {}, &Neighbor::distance2);
    for (const Neighbor& neighbor : neighbors) {
      const double needed = threshold.mass_within(neighbor.distance2);
      if (has_been_dense && static_cast<double>(mass) < needed) return;
      mass += neighbor.mass;
      has_been_dense |= static_cast<double>(mass) >= std::max(needed, noise);
    }
  }

  void choose_next_shell(const Threshold& threshold) {
    const auto held = static_cast<double>(mass);
    const double reached = std::sqrt(shell.outer2);
    is_done = has_been_dense ? held < threshold.mass_within(shell.outer2) : reached >= last_chance;
    if (is_done) return;
    const double safe = has_been_dense ? std::max(reached, threshold.radius_of(held)) : reached;
    const double rim = has_been_dense ? std::clamp(sorted_at_once * particle_mass / held, 0.002, 0.25) : 0.25;
    shell = {shell.center, shell.outer2, has_been_dense ? safe * safe : shell.outer2, std::pow(safe * (1 + rim), 2)};
  }
};

Growth start_of_growth(uint32_t index, const Halo& halo, const Threshold& threshold, const FixedPoint& masses) {
  const double mass = halo.mass / masses.value(1), particle_mass = mass / static_cast<double>(halo.count);
  const double first = first_margin * threshold.radius_of(std::min(mass, sorted_at_once * particle_mass));
  return {.halo = index,
          .shell = {.center = halo.position, .outer2 = first * first},
          .particle_mass = particle_mass,
          .noise = particle_mass * static_cast<double>(std::min(most_in_noise, halo.count / 100)),
          .last_chance = threshold.radius_of(mass)};
}

// Collective.
void grow_once(const Population& population, std::vector<Growth>& growing, const Threshold& threshold,
               const FixedPoint& masses) {
  const World& world = population.world();
  std::vector<Shell> shells(growing.size());
  std::ranges::transform(growing, shells.begin(), &Growth::shell);
  std::vector<Yield<Neighbor>> yields;
  world.together([&] { yields = neighbors_in(shells, population.groups, population.subject.period, masses); });
  const Owned<Neighbor> owned(world, bundles_of(yields));
  world.together([&] {
    owned.for_each([&](uint32_t k, std::span<Neighbor> neighbors) { growing[k].take(neighbors, threshold); });
  });
  share_from_owners(world, growing);
  for (Growth& growth : growing) growth.choose_next_shell(threshold);
}

// The haloes that have a centre, in slabs along x, so that each batch needs little memory and reads few cells.
std::vector<std::vector<uint32_t>> batches_of(std::span<const Halo> halos, int ranks) {
  std::vector<uint32_t> order;
  uint64_t members = 0;
  for (uint32_t i = 0; i < halos.size(); ++i) {
    if (halos[i].mass > 0 && std::isfinite(halos[i].position.x)) order.push_back(i);
    members += halos[i].count;
  }
  const uint64_t most = std::max(fewest_in_batch * ranks, members / most_batches);
  if (members > most) std::ranges::stable_sort(order, {}, [&](uint32_t i) { return halos[i].position.x; });
  std::vector<std::vector<uint32_t>> batches(1);
  uint64_t held = 0;
  for (const uint32_t i : order) {
    if (held >= most) batches.emplace_back();
    held = (held >= most ? 0 : held) + halos[i].count;
    batches.back().push_back(i);
  }
  return batches;
}

}  // namespace

std::optional<double> critical_density(const SnapshotInfo& info, double expansion) {
  Units units = info.units;
  units.expansion = expansion;
  if (const std::optional<double> density = hubble::critical_density(units)) {
    conversion(units, dimensions::density, UnitSystem::physical);  // It warns of a unit that was guessed.
    return density;
  }
  // TIPSY's units have G = 1, whatever they are.
  if (!units.cosmological || !units.cosmology.known() || !info.format.starts_with("tipsy")) return std::nullopt;
  return 3 * std::pow(units.cosmology.hubble_at(expansion), 2) / (8 * std::numbers::pi) * std::pow(expansion, 3);
}

void measure_overdensities(const Population& population, std::span<Halo> halos) {
  const std::optional<double> critical = critical_density(population.info(), population.info().units.expansion);
  if (!critical || !std::isnormal(*critical)) return;
  const FixedPoint masses(population.mass(), 62);
  const Threshold threshold(overdensity * *critical, masses);
  for (const std::vector<uint32_t>& batch : batches_of(halos, population.world().size())) {
    std::vector<Growth> growing;
    growing.reserve(batch.size());
    for (const uint32_t i : batch) growing.push_back(start_of_growth(i, halos[i], threshold, masses));
    while (!growing.empty()) {
      grow_once(population, growing, threshold, masses);
      for (const Growth& growth : growing) {
        if (!growth.is_done) continue;
        const double mass = growth.has_been_dense ? static_cast<double>(growth.mass) : 0;
        halos[growth.halo].r200c = threshold.radius_of(mass);
        halos[growth.halo].m200c = masses.value(mass);
      }
      std::erase_if(growing, [](const Growth& growth) { return growth.is_done; });
    }
  }
}

}  // namespace hubble::halos
