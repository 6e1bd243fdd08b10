#include "device/staging.hpp"

#include <algorithm>
#include <bit>

#include "core/threads.hpp"

namespace hubble::cuda {
namespace {

constexpr const char* doing = "copying particles";

void use_on_threads(const Staging::Use& use, size_t first, size_t count, size_t item_bytes, char* items) {
  parallel_ranges(count, (1 << 18) / item_bytes,
                  [&](size_t begin, size_t end, int) { use(first + begin, end - begin, items + begin * item_bytes); });
}

}  // namespace

void Staging::wait() const { check(cudaStreamSynchronize(stream_), doing); }

size_t Staging::prepare(size_t count, size_t item_bytes) {
  wait();  // A copy that was interrupted may still be under way.
  // Locking pages is slow, and so small arrays get small runs.
  const size_t bytes = std::clamp<size_t>(std::bit_ceil(count * item_bytes / 32), 1 << 16, 1 << 23);
  if (!memory_.reserve(2 * bytes)) check(cudaErrorMemoryAllocation, doing);
  return memory_.size() / 2 / item_bytes;
}

void Staging::upload(void* to, size_t count, size_t item_bytes, const Use& fill) {
  const size_t most = prepare(count, item_bytes);
  for (size_t first = 0; first < count; first += most) {
    const size_t size = std::min(most, count - first);
    use_on_threads(fill, first, size, item_bytes, run(first / most));
    wait();
    check(cudaMemcpyAsync(static_cast<char*>(to) + first * item_bytes, run(first / most), size * item_bytes,
                          cudaMemcpyHostToDevice, stream_),
          doing);
  }
  wait();
}

void Staging::download(const void* from, size_t count, size_t item_bytes, const Use& take) {
  const size_t most = prepare(count, item_bytes);
  const auto send_for = [&](size_t first) {
    if (first >= count) return;
    check(cudaMemcpyAsync(run(first / most), static_cast<const char*>(from) + first * item_bytes,
                          std::min(most, count - first) * item_bytes, cudaMemcpyDeviceToHost, stream_),
          doing);
  };
  send_for(0);
  for (size_t first = 0; first < count; first += most) {
    wait();
    send_for(first + most);
    use_on_threads(take, first, std::min(most, count - first), item_bytes, run(first / most));
  }
}

}  // namespace hubble::cuda
