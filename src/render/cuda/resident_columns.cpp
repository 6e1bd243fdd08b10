#include "render/cuda/resident_columns.hpp"

#include <algorithm>
#include <vector>

namespace hubble::cuda {

// A new column may have the address of one that was freed, so the copies of those go first.
void ResidentColumns::begin_layer() {
  ++layer_;
  std::erase_if(copies_, [](const auto& entry) { return entry.second.original.expired(); });
}

bool ResidentColumns::want(const ColumnPtr& column) {
  const auto found = copies_.find(column.get());
  if (found != copies_.end()) found->second.wanted_by = layer_;
  return found != copies_.end();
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

bool ResidentColumns::hold(const std::set<ColumnPtr>& columns, size_t spare) {
  size_t missing = 0;
  for (const ColumnPtr& column : columns) missing += want(column) ? 0 : column->size() * sizeof(float);
  if (missing > 0 && !make_room(missing, spare)) return false;
  for (const ColumnPtr& column : columns) {
    if (want(column)) continue;
    const std::span<const float> values = column->values();
    Copy copy{column, Memory(), layer_};
    if (!copy.memory.reserve(values.size_bytes())) return false;  // Another rank was quicker.
    staging_.upload(copy.memory.as<float>(), values.size(), sizeof(float), [&](size_t first, size_t count, void* run) {
      std::copy_n(&values[first], count, static_cast<float*>(run));
    });
    copies_.emplace(column.get(), std::move(copy));
  }
  return true;
}

const float* ResidentColumns::address(const ColumnPtr& column) const {
  const auto found = copies_.find(column.get());
  return found != copies_.end() ? found->second.memory.as<float>() : nullptr;
}

}  // namespace hubble::cuda
