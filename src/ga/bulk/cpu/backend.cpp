#include "ga/bulk/backend.hpp"

#include <cstring>
#include <numeric>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "ga/bulk/cpu/large.hpp"
#include "ga/bulk/cpu/small.hpp"

namespace hubble::ga {
namespace {

class HostMemory final : public Memory {
  void require(double bytes, const std::string& what) const override { require_memory(bytes, what); }
  void wait() const override {}
  std::shared_ptr<void> allocate_bytes(size_t bytes) const override {
    return {allocate_zeroed(bytes), [bytes](void* memory) { release(memory, bytes); }};
  }
  void copy_bytes(const void* from, void* to, size_t bytes) const override { std::memcpy(to, from, bytes); }
};

template <class T>
class CpuBackend final : public Backend<T> {
  using Made = std::unique_ptr<Multiplier<T>>;

  std::string name() const override {
    return fmt::format("{}, {} thread{}", simd<T>().name, thread_count(), thread_count() == 1 ? "" : "s");
  }
  const Memory& memory() const override { return memory_; }

  Made table(Table table) const override { return std::make_unique<cpu::ByTable<T>>(std::move(table)); }
  Made unrolled(size_t index) const override { return std::make_unique<cpu::Unrolled<T>>(index); }
  Made signs(const Diagonal& diagonal) const override { return std::make_unique<cpu::BySigns<T>>(diagonal); }
  Made matrix(const Matrices& matrices) const override { return std::make_unique<cpu::ByMatrices<T>>(matrices); }

  void turn(std::span<const Turn> turns, int dimensions, const uint32_t* positions, T* values,
            size_t rows) const override {
    parallel_ranges(rows, std::max(1, 4096 >> dimensions), [&](size_t begin, size_t end, int /*thread*/) {
      for (const Turn turn : turns) {
        for (size_t row = begin; row < end; ++row) {
          for (Blade pair = 0; pair < 1U << (dimensions - 2); ++pair)
            turn.apply(pair, positions, values + (row << dimensions));
        }
      }
    });
  }

  void add(const T* a, const T* b, T* c, size_t count) const override {
    const Simd<T> loops = simd<T>();
    cpu::share_rows(a, b, c, count, 1, cpu::values_a_task, [&](Rows<T> values, int /*thread*/) { loops.add(values); });
  }

  double burst() const override {
    const Simd<T> loops = simd<T>();
    std::vector<double> counts(8 * thread_count());
    parallel_for(counts.size(), [&](size_t task, int /*thread*/) { counts[task] = loops.burst(); });
    return std::accumulate(counts.begin(), counts.end(), 0.0);
  }

  HostMemory memory_;
};

}  // namespace

template <class T>
const Backend<T>& cpu_backend() {
  static const CpuBackend<T> backend;
  return backend;
}
template const Backend<float>& cpu_backend();
template const Backend<double>& cpu_backend();

}  // namespace hubble::ga
