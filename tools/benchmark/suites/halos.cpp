// The whole catalogue of haloes, against the neighbour search of the same particles.
#include <algorithm>

#include "analysis/halos/finder.hpp"
#include "core/local_context.hpp"
#include "core/threads.hpp"
#include "linked.hpp"
#include "resident.hpp"
#include "searched.hpp"

namespace hubble::bench {
namespace {

void catalog_the_web(const Bench& bench) {
  const std::shared_ptr<const Snapshot> snapshot = web_of(bench, "The catalogue of haloes");
  if (!snapshot) return;
  const World& world = bench.world();
  Shard shard(world, snapshot);
  shard.load({}, std::vector<std::string>(velocity_names.begin(), velocity_names.end()));
  Searched searched(world, snapshot);

  HaloCatalog catalog;
  const auto find = [&](int = 0) {
    const Hush hush;
    catalog = find_halos({shard, {}, snapshot->info().period}, {}, {.processor = Processor::cpu});
  };
  const double before = resident_bytes(), peak = peak_bytes_during(find);
  const std::vector<double> ms = median_ms(3, {find, [&](int) { searched.search(Processor::cpu); }});
  const std::vector<Halo>& rows = catalog.halos.rows;
  Bench::require(!rows.empty() && rows.front().r200c > 0, "the largest halo has no r200c");
  Bench::require(std::ranges::is_sorted(rows, std::greater(), &Halo::count),
                 "the haloes are not numbered by their counts");
  bench.within({fmt::format("{} haloes with centres and r200c, {}, {} ranks of {} threads", rows.size(),
                            short_count(shard.count()), world.size(), thread_count()),
                ms[0], "the neighbour search", ms[1]},
               1);
  bench.report("Its peak, beyond the shard",
               world.reduced(peak - before, Reduction::sum) / static_cast<double>(shard.count()), "bytes a particle");
}

const Suite halos_alone{"halos", "the catalogue of haloes in the --snapshot, against the neighbour search",
                        catalog_the_web};
const Suite halos_on_ranks{"halos-ranks", "the same under MPI", catalog_the_web, Suite::launched};

}  // namespace
}  // namespace hubble::bench
