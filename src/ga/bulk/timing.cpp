#include "ga/bulk/timing.hpp"

#include <algorithm>
#include <functional>

#include "core/error.hpp"
#include "core/random.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"

namespace hubble::ga {
namespace {

double best_seconds(const Memory& memory, const std::function<void()>& work) {
  const auto run = [&](int repeats) {
    const Stopwatch watch;
    for (int i = 0; i < repeats; ++i) work();
    memory.wait();
    return watch.seconds() / repeats;
  };
  double best = run(1);  // It also loads the code and touches the memory.
  if (best > 2) return best;
  const Stopwatch total;
  for (int runs = 0; runs < 3 || total.seconds() < 0.2; ++runs) {
    best = std::min(best, run(static_cast<int>(std::clamp(2e-3 / best, 1., 1000.))));
  }
  return best;
}

}  // namespace

template <class T>
Workbench<T>::Workbench(Device device, size_t values)
    : device_(device), backend_(backend_of<T>(device)), values_(values) {
  const Memory& memory = backend_.memory();
  memory.require(3.0 * sizeof(T) * values, fmt::format("three arrays of {} values", format_count(values)));
  Random random(1);
  std::vector<T> pattern(std::min<size_t>(values, 1 << 20));
  for (DeviceArray<T>* array : {&a_, &b_}) {
    *array = memory.allocate<T>(values);
    for (T& value : pattern) value = static_cast<T>(random.uniform(-1, 1));
    for (size_t first = 0; first < values; first += pattern.size()) {
      memory.copy(pattern.data(), array->get() + first, std::min(pattern.size(), values - first));
    }
  }
  c_ = memory.allocate<T>(values);
}

template <class T>
double Workbench<T>::seconds(const Task& task, Route route, size_t rows) const {
  HUBBLE_CHECK(rows * task.metric.blade_count() <= values_, "{} rows in {} values", rows, values_);
  const std::unique_ptr<Multiplier<T>> multiplier = make_multiplier<T>(task, route, device_);
  return best_seconds(backend_.memory(), [&] { multiplier->multiply(a_.get(), b_.get(), c_.get(), rows); });
}

template <class T>
double Workbench<T>::bytes_a_second() const {
  return 3.0 * sizeof(T) * values_ /
         best_seconds(backend_.memory(), [&] { backend_.add(a_.get(), b_.get(), c_.get(), values_); });
}

template <class T>
double Workbench<T>::multiply_adds_a_second() const {
  double count = 0;
  const double seconds = best_seconds(backend_.memory(), [&] { count = backend_.burst(); });
  return count / seconds;
}

template class Workbench<float>;
template class Workbench<double>;

}  // namespace hubble::ga
