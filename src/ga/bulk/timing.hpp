// Times bulk products and the machine's limits, with the arrays already in the device's memory.
#pragma once

#include "ga/bulk/products.hpp"

namespace hubble::ga {

template <class T>
class Workbench {
 public:
  Workbench(Device device, size_t values);  // Three arrays of that many values; two hold random numbers.

  // Each is the best of some runs, which take about a fifth of a second together.
  double seconds(const Task& task, Route route, size_t rows) const;
  double bytes_a_second() const;  // Read and written by c = a + b.
  double multiply_adds_a_second() const;

 private:
  Device device_;
  const Backend<T>& backend_;
  size_t values_;
  DeviceArray<T> a_, b_, c_;
};

}  // namespace hubble::ga
