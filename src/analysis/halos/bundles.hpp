// Brings together what all cells of all ranks have of each halo, in one exchange for all the haloes.
// Haloes are known by an index from 0, and are dealt to the ranks in turn: each has one *owner*.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/threads.hpp"
#include "space/parcels.hpp"

namespace hubble::halos {

// Items of one halo that lie in a row.
template <class T>
struct Bundle {
  uint32_t halo = 0;
  std::span<T> items;
};

// What one cell has to give: the items of one halo after those of another.
template <class T>
struct Yield {
  std::vector<T> items;
  std::vector<std::pair<uint32_t, size_t>> ends;  // Each halo, and one past its last item.

  // The items that were added since the last call are this halo's.
  void close(uint32_t halo) {
    if (items.size() > (ends.empty() ? 0 : ends.back().second)) ends.emplace_back(halo, items.size());
  }
};

// The bundles point into the yields.
template <class T>
std::vector<Bundle<T>> bundles_of(std::vector<Yield<T>>& yields) {
  std::vector<Bundle<T>> bundles;
  for (Yield<T>& yield : yields) {
    size_t begin = 0;
    for (const auto& [halo, end] : yield.ends) {
      bundles.push_back({halo, std::span(yield.items).subspan(begin, end - begin)});
      begin = end;
    }
  }
  return bundles;
}

// All the bundles of the haloes that this rank owns. In a world of one they still point into the yields.
template <class T>
class Owned {
 public:
  // Collective.
  Owned(const World& world, std::vector<Bundle<T>> bundles) : bundles_(std::move(bundles)) {
    if (world.size() > 1) exchange(world);
    world.together([&] {
      std::ranges::sort(bundles_, {}, &Bundle<T>::halo);
      for (size_t i = 0; i < bundles_.size(); ++i) {
        if (i == 0 || bundles_[i].halo != bundles_[i - 1].halo) starts_.push_back(i);
      }
      starts_.push_back(bundles_.size());
    });
  }

  // Calls take(halo, items) on many threads, for each halo that has items. They are a copy, in no fixed order.
  template <class Take>
  void for_each(Take take) const {
    std::vector<std::vector<T>> rooms(thread_count());
    parallel_ranges(starts_.size() - 1, 8, [&](size_t begin, size_t end, int thread) {
      std::vector<T> items = std::move(rooms[thread]);
      for (size_t k = begin; k < end; ++k) {
        items.clear();
        for (size_t i = starts_[k]; i < starts_[k + 1]; ++i)
          items.insert(items.end(), bundles_[i].items.begin(), bundles_[i].items.end());
        take(bundles_[starts_[k]].halo, std::span(items));
      }
      rooms[thread] = std::move(items);
    });
  }

 private:
  struct Tag {
    uint64_t halo;
    uint64_t count;
  };

  void exchange(const World& world) {
    const auto owner_of = [ranks = world.size()](const Bundle<T>& bundle) { return bundle.halo % ranks; };
    space::Parcels<Tag> tags{{}, std::vector<uint64_t>(world.size())};
    space::Parcels<T> items{{}, tags.counts};
    world.together([&] {
      std::ranges::sort(bundles_, {}, owner_of);
      for (const Bundle<T>& bundle : bundles_) {
        ++tags.counts[owner_of(bundle)];
        items.counts[owner_of(bundle)] += bundle.items.size();
      }
      tags.items = Buffer<Tag>(tags.size());
      items.items = Buffer<T>(items.size());
      T* next = items.items.data();
      for (size_t i = 0; i < bundles_.size(); ++i) {
        tags.items[i] = {bundles_[i].halo, bundles_[i].items.size()};
        next = std::ranges::copy(bundles_[i].items, next).out;
      }
    });
    tags = deliver(world, tags);
    received_ = deliver(world, items).items;
    bundles_.clear();
    T* next = received_.data();
    for (const auto& [halo, count] : tags.items) {
      bundles_.push_back({static_cast<uint32_t>(halo), {next, count}});
      next += count;
    }
  }

  std::vector<Bundle<T>> bundles_;  // By halo.
  std::vector<size_t> starts_;      // Each halo's first bundle, and then their number.
  Buffer<T> received_;
};

// Collective. Every rank gets the value that each halo has on its owner.
template <class T>
void share_from_owners(const World& world, std::vector<T>& values) {
  const auto ranks = static_cast<size_t>(world.size());
  if (ranks == 1) return;
  std::vector<T> own;
  for (size_t halo = world.rank(); halo < values.size(); halo += ranks) own.push_back(values[halo]);
  const std::vector<std::vector<T>> all = world.all_gather(own);
  for (size_t halo = 0; halo < values.size(); ++halo) values[halo] = all[halo % ranks][halo / ranks];
}

}  // namespace hubble::halos
