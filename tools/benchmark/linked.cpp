#include "linked.hpp"

#include <cmath>

#include "core/local_context.hpp"
#include "dataset/friends.hpp"
#include "io/open.hpp"

namespace hubble::bench {

std::shared_ptr<const Snapshot> web_of(const Bench& bench, const std::string& work) {
  if (const std::string& path = bench.settings().snapshot; !path.empty()) {
    std::shared_ptr<const Snapshot> web = open_snapshot(path);
    const Vec3 period = web->info().period;
    if (web->info().parts.size() == 1 && period.x > 0 && period == Vec3{period.x}) return web;
  }
  bench.skip(work, "name a periodic simulation of a single family with --snapshot");
  return nullptr;
}

space::Linking usual_linking(const SnapshotInfo& web) {
  return {0.2 * web.period.x / std::cbrt(static_cast<double>(web.count())), web.period};
}

space::Memberships link_shard(const Shard& shard, const space::Linking& linking, Processor processor) {
  const Hush hush;
  return find_friends(shard.world(), std::array{&shard.groups().at(0)}, {}, linking, processor);
}

bool are_same_groups(std::span<const int64_t> one, std::span<const int64_t> other) {
  Buffer<uint32_t> forth(one.size()), back(one.size());  // For each label, 1 + the one that it was first seen with.
  const auto keeps_to = [](uint32_t& partner, int64_t label) {
    if (partner == 0) partner = label + 1;
    return partner == label + 1;
  };
  for (size_t i = 0; i < one.size(); ++i) {
    if (!keeps_to(forth[one[i]], other[i]) || !keeps_to(back[other[i]], one[i])) return false;
  }
  return true;
}

}  // namespace hubble::bench
