// What the CPU and the GPU each provide for bulk products.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "ga/bulk/diagonal.hpp"
#include "ga/bulk/matrices.hpp"
#include "ga/table.hpp"

namespace hubble::ga {

enum class Device { cpu, cuda };

// One product, ready to run, on one thread at a time. On the GPU it only queues the work.
template <class T>
class Multiplier {
 public:
  virtual ~Multiplier() = default;
  virtual void multiply(const T* a, const T* b, T* c, size_t rows) = 0;
};

template <class T>
using DeviceArray = std::shared_ptr<T[]>;

class Memory {
 public:
  virtual ~Memory() = default;

  // `what` begins the message, as in "the table".
  virtual void require(double bytes, const std::string& what) const = 0;
  virtual void wait() const = 0;  // For the queued work.

  template <class T>
  DeviceArray<T> allocate(size_t count) const {
    const std::shared_ptr<void> bytes = allocate_bytes(count * sizeof(T));
    return {bytes, static_cast<T*>(bytes.get())};
  }
  // Either side may be the host's.
  template <class T>
  void copy(const T* from, T* to, size_t count) const {
    if (count > 0) copy_bytes(from, to, count * sizeof(T));
  }
  template <class T>
  DeviceArray<T> upload(const std::vector<T>& values) const {
    DeviceArray<T> array = allocate<T>(values.size());
    copy(values.data(), array.get(), values.size());
    return array;
  }

 private:
  virtual std::shared_ptr<void> allocate_bytes(size_t bytes) const = 0;
  virtual void copy_bytes(const void* from, void* to, size_t bytes) const = 0;
};

template <class T>
class Backend {
 public:
  virtual ~Backend() = default;
  virtual std::string name() const = 0;
  virtual const Memory& memory() const = 0;

  virtual std::unique_ptr<Multiplier<T>> table(Table table) const = 0;
  virtual std::unique_ptr<Multiplier<T>> unrolled(size_t index) const = 0;  // Into unrolled_metrics().
  virtual std::unique_ptr<Multiplier<T>> signs(const Diagonal& diagonal) const = 0;
  virtual std::unique_ptr<Multiplier<T>> matrix(const Matrices& matrices) const = 0;
  virtual void turn(std::span<const Turn> turns, int dimensions, const uint32_t* positions, T* values,
                    size_t rows) const = 0;

  // The machine's limits: c = a + b, which only moves memory, and a burst of multiply-adds, whose count it returns.
  virtual void add(const T* a, const T* b, T* c, size_t count) const = 0;
  virtual double burst() const = 0;
};

bool has_cuda();  // Whether this build has CUDA and this machine a card.

template <class T>
const Backend<T>& cpu_backend();
template <class T>
const Backend<T>& cuda_backend();  // Throws if there is none.

template <class T>
const Backend<T>& backend_of(Device device) {
  return device == Device::cuda ? cuda_backend<T>() : cpu_backend<T>();
}

}  // namespace hubble::ga
