#include "dataset/friends_of_arrays.hpp"

#include <algorithm>

#include "card/cells.hpp"
#include "core/error.hpp"
#include "core/threads.hpp"
#include "dataset/friends.hpp"
#include "space/fof/friends.hpp"
#include "space/fof/on_gpu.hpp"

namespace hubble {
namespace {

void refuse_unless_finite(bool are_finite) {
  if (!are_finite) throw usage_error("some positions are not finite; leave those particles out");
}

// This rank's positions, as the host reads them. Those that lie on a GPU are first copied, since it reads short runs.
class OwnPositions {
 public:
  explicit OwnPositions(const ArraySnapshot& arrays) : arrays_(arrays) {
    if (!arrays.gpu()) return;
    for (size_t axis = 0; axis < 3; ++axis) {
      copies_[axis] = Buffer<double>(size());
      parallel_ranges(size(), 1 << 20, [&](size_t begin, size_t end, int) {
        read_axis(axis, begin, copies_[axis].span().subspan(begin, end - begin));
      });
    }
  }

  space::Cloud cloud() const {
    const auto read_points = [this](size_t first, std::span<space::Point> points) { read(first, points); };
    space::Cloud cloud{.size = size(), .read = read_points};
    const Box box = bounds_of(cloud);
    cloud.tree = std::make_shared<space::Tree>(1, space::Tree::Recipe{.bound = [&](uint32_t) { return box; }});
    return cloud;
  }

 private:
  size_t size() const { return arrays_.own_count(0); }

  void read_axis(size_t axis, size_t first, std::span<double> values) const {
    arrays_.read(0, arrays_.own_first(0) + first, values.size(),
                 std::array{Destination{position_names[axis], values.data()}});
  }

  void read(size_t first, std::span<space::Point> points) const {
    std::array<double, 256> room;
    for (size_t done = 0; done < points.size(); done += room.size()) {
      const size_t count = std::min(room.size(), points.size() - done);
      for (size_t axis = 0; axis < 3; ++axis) {
        if (copies_[axis].empty()) read_axis(axis, first + done, std::span(room).first(count));
        const double* values = copies_[axis].empty() ? room.data() : &copies_[axis][first + done];
        for (size_t i = 0; i < count; ++i) points[done + i].at[axis] = values[i];
      }
      for (size_t i = 0; i < count; ++i) points[done + i].label = {};
    }
  }

  static Box bounds_of(const space::Cloud& cloud) {
    std::vector<Box> by_thread(thread_count());
    parallel_ranges(cloud.size, 1 << 16, [&](size_t first, size_t end, int thread) {
      std::array<space::Point, 256> room;
      Box box;
      Vec3 zeros{0};  // A product with 0 is NaN unless the number is finite.
      for (; first < end; first += room.size()) {
        const std::span<space::Point> points = std::span(room).first(std::min(room.size(), end - first));
        cloud.read(first, points);
        for (const space::Point& point : points) {
          box.include(point.position());
          zeros += 0.0 * point.position();
        }
      }
      refuse_unless_finite(zeros == Vec3{0});
      by_thread[thread].include(box);
    });
    Box all;
    for (const Box& box : by_thread) all.include(box);
    return all;
  }

  const ArraySnapshot& arrays_;
  std::array<Buffer<double>, 3> copies_;
};

}  // namespace

space::Space hand_over(const ArraySnapshot& arrays, Vec3 period, space::GpuSearch& gpu) {
  std::array<Strided, 3> position;
  for (size_t axis = 0; axis < 3; ++axis) position[axis] = arrays.numbers(0, position_names[axis]);
  if (std::ranges::all_of(position, [&](const Strided& numbers) { return numbers.first.gpu == gpu.gpu(); })) {
    Box bounds;
    for (int axis = 0; axis < 3; ++axis) {
      const card::Tally tally = card::survey(position[axis], arrays.own_count(0));
      refuse_unless_finite(tally.not_finite == 0);
      bounds.low[axis] = tally.low;
      bounds.high[axis] = tally.high;
    }
    const space::Space space(period, bounds);
    gpu.take(arrays.own_count(0), position, space);
    return space;
  }
  const OwnPositions positions(arrays);
  const space::Cloud cloud = positions.cloud();
  const space::Space space(period, cloud.tree->bounds());
  gpu.take(cloud.size,
           [&](size_t first, std::span<space::Point> run) { read_folded(cloud, space, first, first, run); });
  return space;
}

Buffer<int64_t> find_friends(const World& world, const ArraySnapshot& arrays, const space::Linking& linking,
                             Processor processor) {
  check_linking(world, linking);
  const size_t count = arrays.info().parts.at(0).count;
  if (count == 0) return {};
  const auto gpu = gpu_for_linking(world, processor, count, arrays.gpu());
  space::Memberships found;
  if (gpu && world.size() == 1 && count <= gpu->capacity()) {
    world.together(
        [&] { found = space::link_taken(*gpu, {&count, 1}, hand_over(arrays, linking.period, *gpu), linking); });
  } else {
    std::optional<OwnPositions> positions;
    space::Cloud cloud;
    world.together([&] { cloud = positions.emplace(arrays).cloud(); });
    found = space::find_friends(world, {&cloud, 1}, {}, linking, gpu.get());
  }
  return std::move(found.linked[0]);
}

}  // namespace hubble
