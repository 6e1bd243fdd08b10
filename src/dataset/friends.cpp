#include "dataset/friends.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/threads.hpp"
#include "dataset/clouds.hpp"
#include "dataset/smoothing.hpp"
#include "space/census.hpp"
#include "space/fof/friends.hpp"
#include "space/fof/on_gpu.hpp"

namespace hubble {

void check_linking(const World& world, const space::Linking& linking) {
  if (world.any(!(linking.length >= 0) || std::isinf(linking.length)))
    throw usage_error("the linking length must be finite and not negative");
  const auto own = std::pair{linking.length, linking.least_members};
  if (world.any(own != world.broadcast_value(own)))
    throw usage_error("the ranks differ in the linking length or in the least number of members; give all the same");
}

std::unique_ptr<space::GpuSearch> gpu_for_linking(const World& world, Processor processor, uint64_t particles,
                                                  std::optional<int> holder) {
  constexpr int threads_as_quick_as_batches = 6;  // Batches keep one thread busy with cutting and copying.
  std::unique_ptr<space::GpuSearch> gpu = gpu_for_search(world, processor, particles, holder);
  const bool needs_batches = gpu && gpu->capacity() < particles / world.size();
  if (processor == Processor::automatic && needs_batches && thread_count() >= threads_as_quick_as_batches) gpu.reset();
  return gpu;
}

space::Memberships find_friends(const World& world, std::span<const Group* const> linked,
                                std::span<const Group* const> joining, const space::Linking& linking,
                                Processor processor) {
  check_linking(world, linking);
  const std::vector<space::Cloud> clouds = clouds_of(linked), joiners = clouds_of(joining);
  const auto count = world.reduced<uint64_t>(count_of(clouds), Reduction::sum);
  const auto gpu = gpu_for_linking(world, processor, count, gpu_that_holds(linked));
  const bool needs_no_tree = gpu && world.size() == 1 && count > 0 && count_of(joiners) == 0;
  const auto columns = needs_no_tree ? columns_for(*gpu, linked) : std::nullopt;
  if (!columns) return space::find_friends(world, clouds, joiners, linking, gpu.get());

  const space::Space space(linking.period, space::bounds_of(world, clouds));
  std::vector<size_t> sizes;
  sizes.reserve(linked.size());
  for (const Group* group : linked) sizes.push_back(group->size());
  space::Memberships found;
  world.together([&] {
    gpu->take(*columns, space);
    found = space::link_taken(*gpu, sizes, space, linking);
  });
  found.joining.resize(joining.size());
  return found;
}

}  // namespace hubble
