// Owners of what CUDA hands out, for all who work on a GPU. They act on the calling thread's current device.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <string>

namespace hubble::cuda {

// Throws an error that says what was being done.
void check(cudaError_t status, const char* doing);

// Why CUDA finds no GPU, in the words of its runtime. It is empty if there is one.
std::string why_no_device();

size_t free_bytes();
size_t allowed_bytes();                        // The limit that $HUBBLE_GPU_BYTES sets, or else the largest number.
[[noreturn]] void refuse_bytes(size_t bytes);  // Throws the error for memory that could not be had.

// While it lives, this thread's current device is the given one.
class DeviceScope {
 public:
  explicit DeviceScope(int device);
  ~DeviceScope();
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

 private:
  int outer_ = 0;
  bool has_changed_ = false;
};

using Stream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;
using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;
// Such streams do not wait for each other, but do keep their order with the default stream, which a plugin may use.
Stream make_stream();
Event make_event();

// Memory on the device, or page-locked on the host, that grows when asked and then forgets its contents.
class Memory {
 public:
  enum Place : bool { device, host };

  explicit Memory(Place place = device) : place_(place), bytes_(nullptr, place == device ? cudaFree : cudaFreeHost) {}

  [[nodiscard]] bool reserve(size_t bytes);  // False if there is no room.
  size_t size() const { return size_; }
  template <class T>
  T* as() const {
    return static_cast<T*>(bytes_.get());
  }

 private:
  Place place_;
  std::unique_ptr<void, decltype(&cudaFree)> bytes_;
  size_t size_ = 0;
};

}  // namespace hubble::cuda
