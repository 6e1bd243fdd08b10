// A snapshot of particles that a test places by hand.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "io/snapshot.hpp"
#include "io/table.hpp"

namespace hubble::test {

struct PlantedPart {
  Family family = Family::dark;
  bool double_positions = false;
  std::vector<Vec3> positions;
  std::map<std::string, std::vector<double>> columns;  // "mass" at least.

  // Rounds as the file would, so that brute force sees the same numbers.
  void add(Vec3 position, double mass) {
    if (!double_positions) {
      for (int axis = 0; axis < 3; ++axis) position[axis] = single(position[axis]);
    }
    positions.push_back(position);
    columns["mass"].push_back(single(mass));
  }
  void add(Vec3 position, double mass, Vec3 velocity) {
    add(position, mass);
    for (int axis = 0; axis < 3; ++axis) columns[{'v', "xyz"[axis]}].push_back(single(velocity[axis]));
  }
  size_t size() const { return positions.size(); }
  double mass(size_t i) const { return columns.at("mass")[i]; }
  Vec3 velocity(size_t i) const { return {columns.at("vx")[i], columns.at("vy")[i], columns.at("vz")[i]}; }

  static double single(double value) {
    const volatile auto rounded = static_cast<float>(value);  // GCC 12's vectoriser drops a plain round trip.
    return rounded;
  }
};

class PlantedSnapshot final : public Snapshot {
 public:
  explicit PlantedSnapshot(std::vector<PlantedPart> parts, Vec3 period = Vec3{0}) : parts_(std::move(parts)) {
    info_.path = "planted";
    info_.period = period;
    for (const PlantedPart& planted : parts_) {
      Part part{.family = planted.family, .count = planted.size(), .double_positions = planted.double_positions};
      for (const char* axis : {"x", "y", "z"}) part.quantities.push_back({axis, {.length = 1}});
      for (const auto& column : planted.columns) part.quantities.push_back({column.first, {}});
      info_.parts.push_back(part);
    }
  }

  const SnapshotInfo& info() const override { return info_; }

  void read(size_t part, uint64_t first, size_t count, std::span<const Destination> destinations) const override {
    for (const Destination& destination : destinations) {
      const std::string name(destination.quantity);
      const double* column = name.size() == 1 && name >= "x" ? nullptr : parts_[part].columns.at(name).data();
      const auto fill = [&]<class T>(T* out) {
        for (size_t i = first; i < first + count; ++i) {
          *out++ = io::converted<T>(column != nullptr ? column[i] : parts_[part].positions[i][name[0] - 'x']);
        }
      };
      std::visit(fill, destination.values);
    }
  }

 private:
  std::vector<PlantedPart> parts_;
  SnapshotInfo info_;
};

inline std::shared_ptr<const Snapshot> plant(std::vector<PlantedPart> parts, Vec3 period = Vec3{0}) {
  return std::make_shared<PlantedSnapshot>(std::move(parts), period);
}

}  // namespace hubble::test
