#pragma once

#include <algorithm>
#include <memory>

#include "dataset/halo_search.hpp"
#include "io/snapshot.hpp"

namespace hubble {

inline bool stores_halos(const SnapshotInfo& info) {
  return std::ranges::any_of(info.parts, [](const Part& part) { return part.has(halo_name); });
}

// A snapshot without its stored quantity `halo`, whose place the haloes that are found in it will take.
class WithoutHalos final : public Snapshot {
 public:
  explicit WithoutHalos(std::shared_ptr<const Snapshot> whole) : whole_(std::move(whole)), info_(whole_->info()) {
    for (Part& part : info_.parts)
      std::erase_if(part.quantities, [](const Quantity& one) { return one.name == halo_name; });
  }

  const SnapshotInfo& info() const override { return info_; }
  void read(size_t part, uint64_t first, size_t count, std::span<const Destination> destinations) const override {
    whole_->read(part, first, count, destinations);
  }
  bool is_single(size_t part, std::string_view quantity) const override { return whole_->is_single(part, quantity); }
  std::span<const uint64_t> own_runs(size_t part) const override { return whole_->own_runs(part); }

 private:
  std::shared_ptr<const Snapshot> whole_;
  SnapshotInfo info_;
};

}  // namespace hubble
