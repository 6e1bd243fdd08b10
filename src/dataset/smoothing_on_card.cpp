#include "dataset/smoothing_on_card.hpp"

#include <algorithm>
#include <future>

#include "card/cells.hpp"
#include "core/local_context.hpp"
#include "core/touch.hpp"
#include "dataset/clouds.hpp"
#include "space/neighbors/smooth.hpp"

namespace hubble {
namespace {

using space::GpuSearch;

Field field_of_result(const GpuSearch& gpu, GpuSearch::Result result, size_t first, const Group& group) {
  Strided numbers(gpu.address_of(result) + first);
  numbers.first.gpu = gpu.gpu();
  return Field(
      std::make_shared<const Column>(card::keep(numbers, group.size(), group.cells()[0].count), group.cells()));
}

}  // namespace

std::optional<SearchOnCard> SearchOnCard::of(GpuSearch& gpu, std::span<const Group* const> groups) {
  std::optional<std::vector<space::ParticleColumns>> parts = columns_for(gpu, groups);
  if (!parts) return std::nullopt;
  SearchOnCard search(gpu, groups);
  search.parts_ = std::move(*parts);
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
