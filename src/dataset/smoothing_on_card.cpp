#include "dataset/smoothing_on_card.hpp"

#include "card/cells.hpp"
#include "space/neighbors/smooth.hpp"

namespace hubble {
namespace {

using space::GpuSearch;
using space::ResidentParticles;

std::optional<ResidentParticles> resident(const Group& group, int gpu) {
  bool is_there = group.order_on_card() != nullptr;
  const auto column = [&](const char* name) -> ResidentParticles::Column {
    if (!group.has(name)) return {};
    const Field& field = group.field(name);
    if (field.is_constant()) return {.offset = field.offset()};
    const float* values = field.terms()[0].column->address_on(gpu);
    is_there = is_there && values != nullptr && field.terms().size() == 1;
    return {values, field.terms()[0].factor, field.offset()};
  };
  ResidentParticles particles{.count = group.size(), .mass = column("mass")};
  for (size_t axis = 0; axis < 3; ++axis) {
    particles.position[axis] = column(position_names[axis]);
    particles.residual[axis] = column(residual_names[axis]);
  }
  return is_there ? std::optional(particles) : std::nullopt;
}

Field field_of_result(const GpuSearch& gpu, GpuSearch::Result result, size_t first, const Group& group) {
  Strided numbers(gpu.address_of(result) + first);
  numbers.first.gpu = gpu.gpu();
  return Field(
      std::make_shared<const Column>(card::keep(numbers, group.size(), group.cells()[0].count), group.cells()));
}

}  // namespace

std::optional<std::vector<SmoothedFields>> smooth_on_card(GpuSearch& gpu, std::span<const Group* const> groups,
                                                          Vec3 period, size_t neighbors, bool symmetric) {
  std::vector<ResidentParticles> parts;
  size_t count = 0;
  Box bounds;
  for (const Group* group : groups) {
    if (group->size() == 0) continue;
    const std::optional<ResidentParticles> part = resident(*group, gpu.gpu());
    count += group->size();
    if (!part || count > gpu.capacity()) return std::nullopt;
    parts.push_back(*part);
    bounds.include(group->bounds());
  }
  space::smooth_resident(gpu, parts, space::Space(period, bounds), neighbors, symmetric);
  std::vector<SmoothedFields> fields(groups.size());
  for (size_t i = 0, first = 0; i < groups.size(); first += groups[i++]->size()) {
    if (groups[i]->size() == 0) continue;
    fields[i] = {field_of_result(gpu, GpuSearch::h, first, *groups[i]),
                 field_of_result(gpu, GpuSearch::density, first, *groups[i])};
  }
  return fields;
}

}  // namespace hubble
