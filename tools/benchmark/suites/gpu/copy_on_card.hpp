#pragma once

#include "dataset/arrays.hpp"
#include "device/cuda.hpp"
#include "searched.hpp"

namespace hubble::bench {

// The positions and masses as a caller's float arrays on the GPU.
inline std::shared_ptr<const ArraySnapshot> copy_on_card(const Searched& searched, Vec3 period) {
  OwnSet set{.count = searched.count()};
  for (const char* name : {"x", "y", "z", "mass"}) {
    const std::vector<float> values = searched.column(name);
    const size_t bytes = values.size() * sizeof(float);
    const auto memory = std::make_shared<cuda::Memory>();
    if (!memory->reserve(bytes)) cuda::refuse_bytes(bytes);
    cuda::check(cudaMemcpy(memory->as<float>(), values.data(), bytes, cudaMemcpyHostToDevice), "taking particles");
    Strided numbers(memory->as<const float>());
    numbers.first.gpu = 0;
    set.columns.push_back({name, {numbers, memory}});
  }
  return snapshot_of_arrays(World(), {.sets = {set}, .period = period});
}

}  // namespace hubble::bench
