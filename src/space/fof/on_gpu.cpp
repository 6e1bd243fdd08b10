#include "space/fof/on_gpu.hpp"

#include <algorithm>
#include <cstring>
#include <future>
#include <mutex>

#include "core/local_context.hpp"
#include "core/touch.hpp"

namespace hubble::space {
namespace {

// Sorts the points, and leaves each one's root in place of its mass, as a LinkedTree takes it.
void link_batch(GpuSearch& gpu, Node batch, std::span<Point> points, const Reach& reach, Progress& progress) {
  gpu.take(points.size(),
           [&](size_t first, std::span<Point> run) { std::copy_n(&points[first], run.size(), run.data()); });
  Buffer<uint32_t> roots(points.size());
  gpu.link(reach, progress)->fetch_roots(roots.span());
  gpu.fetch_sorted(points);
  parallel_ranges(points.size(), 1 << 16, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i) {
      const uint32_t place = batch.first * Leaf::width + roots[i];
      std::memcpy(&points[i].label.mass, &place, sizeof(place));
    }
  });
}

}  // namespace

Memberships link_taken(GpuSearch& gpu, std::span<const size_t> sizes, const Space& space, const Linking& linking) {
  Memberships found;
  for (const size_t size : sizes) found.linked.emplace_back(size);
  // Getting the labels' pages takes longer than filling them, so the CPU does it while the GPU links.
  std::future<void> touched = std::async(std::launch::async, in_this_context([&] {
                                           for (Buffer<int64_t>& labels : found.linked) touch_pages(labels);
                                         }));
  Progress progress(linking_task, gpu.size() / Leaf::width);
  const std::unique_ptr<GpuPieces> pieces = gpu.link(Reach(space, linking.length), progress);
  found.group_count = pieces->number(linking.least_members);
  touched.get();
  for (size_t i = 0, first = 0; i < sizes.size(); first += sizes[i++])
    pieces->fetch_labels(first, found.linked[i].span());
  return found;
}

LinkedTree link_in_batches(GpuSearch& gpu, Buffer<Point> points, size_t count, const Reach& reach, Progress& progress) {
  std::mutex one_at_a_time;
  std::vector<Node> batches;
  const auto arrange = [&](Node batch, std::span<Point> some) {
    const std::scoped_lock lock(one_at_a_time);
    link_batch(gpu, batch, some, reach, progress);
    batches.push_back(batch);
  };
  PointTree tree(std::move(points), count, nullptr, {static_cast<uint32_t>(gpu.capacity() / Leaf::width), arrange});
  std::ranges::sort(batches, {}, &Node::first);
  return {std::move(tree), reach, batches, progress};
}

}  // namespace hubble::space
