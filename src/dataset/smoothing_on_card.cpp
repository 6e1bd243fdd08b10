#include "dataset/smoothing_on_card.hpp"

#include <algorithm>
#include <future>

#include "card/cells.hpp"
#include "core/local_context.hpp"
#include "core/touch.hpp"
#include "space/neighbors/smooth.hpp"

namespace hubble {
namespace {

using space::GpuSearch;
using space::ParticleColumns;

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

Field field_of_result(const GpuSearch& gpu, GpuSearch::Result result, size_t first, const Group& group) {
  Strided numbers(gpu.address_of(result) + first);
  numbers.first.gpu = gpu.gpu();
  return Field(
      std::make_shared<const Column>(card::keep(numbers, group.size(), group.cells()[0].count), group.cells()));
}

}  // namespace

std::optional<SearchOnCard> SearchOnCard::of(GpuSearch& gpu, std::span<const Group* const> groups) {
  SearchOnCard search(gpu, groups);
  size_t count = 0;
  for (const Group* group : groups) {
    if (group->size() == 0) continue;
    const std::optional<ParticleColumns> part = columns_of(*group, gpu.gpu());
    count += group->size();
    if (!part || count > gpu.capacity()) return std::nullopt;
    search.parts_.push_back(*part);
  }
  return search;
}

std::vector<space::Smoothed> SearchOnCard::to_host(Vec3 period, size_t neighbors, bool symmetric) const {
  std::vector<space::Smoothed> results;
  for (const Group* group : groups_) results.push_back({Buffer<float>(group->size()), Buffer<float>(group->size())});
  const space::Space space = take(period);
  // Getting the results' pages takes longer than filling them, so the CPU does it while the GPU searches.
  std::future<void> touched = std::async(std::launch::async, in_this_context([&] {
                                           for (space::Smoothed& result : results) {
                                             touch_pages(result.h);
                                             touch_pages(result.density);
                                           }
                                         }));
  search(space, neighbors, symmetric);
  touched.get();
  for (size_t i = 0, first = 0; i < groups_.size(); first += groups_[i++]->size()) {
    gpu_->fetch(GpuSearch::h, first, results[i].h.span());
    gpu_->fetch(GpuSearch::density, first, results[i].density.span());
  }
  return results;
}

bool SearchOnCard::can_stay() const {
  return std::ranges::all_of(groups_, [&](const Group* group) {
    return group->size() == 0 || (group->order_on_card() != nullptr && group->order_on_card()->gpu() == gpu_->gpu());
  });
}

std::vector<SmoothedFields> SearchOnCard::staying(Vec3 period, size_t neighbors, bool symmetric) const {
  search(take(period), neighbors, symmetric);
  std::vector<SmoothedFields> fields(groups_.size());
  for (size_t i = 0, first = 0; i < groups_.size(); first += groups_[i++]->size()) {
    if (groups_[i]->size() == 0) continue;
    fields[i] = {field_of_result(*gpu_, GpuSearch::h, first, *groups_[i]),
                 field_of_result(*gpu_, GpuSearch::density, first, *groups_[i])};
  }
  return fields;
}

space::Space SearchOnCard::take(Vec3 period) const {
  Box bounds;
  for (const Group* group : groups_) bounds.include(group->bounds());
  const space::Space space(period, bounds);
  gpu_->take(parts_, space);
  return space;
}

void SearchOnCard::search(const space::Space& space, size_t neighbors, bool symmetric) const {
  Progress progress(space::searching_task, gpu_->size() * (symmetric ? 2 : 1));
  gpu_->gather(space, neighbors, &progress);
  if (symmetric) gpu_->make_symmetric(space, &progress);
}

}  // namespace hubble
