// A Machine that runs a GPU's loops on the host, with warps of one lane. The linker takes this file's open_gpu_search()
// in place of the library's.
#define HUBBLE_SCALAR_LANES
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <vector>

#include "core/random.hpp"
#include "space/neighbors/gpu/search_on.hpp"
#include "support/support.hpp"

namespace hubble::space {
namespace {

struct HostMachine {
  struct Warp {
    static constexpr uint32_t lanes = 1;

    static bool any(bool vote) { return vote; }
    static int count(bool vote) { return vote ? 1 : 0; }
    static int lowest_bit(uint32_t bits) { return std::countr_zero(bits); }
  };

  using Words = SharedWords;

  struct Numbers {
    explicit Numbers(const Strided& numbers) : doubles(numbers) { REQUIRE(numbers.first.type == NumberType::float64); }
    double operator[](size_t i) const {
      return *reinterpret_cast<const double*>(doubles.address_of(i)) * doubles.factor;
    }

    Strided doubles;
  };

  static int gpu() { return 0; }
  static int enter() { return 0; }

  // As on a GPU, new memory holds junk.
  template <class T>
  static std::shared_ptr<T> allocate(size_t count) {
    const auto memory = std::make_shared<std::vector<char>>(count * sizeof(T), 0x5a);
    return {memory, reinterpret_cast<T*>(memory->data())};
  }
  template <class T, class Fill>
  static void upload(T* to, size_t count, const Fill& fill) {
    for (size_t first = 0; first < count; first += run)
      fill(first, std::span(to + first, std::min(run, count - first)));
  }
  template <class T, class Take>
  static void download(const T* from, size_t count, const Take& take) {
    upload(from, count, take);
  }
  template <class T>
  static T value_at(const T* from) {
    return *from;
  }

  template <class Body>
  static void for_each(size_t count, Body body) {
    for (size_t i = count; i-- > 0;) body(i);
  }
  template <class Test>
  static bool any_of(size_t count, Test test) {
    bool found = false;
    for_each(count, [&](size_t i) { found = found || test(i); });
    return found;
  }
  template <class Body>
  static void for_each_warp(size_t first, size_t end, size_t lane_bytes, Body body) {
    const std::shared_ptr<char> scratch = allocate<char>(lane_bytes);
    for (size_t home = first; home < end; ++home) body(home, 0, scratch.get());
  }

  static void sort(std::array<std::shared_ptr<uint64_t>, 2>& keys, std::array<std::shared_ptr<uint32_t>, 2>& values,
                   uint32_t count) {
    std::vector<std::pair<uint64_t, uint32_t>> pairs(count);
    for (size_t i = 0; i < count; ++i) pairs[i] = {keys[0].get()[i], values[0].get()[i]};
    std::ranges::sort(pairs);
    for (size_t i = 0; i < count; ++i) std::tie(keys[0].get()[i], values[0].get()[i]) = pairs[i];
  }

  static void sum_earlier(uint32_t* values, size_t count) { std::exclusive_scan(values, values + count, values, 0U); }

  static constexpr size_t run = 1000;
};

TEST_CASE("leaves are compact although strays and a zoom span thirty decades") {
  Random random(1);
  std::vector<Point> points;
  for (const double size : {1e-12, 1.0, 1e18}) {
    for (int i = 0; i < (size > 1 ? 3 : 4000); ++i)
      points.push_back({{size * random.uniform(), size * random.uniform(), size * random.uniform()}, {}});
  }
  HostMachine machine;
  const scalar::SortedPoints sorted = scalar::sort_points(machine, points.data(), points.size());
  for (const double size : {1e-12, 1.0}) {
    const auto is_compact = [&](const scalar::Bounds& box) {
      return box.high[0] - box.low[0] < size / 2 && box.high[0] - box.low[0] > size / 100;
    };
    CHECK(std::count_if(sorted.tree.boxes + sorted.tree.first_leaf, sorted.tree.boxes + sorted.tree.node_count(),
                        is_compact) > 240);  // Of 250.
  }
}

TEST_CASE("columns that lie on the GPU give what their points give") {
  constexpr size_t count = 500, split = 123;
  Random random(2);
  std::vector<float> values(7 * count);
  for (float& value : values) value = static_cast<float>(random.uniform());
  const auto part = [&](size_t first, size_t end) {
    const auto column = [&](size_t k, double factor) {
      return ParticleColumns::Column{&values[k * count + first], factor, 0};
    };
    return ParticleColumns{end - first,
                           {column(0, 2), column(1, 1), {.offset = 0.5}},
                           {column(3, 0x1p-10), column(4, 0x1p-10), column(5, 0x1p-10)},
                           column(6, 4)};
  };
  const Space space(Vec3{1}, {});  // x is folded.
  const auto densities = [&](const auto& take) {
    const std::unique_ptr<GpuSearch> gpu = open_gpu_search(0, 1);
    take(*gpu);
    gpu->gather(space, 32, nullptr);
    std::vector<float> found(count);
    gpu->fetch(GpuSearch::density, 0, found);
    return found;
  };
  const auto read = [&](size_t i, std::span<Point> points) {
    for (Point& point : points) {
      const Vec3 residual = Vec3{values[3 * count + i], values[4 * count + i], values[5 * count + i]} * 0x1p-10;
      const Vec3 at = space.fold(Vec3{2 * values[i], values[count + i], 0.5} + residual);
      point = {{at.x, at.y, at.z}, {4 * values[6 * count + i++], 0}};
    }
  };
  CHECK(densities([&](GpuSearch& gpu) { gpu.take(std::array{part(0, split), part(split, count)}, space); }) ==
        densities([&](GpuSearch& gpu) { gpu.take(count, read); }));
}

}  // namespace

std::unique_ptr<GpuSearch> open_gpu_search(int /*choice*/, int /*rivals*/) {
  const char* limit = std::getenv("HUBBLE_GPU_BYTES");
  return std::make_unique<scalar::SearchOn<HostMachine>>(HostMachine(),
                                                         limit != nullptr ? std::stoull(limit) : 1 << 30);
}

}  // namespace hubble::space
