#include "dataset/clouds.hpp"

#include <algorithm>
#include <array>

#include "card/array.hpp"

namespace hubble {
namespace {

using space::ParticleColumns;

// Reads a run of slots, a column at a time.
void read_points(const Group& group, size_t first, std::span<space::Point> points) {
  std::array<double, 256> room;
  for (size_t done = 0; done < points.size(); done += room.size()) {
    const std::span<space::Point> some = points.subspan(done, std::min(room.size(), points.size() - done));
    const std::span<double> values = std::span(room).first(some.size());
    for (size_t axis = 0; axis < 3; ++axis) {
      group.field(position_names[axis]).read(first + done, values);
      for (size_t i = 0; i < some.size(); ++i) some[i].at[axis] = values[i];
      if (!group.has(residual_names[0])) continue;
      group.field(residual_names[axis]).read(first + done, values);
      for (size_t i = 0; i < some.size(); ++i) some[i].at[axis] += values[i];
    }
    group.field("mass").read(first + done, values);
    for (size_t i = 0; i < some.size(); ++i) some[i].label = {static_cast<float>(values[i]), 0};
  }
}

std::optional<ParticleColumns> columns_of(const Group& group, int gpu) {
  bool is_plain = true;
  const auto column = [&](const char* name) -> ParticleColumns::Column {
    if (!group.has(name)) return {};
    const Field& field = group.field(name);
    if (field.is_constant()) return {.offset = field.offset()};
    const auto& [stored, factor] = field.terms()[0];
    is_plain = is_plain && field.terms().size() == 1 && !stored->is_wide();
    const float* there = stored->address_on(gpu);
    return {there != nullptr ? there : stored->values().data(), factor, field.offset(), there == nullptr};
  };
  ParticleColumns particles{.count = group.size(), .mass = column("mass")};
  for (size_t axis = 0; axis < 3; ++axis) {
    particles.position[axis] = column(position_names[axis]);
    particles.residual[axis] = column(residual_names[axis]);
  }
  return is_plain ? std::optional(particles) : std::nullopt;
}

}  // namespace

std::vector<space::Cloud> clouds_of(std::span<const Group* const> groups) {
  std::vector<space::Cloud> clouds;
  for (const Group* group : groups) {
    const auto read = [group](size_t first, std::span<space::Point> points) { read_points(*group, first, points); };
    clouds.push_back({group->size(), group->cells(), group->tree(), read});
  }
  return clouds;
}

std::optional<std::vector<ParticleColumns>> columns_for(const space::GpuSearch& gpu,
                                                        std::span<const Group* const> groups) {
  std::vector<ParticleColumns> parts;
  size_t count = 0;
  for (const Group* group : groups) {
    if (group->size() == 0) continue;
    const std::optional<ParticleColumns> part = columns_of(*group, gpu.gpu());
    count += group->size();
    if (!part || count > gpu.capacity()) return std::nullopt;
    parts.push_back(*part);
  }
  return parts;
}

std::optional<int> gpu_that_holds(std::span<const Group* const> groups) {
  for (const Group* group : groups) {
    if (group->order_on_card() != nullptr) return group->order_on_card()->gpu();
  }
  return std::nullopt;
}

}  // namespace hubble
