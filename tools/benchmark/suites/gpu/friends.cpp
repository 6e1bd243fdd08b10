// The friends-of-friends finder on a GPU, beside the same on all the cores.
#include "core/error.hpp"
#include "core/local_context.hpp"
#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "dataset/friends_of_arrays.hpp"
#include "frames.hpp"
#include "linked.hpp"
#include "space/neighbors/gpu_search.hpp"
#include "suites/gpu/copy_on_card.hpp"

namespace hubble::bench {
namespace {

// From a caller's positions on the card to labels on the card, with all memory taken and given back.
double ms_on_card(const ArraySnapshot& arrays, const space::Linking& linking, uint64_t groups) {
  return median_ms(3, [&](int) {
    const std::unique_ptr<space::GpuSearch> gpu = space::open_gpu_search(0, 1);
    Progress progress(space::linking_task, arrays.own_count(0) / 16);
    const space::Reach reach(hand_over(arrays, linking.period, *gpu), linking.length);
    Bench::require(gpu->link(reach, progress)->number(1) == groups, "the GPU finds another number of groups");
  });
}

void link_on_gpu(const Bench& bench) {
  if (available_backends().back() != Backend::cuda) return bench.skip("Friends of friends on a GPU", "there is no GPU");
  const std::shared_ptr<const Snapshot> snapshot = web_of(bench, "Friends of friends on a GPU");
  if (!snapshot) return;
  const Hush hush;
  const Searched web(World(), snapshot);
  const space::Linking linking = usual_linking(snapshot->info());
  const std::string work = fmt::format("GPU, friends of friends, {}", short_count(web.count()));
  const Stopwatch watch;
  const space::Memberships truth = link_shard(web.shard(), linking, Processor::cpu);
  const double cpu_ms = watch.milliseconds();

  space::Memberships found;
  const double ms = median_ms(3, [&](int) { found = link_shard(web.shard(), linking, Processor::gpu); });
  Bench::require(are_same_groups(found.linked[0].span(), truth.linked[0].span()),
                 "the GPU's groups differ from the CPU's");
  bench.faster({work + ", from and to the host", ms, fmt::format("{} threads", thread_count()), cpu_ms}, 1);

  const std::shared_ptr<const ArraySnapshot> arrays = copy_on_card(web, linking.period);
  const double on_card_ms = ms_on_card(*arrays, linking, truth.group_count);
  Buffer<int64_t> labels;
  const double to_host_ms =
      median_ms(3, [&](int) { labels = find_friends(World(), *arrays, linking, Processor::gpu); });
  const std::span<const uint32_t> order = web.shard().groups()[0].order();
  for (size_t slot = 0; slot < order.size(); ++slot) found.linked[0][slot] = labels[order[slot]];
  Bench::require(are_same_groups(found.linked[0].span(), truth.linked[0].span()),
                 "the groups of positions on the GPU differ from the CPU's");
  bench.at_most(work + ", on the card", on_card_ms / 1e3, "s", 0.25);
  bench.report(work + ", from the card to labels on the host", to_host_ms / 1e3, "s");
}

const Suite friends_on_gpu{"fof-gpu", "the friends-of-friends finder on a GPU, in the --snapshot", link_on_gpu};

}  // namespace
}  // namespace hubble::bench
