#include "render/cuda/resident_columns.hpp"

#include <cstdlib>

namespace hubble::cuda {

bool ResidentColumns::has_room_for(const std::set<ColumnPtr>& columns) const {
  size_t missing = 0, held = 0;
  for (const ColumnPtr& column : columns) missing += copies_.contains(column) ? 0 : column->values().size_bytes();
  if (missing == 0) return true;
  for (const auto& [column, copy] : copies_) held += copy.size();
  const char* limit = std::getenv("HUBBLE_GPU_BYTES");
  if (limit != nullptr && static_cast<double>(held + missing) > std::strtod(limit, nullptr)) return false;
  size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total), "counting its memory");
  return missing <= free;
}

void ResidentColumns::keep_only(const std::set<ColumnPtr>& columns) {
  std::erase_if(copies_, [&](const auto& entry) { return !columns.contains(entry.first.lock()); });
}

bool ResidentColumns::hold(const std::set<ColumnPtr>& columns) {
  std::erase_if(copies_, [](const auto& entry) { return entry.first.expired(); });
  if (!has_room_for(columns)) {
    keep_only(columns);
    if (!has_room_for(columns)) return false;
  }
  for (const ColumnPtr& column : columns) {
    if (copies_.contains(column)) continue;
    const std::span<const float> values = column->values();
    Memory copy;
    if (!copy.reserve(values.size_bytes())) return false;  // Another rank was quicker.
    check(cudaMemcpy(copy.as<float>(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice), "taking particles");
    copies_.emplace(column, std::move(copy));
  }
  return true;
}

}  // namespace hubble::cuda
