#include "space/neighbors/symmetric.hpp"

#include "core/serial.hpp"
#include "core/threads.hpp"

namespace hubble::space {
namespace {

float fill_farthest(const PointTree& tree, Node node, std::span<const float> radius, std::span<float> farthest) {
  float largest = 0;
  if (node.is_leaf()) {
    const Leaf& leaf = tree.leaf(node.first);
    for (size_t i = 0, size = leaf.size(); i < size; ++i) largest = std::max(largest, radius[leaf.labels[i].index]);
  } else {
    if (node.leaves() > 4096) cancellation_point();
    largest = std::max(fill_farthest(tree, tree.left(node), radius, farthest),
                       fill_farthest(tree, tree.right(node), radius, farthest));
  }
  return farthest[node.number] = largest;
}

// Each particle collects from the sources that reach it, so that no two threads add to one density.
void scatter(const Space& space, const PointTree& sources, std::span<const float> radius, const PointTree& tree,
             Node node, std::span<Estimate> estimates, Progress* progress) {
  if (sources.size() == 0) return;
  const Buffer<float> farthest = farthest_in_nodes(sources, radius);
  parallel_ranges(node.leaves(), 256, [&](size_t first, size_t end, int) {
    add_scattered(space, {sources, radius, farthest.span()}, tree, node.first + first, node.first + end, estimates);
    if (progress != nullptr) progress->advance(Leaf::width * (end - first));
  });
}

}  // namespace

Buffer<float> farthest_in_nodes(const PointTree& tree, std::span<const float> radius) {
  Buffer<float> farthest(tree.node_count());
  fill_farthest(tree, tree.root(), radius, farthest.span());
  return farthest;
}

void scatter_probes(const Space& space, std::span<const Probe> probes, const PointTree& tree, Node node,
                    std::span<Estimate> estimates) {
  const size_t count = probes.size();
  Buffer<Point> points = allocate_points(count);
  Buffer<float> radius(count);
  serial_for(count, [&](size_t i) {
    const Probe& probe = probes[i];
    points[i] = {{probe.position.x, probe.position.y, probe.position.z}, {probe.mass, 0}};
    radius[i] = probe.radius;
  });
  scatter(space, PointTree(std::move(points), count), radius.span(), tree, node, estimates, nullptr);
}

void make_symmetric(const Space& space, const PointTree& tree, std::span<Estimate> estimates, Progress& progress) {
  Buffer<float> radius(tree.size());
  serial_for(tree.size(), [&](size_t i) { radius[i] = 2 * estimates[i].h; });
  scatter(space, tree, radius.span(), tree, tree.root(), estimates, &progress);
  serial_for(tree.size(), [&](size_t i) { estimates[i].density /= 2; });
}

}  // namespace hubble::space
