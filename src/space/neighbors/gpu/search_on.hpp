// The steps of a GpuSearch, on any Machine.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "space/fof/gpu/pieces_on.hpp"
#include "space/gpu/sorted_points.hpp"
#include "space/neighbors/gpu/nearest.hpp"
#include "space/neighbors/gpu_search.hpp"

namespace hubble::space::HUBBLE_TARGET {

// The results, in the order before the sorting.
struct Results {
  const uint32_t* order;
  float* h;
  float* density;
};

template <class Machine>
void read_columns(Machine& machine, const ParticleColumns& part, const Axes& axes, Point* points) {
  machine.for_each(part.count, [=] HUBBLE_ON_GPU(size_t i) {
    Point point{{}, {static_cast<float>(part.mass[i]), 0}};
    for (int axis = 0; axis < 3; ++axis)
      point.at[axis] = axes[axis].fold(part.position[axis][i] + part.residual[axis][i]);
    points[i] = point;
  });
}

template <class Machine>
void read_numbers(Machine& machine, size_t count, const std::array<Strided, 3>& position, const Axes& axes,
                  Point* points) {
  const typename Machine::Numbers x(position[0]), y(position[1]), z(position[2]);
  machine.for_each(count, [=] HUBBLE_ON_GPU(size_t i) {
    points[i] = {{axes[0].fold(x[i]), axes[1].fold(y[i]), axes[2].fold(z[i])}, {}};
  });
}

template <class Machine>
bool has_unequal_masses(Machine& machine, const CurveTree& tree) {
  return machine.any_of(tree.size,
                        [=] HUBBLE_ON_GPU(size_t i) { return tree.points[i].label.mass != tree.points[0].label.mass; });
}

// A lane past the end keeps in step by repeating the last point's work.
HUBBLE_ON_GPU inline const Point& point_of_lane(const CurveTree& tree, size_t i) {
  return tree.points[i < tree.size ? i : tree.size - 1];
}

template <class Machine>
void gather_some(Machine& machine, const CurveTree& tree, const Axes& axes, HeapShape shape, Results results,
                 size_t first, size_t end) {
  using Warp = typename Machine::Warp;
  machine.for_each_warp(first, end, shape.lane_bytes(), [=] HUBBLE_ON_GPU(size_t home, uint32_t lane, char* scratch) {
    const size_t i = home + lane;
    const Estimate estimate = gather_around<Warp>(tree, axes, home, point_of_lane(tree, i), {shape, scratch, lane});
    if (i >= end) return;
    results.h[results.order[i]] = estimate.h;
    results.density[results.order[i]] = estimate.density;
  });
}

// Puts h in the tree's order, and finds the largest in each node.
template <class Machine>
void sort_h(Machine& machine, const CurveTree& tree, Results results, float* h, float* largest_h) {
  machine.for_each(tree.size + CurveTree::width,
                   [=] HUBBLE_ON_GPU(size_t i) { h[i] = i < tree.size ? results.h[results.order[i]] : 0; });
  const auto of_points = [=] HUBBLE_ON_GPU(size_t first, size_t end) {
    float largest = 0;
    for (size_t i = first; i < end; ++i) largest = Max(largest, h[i]);
    return largest;
  };
  fill_nodes(machine, tree, largest_h, of_points, [] HUBBLE_ON_GPU(float a, float b) { return Max(a, b); });
}

template <class Machine>
void scatter_some(Machine& machine, const CurveTree& tree, const Axes& axes, const float* h, const float* largest_h,
                  Results results, size_t first, size_t end) {
  using Warp = typename Machine::Warp;
  machine.for_each_warp(first, end, 0, [=] HUBBLE_ON_GPU(size_t home, uint32_t lane, char* /*scratch*/) {
    const size_t i = home + lane;
    const double scattered = scattered_onto<Warp>(tree, h, largest_h, home, {point_of_lane(tree, i).at, axes});
    if (i >= end) return;
    float& density = results.density[results.order[i]];
    density = static_cast<float>((density + scattered) / 2);
  });
}

template <class Machine>
class SearchOn final : public GpuSearch {
 public:
  SearchOn(Machine machine, size_t bytes) : machine_(std::move(machine)), bytes_(bytes) {}

  int gpu() const override { return machine_.gpu(); }
  size_t size() const override { return tree().size; }
  size_t capacity() const override {
    constexpr size_t for_the_sort = 4;
    return std::min(bytes_ / (SortedPoints::most_bytes_each + for_the_sort), SortedPoints::most_points);
  }

  void take(size_t count, const Read& read) override {
    take_from(count, [&](Point* points) { machine_.upload(points, count, read); });
  }

  void take(std::span<const ParticleColumns> parts, const Space& space) override {
    size_t count = 0;
    for (const ParticleColumns& part : parts) count += part.count;
    take_from(count, [&](Point* points) {
      std::vector<std::shared_ptr<float>> copies;
      for (const ParticleColumns& part : parts)
        read_columns(machine_, on_gpu(part, copies), space.axes(), std::exchange(points, points + part.count));
    });
  }

