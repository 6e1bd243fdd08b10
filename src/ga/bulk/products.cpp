#include "ga/bulk/products.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/threads.hpp"
#include "ga/unrolled.hpp"

namespace hubble::ga {
namespace {

// How many rows go into working arrays of about `values` values.
size_t rows_at_once(size_t values, size_t blade_count) { return std::max<size_t>(1, values / blade_count); }

// Turns the operands into an orthogonal basis, multiplies there, and turns the result back.
template <class T>
class Turned final : public Multiplier<T> {
 public:
  Turned(const Backend<T>& backend, int dimensions, std::vector<Turn> turns, std::unique_ptr<Multiplier<T>> orthogonal)
      : backend_(backend),
        dimensions_(dimensions),
        there_(std::move(turns)),
        back_(there_.rbegin(), there_.rend()),
        orthogonal_(std::move(orthogonal)),
        positions_(backend.memory().upload(grade_positions(dimensions))),
        most_rows_(rows_at_once(1 << 20, size_t{1} << dimensions)),
        operands_(backend.memory().template allocate<T>(2 * most_rows_ << dimensions)) {
    for (Turn& turn : back_) turn.sine = -turn.sine;
  }

  void multiply(const T* a, const T* b, T* c, size_t rows) override {
    for (size_t first = 0; first < rows; first += most_rows_) {
      const size_t count = std::min(most_rows_, rows - first), offset = first << dimensions_,
                   values = count << dimensions_;
      T* turned = operands_.get();
      backend_.memory().copy(a + offset, turned, values);
      backend_.memory().copy(b + offset, turned + values, values);
      backend_.turn(there_, dimensions_, positions_.get(), turned, 2 * count);
      orthogonal_->multiply(turned, turned + values, c + offset, count);
      backend_.turn(back_, dimensions_, positions_.get(), c + offset, count);
    }
  }

 private:
  const Backend<T>& backend_;
  int dimensions_;
  std::vector<Turn> there_, back_;
  std::unique_ptr<Multiplier<T>> orthogonal_;
  DeviceArray<uint32_t> positions_;
  size_t most_rows_;
  DeviceArray<T> operands_;
};

Diagonal diagonal_of(const Task& task) { return diagonalise(task.metric, task.product).diagonal; }

size_t unrolled_index(const Metric& metric) {
  const std::vector<Metric> metrics = unrolled_metrics();
  return std::ranges::find(metrics, metric) - metrics.begin();
}

}  // namespace

std::string_view name_of(Route route) {
  constexpr std::string_view names[] = {"table", "unrolled", "signs", "matrix"};
  return names[static_cast<int>(route)];
}

const char* why_not(Route route, const Task& task) {
  if (route == Route::table || route == Route::signs) return nullptr;
  if (task.product != Product::geometric) return "it makes only geometric products";
  if (route == Route::unrolled) {
    return unrolled_index(task.metric) < unrolled_metrics().size() ? nullptr : "this algebra is not built in";
  }
  return Matrices(diagonal_of(task)).bits() >= Matrices::least_bits
             ? nullptr
             : "it needs eight vectors whose squares are near +1 or -1";
}

Route best_route(const Task& task, Device device, size_t rows) {
  for (const Route route : {Route::unrolled, Route::matrix}) {
    if (why_not(route, task) == nullptr) return route;
  }
  const double summands = summand_bound(task.metric, task.product);
  // A small table keeps whole numbers exact, which a change of basis does not.
  if (task.product != Product::outer && !task.metric.is_diagonal() && summands <= std::pow(7, 5)) return Route::table;
  // On the CPU each summand serves a vector of rows.
  return device == Device::cpu && rows >= 16 && summands <= 1 << 14 ? Route::table : Route::signs;
}

Device best_device(const Task& task, size_t rows) {
  // The GPU must earn its start, some tenths of a second, and the copy of each coefficient.
  const Diagonal diagonal = diagonal_of(task);
  const double each =
      why_not(Route::matrix, task) == nullptr ? Matrices(diagonal).multiply_adds() : diagonal.pair_count();
  const double for_a_thread = each / thread_count();
  return for_a_thread * rows > 2e10 && for_a_thread > 50.0 * task.metric.blade_count() && has_cuda() ? Device::cuda
                                                                                                     : Device::cpu;
}

template <class T>
std::unique_ptr<Multiplier<T>> make_multiplier(const Task& task, Route route, Device device) {
  if (const char* reason = why_not(route, task)) {
    throw usage_error("the {} route cannot do this: {}; choose another", name_of(route), reason);
  }
  const Backend<T>& backend = backend_of<T>(device);
  const int n = task.metric.dimensions();
  if (route == Route::unrolled) return backend.unrolled(unrolled_index(task.metric));
  if (route == Route::table) {
    backend.memory().require(summand_bound(task.metric, task.product) * (sizeof(Summand) + sizeof(T)),
                             fmt::format("the table of {} dimensions", n));
    return backend.table(make_table(task.metric, task.product));
  }
  constexpr double working_arrays = 14;  // At most: matrices, turned operands, and what places them.
  backend.memory().require(std::ldexp(working_arrays * sizeof(T), n), fmt::format("a product in {} dimensions", n));
  auto [diagonal, turns] = diagonalise(task.metric, task.product);
  auto orthogonal = route == Route::matrix ? backend.matrix(Matrices(diagonal)) : backend.signs(diagonal);
  if (turns.empty()) return orthogonal;
  return std::make_unique<Turned<T>>(backend, n, std::move(turns), std::move(orthogonal));
}

template <class T>
void multiply_rows(const Task& task, Route route, Device device, std::span<const T> a, std::span<const T> b,
                   std::span<T> c) {
  const size_t size = task.metric.blade_count();
  HUBBLE_CHECK(a.size() == c.size() && b.size() == c.size() && c.size() % size == 0,
               "{}, {} and {} values in rows of {}", a.size(), b.size(), c.size(), size);
  const std::unique_ptr<Multiplier<T>> multiplier = make_multiplier<T>(task, route, device);
  if (device == Device::cpu) return multiplier->multiply(a.data(), b.data(), c.data(), c.size() / size);

  const Memory& memory = backend_of<T>(device).memory();
  const size_t most = std::min(c.size(), size * rows_at_once(1 << 24, size));
  const DeviceArray<T> x = memory.allocate<T>(most), y = memory.allocate<T>(most), z = memory.allocate<T>(most);
  for (size_t first = 0; first < c.size(); first += most) {
    const size_t count = std::min(most, c.size() - first);
    memory.copy(&a[first], x.get(), count);
    memory.copy(&b[first], y.get(), count);
    multiplier->multiply(x.get(), y.get(), z.get(), count / size);
    memory.copy(z.get(), &c[first], count);
  }
}

template std::unique_ptr<Multiplier<float>> make_multiplier(const Task&, Route, Device);
template std::unique_ptr<Multiplier<double>> make_multiplier(const Task&, Route, Device);
template void multiply_rows(const Task&, Route, Device, std::span<const float>, std::span<const float>,
                            std::span<float>);
template void multiply_rows(const Task&, Route, Device, std::span<const double>, std::span<const double>,
                            std::span<double>);

}  // namespace hubble::ga
