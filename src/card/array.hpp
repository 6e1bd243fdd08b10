#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <utility>

#include "core/buffer.hpp"

namespace hubble::card {

void download(int gpu, const void* from, size_t bytes, void* to);

// Values in a GPU's memory that never change. The host gets a copy when it first asks for one, on any thread.
template <class T>
class Array {
 public:
  Array(int gpu, std::shared_ptr<const T> values, size_t size) : gpu_(gpu), values_(std::move(values)), size_(size) {}

  int gpu() const { return gpu_; }
  size_t size() const { return size_; }
  const T* on_gpu() const { return values_.get(); }

  std::span<const T> on_host() const {
    if (!is_copied_) {
      const std::scoped_lock lock(mutex_);
      if (!is_copied_) {
        copy_ = Buffer<T>(size_);
        download(gpu_, on_gpu(), size_ * sizeof(T), copy_.data());
        is_copied_ = true;
      }
    }
    return copy_.span();
  }

 private:
  int gpu_;
  std::shared_ptr<const T> values_;
  size_t size_;
  mutable std::mutex mutex_;
  mutable std::atomic<bool> is_copied_ = false;
  mutable Buffer<T> copy_;
};

}  // namespace hubble::card
