#include "space/fof/friends.hpp"

#include <optional>

#include "core/threads.hpp"
#include "space/census.hpp"
#include "space/domains.hpp"
#include "space/fof/joining.hpp"
#include "space/fof/on_gpu.hpp"
#include "space/refine.hpp"

namespace hubble::space {
namespace {

// Links the particles of this rank's domain, or of the clouds if there are no domains.
LinkedTree link_own(std::span<const Cloud> clouds, std::optional<Domains>& domains, const Space& space,
                    const Reach& reach, GpuSearch* gpu, Progress& progress) {
  const size_t count = domains ? domains->count() : count_of(clouds);
  check_count(count);
  if (count == 0) return {};
  if (gpu != nullptr)
    return link_in_batches(*gpu, domains ? domains->take_points() : points_of(clouds, space), count, reach, progress);
  return {domains ? PointTree(domains->take_points(), count, &progress) : refine(clouds, space, &progress),
          reach,
          {},
          progress};
}

// Collective. label_of(index) takes an index that counts through all the clouds.
template <class LabelOf>
std::vector<Buffer<int64_t>> labels_by_slot(const World& world, std::span<const Cloud> clouds, LabelOf label_of) {
  std::vector<Buffer<int64_t>> labels;
  world.together([&] {
    for (size_t k = 0, start = 0; k < clouds.size(); start += clouds[k++].size) {
      Buffer<int64_t>& some = labels.emplace_back(clouds[k].size);
      parallel_ranges(some.size(), 1 << 16, [&](size_t begin, size_t end, int) {
        for (size_t slot = begin; slot < end; ++slot) some[slot] = label_of(start + slot);
      });
    }
  });
  return labels;
}

}  // namespace

Memberships find_friends(const World& world, std::span<const Cloud> linked, std::span<const Cloud> joining,
                         const Linking& linking, GpuSearch* gpu) {
  Box bounds = bounds_of(world, linked);
  bounds.include(bounds_of(world, joining));
  const Space space(linking.period, bounds);
  const Reach reach(space, linking.length);
  const uint64_t mean_count = world.reduced<uint64_t>(count_of(linked), Reduction::sum) / world.size();
  // The peak is the tree, and under MPI what travels.
  refuse_if_too_large(world, mean_count * (world.size() > 1 ? 50 : 40), "linking friends", "or fewer particles");
  Progress progress(linking_task, 2 * mean_count / Leaf::width + count_of(joining));
  std::optional<Domains> domains;
  if (world.size() > 1) domains.emplace(world, linked, space);
  LinkedTree tree;
  world.together([&] { tree = link_own(linked, domains, space, reach, gpu, progress); });
  const std::vector<Box> boxes = world.all_gather(tree.tree().bounds());
  const Numbering numbering(world, tree, find_bridges(world, tree, boxes, reach), linking.least_members);
  Memberships found{.group_count = numbering.group_count(),
                    .joining = join(world, joining, {tree, numbering, space, reach, boxes}, progress)};
  Buffer<uint32_t> roots;
  world.together([&] { roots = std::move(tree).take_roots(); });
  const auto label_of = [&](size_t index) { return numbering.label_of(roots[index]); };
  if (!domains) {
    found.linked = labels_by_slot(world, linked, label_of);
    return found;
  }
  const Cloud domain{.size = roots.size()};
  const Buffer<int64_t> home = domains->bring_home(std::move(labels_by_slot(world, {&domain, 1}, label_of)[0]));
  found.linked = labels_by_slot(world, linked, [&](size_t index) { return home[domains->place_of(index)]; });
  return found;
}

}  // namespace hubble::space