  void take(size_t count, const std::array<Strided, 3>& position, const Space& space) override {
    take_from(count, [&](Point* points) { read_numbers(machine_, count, position, space.axes(), points); });
  }

  std::unique_ptr<GpuPieces> link(const Reach& reach, Progress& progress) override {
    [[maybe_unused]] const auto scope = machine_.enter();
    return std::make_unique<PiecesOn<Machine>>(machine_, sorted_, reach, progress);
  }

  void gather(const Space& space, size_t neighbors, Progress* progress) override {
    [[maybe_unused]] const auto scope = machine_.enter();
    const HeapShape shape{static_cast<uint32_t>(neighbors), has_unequal_masses(machine_, tree())};
    // Large heaps lie in the GPU's main memory, in what the sorting has left free.
    const size_t at_once = std::min(bytes_ / 4 / shape.lane_bytes(), pairs_a_launch / neighbors);
    in_launches(at_once, progress, [&](size_t first, size_t end) {
      gather_some(machine_, tree(), space.axes(), shape, results(), first, end);
    });
  }

  void make_symmetric(const Space& space, Progress* progress) override {
    [[maybe_unused]] const auto scope = machine_.enter();
    const auto sorted_h = machine_.template allocate<float>(tree().size + CurveTree::width);
    const auto largest_h = machine_.template allocate<float>(tree().node_count());
    sort_h(machine_, tree(), results(), sorted_h.get(), largest_h.get());
    in_launches(pairs_a_launch / 32, progress, [&](size_t first, size_t end) {
      scatter_some(machine_, tree(), space.axes(), sorted_h.get(), largest_h.get(), results(), first, end);
    });
  }

  void set(Result result, std::span<const float> values) override {
    [[maybe_unused]] const auto scope = machine_.enter();
    upload(values, results_[result].get());
  }

  void fetch(Result result, size_t first, std::span<float> values) override {
    download(address_of(result) + first, values);
  }
  const float* address_of(Result result) const override { return results_[result].get(); }
  void fetch_sorted(std::span<Point> points) override { download(tree().points, points); }

 private:
  // Of a particle and a neighbour. A launch then takes a few tens of milliseconds, after which the work can be stopped.
  static constexpr size_t pairs_a_launch = size_t{1} << 28;

  const CurveTree& tree() const { return sorted_.tree; }
  Results results() const { return {sorted_.order.get(), results_[h].get(), results_[density].get()}; }

  template <class Fill>
  void take_from(size_t count, Fill fill) {
    [[maybe_unused]] const auto scope = machine_.enter();
    sorted_ = {};
    results_ = {};
    std::shared_ptr<Point> unsorted = machine_.template allocate<Point>(count);
    fill(unsorted.get());
    sorted_ = sort_points(machine_, unsorted.get(), static_cast<uint32_t>(count));
    unsorted.reset();
    for (std::shared_ptr<float>& values : results_) values = machine_.template allocate<float>(count);
  }

  template <class Launch>
  void in_launches(size_t at_once, Progress* progress, Launch launch) {
    constexpr size_t lanes = Machine::Warp::lanes;
    const size_t step = std::max(at_once / lanes, size_t{1}) * lanes;
    for (size_t first = 0; first < tree().size; first += step) {
      const size_t end = std::min<size_t>(first + step, tree().size);
      launch(first, end);
      progress != nullptr ? progress->advance(end - first) : cancellation_point();
    }
  }

  // Copies the columns that are on the host, and keeps them in `copies`.
  ParticleColumns on_gpu(ParticleColumns part, std::vector<std::shared_ptr<float>>& copies) {
    const auto bring = [&](ParticleColumns::Column& column) {
      if (!column.is_on_host) return;
      float* const copy = copies.emplace_back(machine_.template allocate<float>(part.count)).get();
      upload({std::exchange(column.values, copy), part.count}, copy);
    };
    for (size_t axis = 0; axis < 3; ++axis) {
      bring(part.position[axis]);
      bring(part.residual[axis]);
    }
    bring(part.mass);
    return part;
  }

  void upload(std::span<const float> from, float* to) {
    machine_.upload(to, from.size(),
                    [&](size_t first, std::span<float> run) { std::copy_n(&from[first], run.size(), run.data()); });
  }

  template <class T>
  void download(const T* from, std::span<T> to) {
    [[maybe_unused]] const auto scope = machine_.enter();
    machine_.download(from, to.size(),
                      [&](size_t first, std::span<const T> run) { std::copy_n(run.data(), run.size(), &to[first]); });
  }

  Machine machine_;
  size_t bytes_;
  SortedPoints sorted_;
  std::array<std::shared_ptr<float>, 2> results_;
};

}  // namespace hubble::space::HUBBLE_TARGET
