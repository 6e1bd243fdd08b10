#include "render/cuda/resident_columns.hpp"

#include <algorithm>
#include <vector>

#include "device/staging.hpp"

namespace hubble::cuda {
namespace {

void upload(std::span<const float> values, float* to, cudaStream_t stream) {
  // Locking pages takes longer than copying a short column, and an atlas has thousands of those.
  constexpr size_t short_column_bytes = 16 << 20;
  if (values.size_bytes() <= short_column_bytes) {
    return check(cudaMemcpyAsync(to, values.data(), values.size_bytes(), cudaMemcpyHostToDevice, stream),
                 "copying particles");
  }
  Staging(stream).upload(to, values.size(), sizeof(float), [&](size_t first, size_t count, void* run) {
    std::copy_n(&values[first], count, static_cast<float*>(run));
  });
}

}  // namespace

void ResidentColumns::want(const std::set<ColumnPtr>& columns) {
  ++layer_;
  std::erase_if(copies_, [](const auto& entry) { return entry.first.expired(); });
  for (const ColumnPtr& column : columns) {
    if (const auto found = copies_.find(column); found != copies_.end()) found->second.wanted_by = layer_;
  }
}

// Nothing goes unless that helps.
bool ResidentColumns::make_room(size_t bytes, size_t spare) {
  size_t held = 0, unwanted = 0;
  std::vector<decltype(copies_)::iterator> may_go;
  for (auto entry = copies_.begin(); entry != copies_.end(); ++entry) {
    held += entry->second.memory.size();
    if (entry->second.wanted_by == layer_) continue;
    unwanted += entry->second.memory.size();
    may_go.push_back(entry);
  }
  const size_t reachable = held + free_bytes();
  const size_t most = std::min(reachable - std::min(reachable, spare), allowed_bytes());
  if (held - unwanted + bytes > most) return false;
  std::ranges::sort(may_go, {}, [](auto entry) { return entry->second.wanted_by; });
  for (auto next = may_go.begin(); held + bytes > most; ++next) {
    held -= (*next)->second.memory.size();
    copies_.erase(*next);
  }
  return true;
}

void ResidentColumns::hold(const std::set<ColumnPtr>& columns, size_t spare, cudaStream_t stream) {
  size_t missing = 0;
  for (const ColumnPtr& column : columns) missing += copies_.contains(column) ? 0 : column->size() * sizeof(float);
  if (missing == 0 || !make_room(missing, spare)) return;
  for (const ColumnPtr& column : columns) {
    if (copies_.contains(column)) continue;
    const std::span<const float> values = column->values();
    Copy copy{Memory(), layer_};
    if (!copy.memory.reserve(values.size_bytes())) return;  // Another rank was quicker.
    upload(values, copy.memory.as<float>(), stream);
    copies_.emplace(column, std::move(copy));
  }
}

const float* ResidentColumns::address(const ColumnPtr& column) const {
  const auto found = copies_.find(column);
  return found != copies_.end() ? found->second.memory.as<float>() : nullptr;
}

}  // namespace hubble::cuda
