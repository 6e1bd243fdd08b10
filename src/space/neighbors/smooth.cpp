#include "space/neighbors/smooth.hpp"

#include <algorithm>
#include <optional>

#include "core/threads.hpp"
#include "space/census.hpp"
#include "space/domains.hpp"
#include "space/neighbors/batches.hpp"
#include "space/neighbors/borders.hpp"
#include "space/neighbors/symmetric.hpp"
#include "space/refine.hpp"

namespace hubble::space {
namespace {

std::vector<Smoothed> by_slot(std::span<const Cloud> clouds, std::span<const Estimate> estimates,
                              const std::optional<Domains>& domains) {
  std::vector<Smoothed> results;
  size_t start = 0;
  for (const Cloud& cloud : clouds) {
    Smoothed& result = results.emplace_back(Smoothed{Buffer<float>(cloud.size), Buffer<float>(cloud.size)});
    parallel_ranges(cloud.size, 1 << 16, [&](size_t begin, size_t end, int) {
      for (size_t slot = begin; slot < end; ++slot) {
        const Estimate estimate = estimates[domains ? domains->place_of(start + slot) : start + slot];
        result.h[slot] = estimate.h;
        result.density[slot] = estimate.density;
      }
    });
    start += cloud.size;
  }
  return results;
}

void gather_on_cpu(const Query& query, const PointTree& tree, std::span<Estimate> estimates, Progress& progress) {
  parallel_ranges(tree.leaf_count(), 512, [&](size_t first, size_t end, int) {
    smooth_leaves(query, tree, first, end, estimates);
    progress.advance(Leaf::width * (end - first));
  });
}

// The estimates of this rank's domain, or of the clouds if there are no domains.
Buffer<Estimate> estimate_all(const World& world, std::span<const Cloud> clouds, std::optional<Domains>& domains,
                              const Query& query, bool symmetric, GpuSearch* gpu, Progress& progress) {
  const size_t count = domains ? domains->count() : count_of(clouds);
  std::optional<Batches> batches;
  if (gpu != nullptr && count > Leaf::width) batches.emplace(*gpu, query, progress);
  PointTree tree;
  Buffer<Estimate> estimates;
  world.together([&] {
    check_count(count);
    estimates = Buffer<Estimate>(count);
    if (batches) {
      tree =
          batches->gather(domains ? domains->take_points() : points_of(clouds, query.space), count, estimates.span());
    } else {
      tree = domains ? PointTree(domains->take_points(), count, &progress) : refine(clouds, query.space, &progress);
      gather_on_cpu(query, tree, estimates.span(), progress);
    }
  });
  if (domains) complete_border(world, query, tree, estimates.span());
  if (!symmetric) return estimates;
  if (domains) scatter_across_border(world, query.space, tree, estimates.span());
  world.together([&] {
    batches ? batches->make_symmetric(tree, estimates.span())
            : make_symmetric(query.space, tree, estimates.span(), progress);
  });
  return estimates;
}

}  // namespace

std::vector<Smoothed> smooth(const World& world, std::span<const Cloud> clouds, Vec3 period, size_t neighbors,
                             bool symmetric, GpuSearch* gpu) {
  const uint64_t mean_count = world.reduced<uint64_t>(count_of(clouds), Reduction::sum) / world.size();
  const Query query{Space(period, bounds_of(world, clouds)), neighbors};
  // The peak is the tree with the estimates, and under MPI what travels.
  refuse_if_too_large(world, mean_count * (world.size() > 1 ? 60 : 50), "the neighbour search",
                      "a --region, or --mode los");
  const uint64_t steps_for_tree = gpu != nullptr ? 0 : mean_count / Leaf::width;
  Progress progress(searching_task, steps_for_tree + mean_count * (symmetric ? 2 : 1));
  // Several ranks each hold some of every region, so they first sort the particles into domains.
  std::optional<Domains> domains;
  if (world.size() > 1) domains.emplace(world, clouds, query.space);
  Buffer<Estimate> estimates = estimate_all(world, clouds, domains, query, symmetric, gpu, progress);
  if (domains) estimates = domains->bring_home(std::move(estimates));
  std::vector<Smoothed> results;
  world.together([&] { results = by_slot(clouds, estimates.span(), domains); });
  return results;
}

}  // namespace hubble::space
