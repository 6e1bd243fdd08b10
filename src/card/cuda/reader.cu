#include <mutex>

#include "card/array.hpp"
#include "card/cuda/grid.cuh"
#include "card/reader.hpp"

namespace hubble::card {
namespace {

template <class Word>
__global__ void pack(const char* first, ptrdiff_t stride, size_t count, const uint64_t* indices, void* to) {
  const size_t i = item();
  if (i >= count) return;
  const auto index = static_cast<ptrdiff_t>(indices != nullptr ? indices[i] : i);
  static_cast<Word*>(to)[i] = *reinterpret_cast<const Word*>(first + index * stride);
}

}  // namespace

void download(int gpu, const void* from, size_t bytes, void* to) {
  const cuda::DeviceScope scope(gpu);
  copy_to_host(to, from, bytes);
}

struct Reader::State {
  std::mutex mutex;
  cuda::Memory indices, packed;
};

Reader::Reader() : state_(std::make_unique<State>()) {}
Reader::~Reader() = default;

void Reader::read(const Strided& numbers, size_t count, const uint64_t* indices, void* to) {
  if (count == 0) return;
  const std::scoped_lock lock(state_->mutex);
  const cuda::DeviceScope scope(*numbers.first.gpu);
  uint64_t* sent = nullptr;
  if (indices != nullptr) {
    sent = reserved<uint64_t>(state_->indices, count);
    cuda::check(cudaMemcpy(sent, indices, count * sizeof(uint64_t), cudaMemcpyHostToDevice), doing);
  }
  const size_t size = size_of(numbers.first.type);
  char* packed = reserved<char>(state_->packed, count * size);
  const auto kernel = size == 1   ? pack<uint8_t>
                      : size == 2 ? pack<uint16_t>
                      : size == 4 ? pack<uint32_t>
                                  : pack<uint64_t>;
  kernel<<<blocks_for(count), block_threads>>>(numbers.address_of(0), numbers.stride, count, sent, packed);
  copy_to_host(to, packed, count * size);
}

}  // namespace hubble::card
