#include "render/cuda/resident_columns.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/cancel.hpp"

namespace hubble::cuda {
namespace {

constexpr size_t floats_a_copy = size_t{1} << 26;  // They take some tens of milliseconds.

void upload(std::span<const float> values, float* to, cudaStream_t stream) {
  for (size_t done = 0; done < values.size(); done += floats_a_copy) {
    cancellation_point();
    const size_t bytes = std::min(values.size() - done, floats_a_copy) * sizeof(float);
    check(cudaMemcpyAsync(to + done, &values[done], bytes, cudaMemcpyHostToDevice, stream), "taking particles");
    check(cudaStreamSynchronize(stream), "taking particles");
  }
}

}  // namespace

bool ResidentColumns::has_room_for(const std::set<ColumnPtr>& columns) const {
  size_t missing = 0, held = 0;
  for (const ColumnPtr& column : columns) missing += copies_.contains(column) ? 0 : column->size() * sizeof(float);
  if (missing == 0) return true;
  for (const auto& [column, copy] : copies_) held += copy.size();
  const char* limit = std::getenv("HUBBLE_GPU_BYTES");
  if (limit != nullptr && static_cast<double>(held + missing) > std::strtod(limit, nullptr)) return false;
  return missing <= free_bytes();
}

void ResidentColumns::keep_only(const std::set<ColumnPtr>& columns) {
  std::erase_if(copies_, [&](const auto& entry) { return !columns.contains(entry.first.lock()); });
}

bool ResidentColumns::hold(const std::set<ColumnPtr>& columns, cudaStream_t stream) {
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
    upload(values, copy.as<float>(), stream);
    copies_.emplace(column, std::move(copy));
  }
  return true;
}

}  // namespace hubble::cuda
