#include "space/neighbors/batches.hpp"

#include <algorithm>
#include <mutex>

#include "core/threads.hpp"
#include "space/neighbors/symmetric.hpp"

namespace hubble::space {
namespace {

template <class Body>
void for_each_index(size_t count, Body body) {
  parallel_ranges(count, 1 << 16, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i) body(i);
  });
}

}  // namespace

PointTree Batches::gather(Buffer<Point> points, size_t count, std::span<Estimate> estimates) {
  std::mutex one_at_a_time;
  const auto arrange = [&](Node batch, std::span<Point> some) {
    const std::scoped_lock lock(one_at_a_time);
    gather_batch(some, estimates);
    batches_.push_back(batch);
  };
  PointTree tree(std::move(points), count, nullptr, {static_cast<uint32_t>(gpu_.capacity() / Leaf::width), arrange});
  std::ranges::sort(batches_, {}, &Node::first);
  for (size_t batch = 0; batches_.size() > 1 && batch < batches_.size(); ++batch)
    smooth_again(query_, tree, {}, leaving(tree, batch, estimates, past_rounding).places, estimates);
  return tree;
}

void Batches::gather_batch(std::span<Point> points, std::span<Estimate> estimates) {
  gpu_.take(points.size(),
            [&](size_t first, std::span<Point> run) { std::copy_n(&points[first], run.size(), run.data()); });
  gpu_.gather(query_.space, query_.neighbors, &progress_);
  Buffer<float> h(points.size()), density(points.size());
  gpu_.fetch(GpuSearch::h, 0, h.span());
  gpu_.fetch(GpuSearch::density, 0, density.span());
  for_each_index(points.size(), [&](size_t i) { estimates[points[i].label.index] = {h[i], density[i]}; });
  gpu_.fetch_sorted(points);
}

void Batches::make_symmetric(const PointTree& tree, std::span<Estimate> estimates) {
  for (size_t batch = 0; batches_.size() > 1 && batch < batches_.size(); ++batch) {
    const Crossings crossings = leaving(tree, batch, estimates, 1);
    for (size_t other = 0; other < batches_.size(); ++other) {
      std::vector<Probe> probes(crossings.by_reached[other].size());
      make_probes(tree, crossings.by_reached[other], estimates, 1, probes.data());
      scatter_probes(query_.space, probes, tree, batches_[other], estimates);
    }
  }
  for (const Node batch : batches_) make_batch_symmetric(tree, batch, estimates);
}

void Batches::make_batch_symmetric(const PointTree& tree, Node batch, std::span<Estimate> estimates) {
  const size_t count = std::min(batch.end * Leaf::width, tree.size()) - batch.first * Leaf::width;
  const auto point = [&](size_t i) { return tree.point(batch.first * Leaf::width + i); };
  gpu_.take(count, [&](size_t first, std::span<Point> run) {
    for (Point& one : run) one = point(first++);
  });
  Buffer<float> values(count);
  for (const auto& [result, member] :
       {std::pair{GpuSearch::h, &Estimate::h}, {GpuSearch::density, &Estimate::density}}) {
    for_each_index(count, [&, member = member](size_t i) { values[i] = estimates[point(i).label.index].*member; });
    gpu_.set(result, values.span());
  }
  gpu_.make_symmetric(query_.space, &progress_);
  gpu_.fetch(GpuSearch::density, 0, values.span());
  for_each_index(count, [&](size_t i) { estimates[point(i).label.index].density = values[i]; });
}

Crossings Batches::leaving(const PointTree& tree, size_t batch, std::span<const Estimate> estimates,
                           float widening) const {
  std::vector<Box> others(batches_.size());
  std::ranges::transform(batches_, others.begin(), [&](Node node) { return tree.box(node); });
  others[batch] = {};
  return find_crossings(query_.space, tree, batches_[batch], others, estimates, widening);
}

}  // namespace hubble::space
