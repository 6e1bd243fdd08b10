#include "render/cuda/ferry.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "core/error.hpp"
#include "core/threads.hpp"

namespace hubble::cuda {
namespace {

size_t room_of_each(const std::set<ColumnPtr>& columns) {
  return Ferry::bytes / sizeof(float) / columns.size() / 64 * 64;
}

}  // namespace

bool Ferry::reserve() {
  return landing_.reserve(bytes) && buffers_[0].memory.reserve(bytes) && buffers_[1].memory.reserve(bytes);
}

const float* Ferry::address(const std::set<ColumnPtr>& columns, const ColumnPtr& column) const {
  return landing_.as<float>() + std::distance(columns.begin(), columns.find(column)) * room_of_each(columns);
}

std::vector<Piece> Ferry::carry(const std::set<ColumnPtr>& columns, std::span<const Piece* const> pieces,
                                cudaStream_t stream) {
  const size_t room = room_of_each(columns);
  std::vector<Piece> carried;
  uint32_t filled = 0;
  for (const Piece* piece : pieces) {
    if (filled + piece->count > room) break;
    carried.emplace_back(*piece).begin = filled;
    filled += piece->count;
  }
  HUBBLE_CHECK(!carried.empty(), "{} columns leave no room for a cell", columns.size());
  std::vector<const float*> sources;
  sources.reserve(columns.size());
  for (const ColumnPtr& column : columns) sources.push_back(column->values().data());

  const Load& load = buffers_.at(loads_++ % 2);
  check(cudaEventSynchronize(load.has_left.get()), "taking particles");
  auto* packed = load.memory.as<float>();
  parallel_ranges(carried.size(), carried.size() / 256 + 1, [&](size_t begin, size_t end, int) {
    for (size_t k = 0; k < sources.size(); ++k) {
      for (size_t i = begin; i < end; ++i)
        std::memcpy(packed + k * room + carried[i].begin, sources[k] + pieces[i]->begin,
                    carried[i].count * sizeof(float));
    }
  });
  for (size_t k = 0; k < sources.size(); ++k) {
    check(cudaMemcpyAsync(landing_.as<float>() + k * room, packed + k * room, filled * sizeof(float),
                          cudaMemcpyHostToDevice, stream),
          "taking particles");
  }
  check(cudaEventRecord(load.has_left.get(), stream), "taking particles");
  return carried;
}

}  // namespace hubble::cuda
