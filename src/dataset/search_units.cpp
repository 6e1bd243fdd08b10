#include "dataset/search_units.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace hubble {
namespace {

constexpr int octaves_a_search = 96;  // Of mass.

}  // namespace

std::vector<SearchUnits> units_for_search(const World& world, std::span<const Group* const> groups) {
  Magnitudes masses, coordinates;
  for (const Group* group : groups) {
    if (group->size() == 0) continue;
    masses.include(group->field("mass").magnitudes());
    for (const char* name : position_names) coordinates.include(group->field(name).magnitudes());
  }
  std::array ends{-masses.least, masses.most, coordinates.most};
  world.all_reduce(ends, Reduction::max);
  return units_for_search({-ends[0], ends[1]}, ends[2], typical_exponents(world, groups));
}

std::vector<SearchUnits> units_for_search(Magnitudes masses, double farthest, Typical typical) {
  // Densities reach far above the mean, and hardly below it.
  const auto suits = [&](int mass) { return mass - 3 * typical.length > -110 && mass - 3 * typical.length < 60; };
  const bool is_ordinary = masses.fit_floats() && typical.length > -70 && typical.length < 110 &&
                           (masses.empty() || (suits(typical.mass) && suits(std::ilogb(masses.most))));
  if (is_ordinary) return {{.needs_copies = farthest > farthest_coordinate}};
  if (masses.empty()) return {{.length = typical.length, .needs_copies = true}};

  std::vector<SearchUnits> searches;
  for (int low = std::ilogb(masses.least); low <= std::ilogb(masses.most); low += octaves_a_search) {
    const int high = std::min(low + octaves_a_search, std::ilogb(masses.most) + 1);
    searches.push_back({typical.length, (low + 3 * high) / 4, std::ldexp(1.0, low), std::ldexp(1.0, high), true});
  }
  return searches;
}

std::deque<Group> copies_in(const SearchUnits& units, std::span<const Group* const> groups) {
  std::deque<Group> copies;
  for (const Group* group : groups) {
    Group& copy = copies.emplace_back(group->family(), group->type(), Origin{},
                                      std::vector(group->cells().begin(), group->cells().end()), Buffer<uint32_t>());
    const auto set = [&](const char* name, auto changed) {
      if (!group->has(name)) return;
      const Field& field = group->field(name);
      copy.set(name, computed_field(group->cells(), [&](size_t first, std::span<double> values) {
                 field.read(first, values);
                 std::ranges::transform(values, values.begin(), changed);
               }));
    };
    const auto length_up_to = [per_unit = 1 / units.of_length()](double limit) {
      return [=](double value) -> double { return static_cast<float>(std::clamp(value * per_unit, -limit, limit)); };
    };
    for (int axis = 0; axis < 3; ++axis) {
      set(position_names[axis], length_up_to(farthest_coordinate));
      set(residual_names[axis], length_up_to(0x1p-24 * farthest_coordinate));
    }
    set("mass", [&](double mass) { return units.counted(mass); });
  }
  return copies;
}

}  // namespace hubble
