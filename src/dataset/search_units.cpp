#include "dataset/search_units.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace hubble {
namespace {

constexpr int octaves_a_search = 96;  // Of mass.

// Densities reach far above the mean, and hardly below it.
bool is_ordinary(Magnitudes masses, Typical typical) {
  const auto suits = [&](int mass) { return mass - 3 * typical.length > -110 && mass - 3 * typical.length < 60; };
  return masses.fit_floats() && typical.length > -70 && typical.length < 110 &&
         (masses.empty() || (suits(typical.mass) && suits(std::ilogb(masses.most))));
}

// Collective. Whether the cells' bounds already show that the typical numbers are ordinary, so that no particle need be
// read: most coordinates are within a few octaves of the largest, and any mass and length in that range would do.
bool is_plainly_ordinary(const World& world, std::span<const Group* const> groups, Magnitudes masses, double farthest) {
  constexpr int octaves = 10;
  if (masses.empty() || !std::isnormal(farthest)) return false;
  const int top = std::ilogb(farthest);
  double far_less_near = 0;
  for (const Group* group : groups) {
    for (size_t cell = 0; cell < group->cells().size(); ++cell) {
      const Box box = group->bounds(cell);
      const bool is_far = largest(glm::max(box.low, -box.high)) >= std::ldexp(1.0, top - octaves);
      far_less_near += (is_far ? 1.0 : -1.0) * group->cells()[cell].count;
    }
  }
  return world.reduced(far_less_near, Reduction::sum) > 0 && is_ordinary(masses, {top + 1, std::ilogb(masses.least)}) &&
         is_ordinary(masses, {top - octaves, std::ilogb(masses.most)});
}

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
  masses = {-ends[0], ends[1]};
  if (is_plainly_ordinary(world, groups, masses, ends[2])) return {{.needs_copies = ends[2] > farthest_coordinate}};
  return units_for_search(masses, ends[2], typical_exponents(world, groups));
}

std::vector<SearchUnits> units_for_search(Magnitudes masses, double farthest, Typical typical) {
  if (is_ordinary(masses, typical)) return {{.needs_copies = farthest > farthest_coordinate}};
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
