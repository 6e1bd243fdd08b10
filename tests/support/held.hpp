// Planted particles, handed over as the ranks' own arrays.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "dataset/arrays.hpp"
#include "support/planted.hpp"

namespace hubble::test {

// Each rank copies its run alone. The runs are uneven, and of several ranks one has no particles of each part.
inline OwnArrays held_arrays(const World& world, const std::vector<PlantedPart>& parts, Vec3 period = Vec3{0}) {
  struct Memory {
    std::deque<std::vector<Vec3>> positions;
    std::deque<std::vector<float>> floats;
    std::deque<std::vector<uint64_t>> ids;
  };
  const auto memory = std::make_shared<Memory>();
  OwnArrays arrays{.period = period, .owner = memory};
  for (const PlantedPart& part : parts) {
    const auto start_of = [&, empty = static_cast<int>(arrays.sets.size()) % world.size()](int rank) {
      if (world.size() == 1) return static_cast<ptrdiff_t>(rank * part.size());
      const int before = rank - (rank > empty ? 1 : 0), holders = world.size() - 1;
      return static_cast<ptrdiff_t>(part.size() * before * before / holders / holders);
    };
    const ptrdiff_t begin = start_of(world.rank()), end = start_of(world.rank() + 1);
    OwnSet& set = arrays.sets.emplace_back(OwnSet{part.family, static_cast<uint64_t>(end - begin)});
    const auto& positions =
        memory->positions.emplace_back(part.positions.begin() + begin, part.positions.begin() + end);
    for (int axis = 0; axis < 3; ++axis) {
      const std::string name(1, "xyz"[axis]);
      if (part.double_positions) {
        set.columns.push_back({name, {positions.empty() ? nullptr : &positions[0][axis], sizeof(Vec3)}});
        continue;
      }
      std::vector<float>& values = memory->floats.emplace_back();
      for (const Vec3& position : positions) values.push_back(static_cast<float>(position[axis]));
      set.columns.push_back({name, values.data()});
    }
    for (const auto& [name, all] : part.columns) {
      if (name == "id") {
        set.columns.push_back({name, memory->ids.emplace_back(all.begin() + begin, all.begin() + end).data()});
      } else {
        set.columns.push_back({name, memory->floats.emplace_back(all.begin() + begin, all.begin() + end).data()});
      }
    }
  }
  return arrays;
}

inline std::shared_ptr<const ArraySnapshot> hold(const World& world, const std::vector<PlantedPart>& parts,
                                                 Vec3 period = Vec3{0}) {
  return snapshot_of_arrays(world, held_arrays(world, parts, period));
}

}  // namespace hubble::test
