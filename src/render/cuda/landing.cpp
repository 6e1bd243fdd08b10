#include "render/cuda/landing.hpp"

#include <algorithm>

#include "core/threads.hpp"

namespace hubble::cuda {
namespace {

constexpr size_t slots = 8;
constexpr size_t floats_a_slot = size_t{1} << 19;

}  // namespace

Landing::Landing() {
  if (!memory_.reserve(slots * floats_a_slot * sizeof(float))) check(cudaErrorMemoryAllocation, "starting");
  for (size_t slot = 0; slot < slots; ++slot) filled_.push_back(make_event());
}

void Landing::read_back(Planes from, Planes to, cudaStream_t stream) {
  const size_t parts_a_plane = (to.pixels + floats_a_slot - 1) / floats_a_slot, parts = parts_a_plane * to.count;
  const auto part_of = [&](Planes planes, size_t part) {
    const size_t first = part % parts_a_plane * floats_a_slot;
    return planes[static_cast<int>(part / parts_a_plane)].subspan(first, std::min(floats_a_slot, to.pixels - first));
  };
  const auto slot_of = [&](size_t part) { return memory_.as<float>() + part % slots * floats_a_slot; };
  for (size_t part = 0, asked = 0; part < parts; ++part) {
    for (; asked < std::min(parts, part + slots); ++asked) {
      const std::span<const float> source = part_of(from, asked);
      check(cudaMemcpyAsync(slot_of(asked), source.data(), source.size_bytes(), cudaMemcpyDeviceToHost, stream),
            "drawing");
      check(cudaEventRecord(filled_[asked % slots].get(), stream), "drawing");
    }
    check(cudaEventSynchronize(filled_[part % slots].get()), "drawing");
    const std::span<float> target = part_of(to, part);
    parallel_ranges(target.size(), floats_a_slot / 32, [&](size_t begin, size_t end, int) {
      std::copy(slot_of(part) + begin, slot_of(part) + end, &target[begin]);
    });
  }
}

}  // namespace hubble::cuda
