// The friends-of-friends finder on the CPU: its time against other finders', how that grows, and its memory.
#include <nlohmann/json.hpp>

#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "core/local_context.hpp"
#include "core/random.hpp"
#include "core/threads.hpp"
#include "dataset/friends.hpp"
#include "dataset/friends_of_arrays.hpp"
#include "frames.hpp"
#include "linked.hpp"
#include "resident.hpp"
#include "searched.hpp"

namespace hubble::bench {
namespace {

// Links positions as hubble.fof() does, from a caller's array to the labels.
Buffer<int64_t> link_positions(const std::vector<Vec3>& positions, const space::Linking& linking) {
  OwnSet set{.count = positions.size()};
  for (int axis = 0; axis < 3; ++axis)
    set.columns.push_back({position_names[axis], {&positions[0][axis], sizeof(Vec3)}});
  const Hush hush;
  return find_friends(World(), *snapshot_of_arrays(World(), {.sets = {set}}), linking, Processor::cpu);
}

int64_t count_groups(const Buffer<int64_t>& labels) { return 1 + std::ranges::max(labels); }

std::vector<Vec3> positions_of(const Searched& web) {
  const std::vector<float> x = web.column("x"), y = web.column("y"), z = web.column("z");
  std::vector<Vec3> positions(x.size());
  for (size_t i = 0; i < x.size(); ++i) positions[i] = {x[i], y[i], z[i]};
  return positions;
}

void save_raw(const std::string& path, std::span<const std::byte> bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void race_finders(const Bench& bench, const Searched& web, const space::Linking& linking) {
  struct Finder {
    const char* module;
    bool is_periodic;
    double least_agreeing;  // Rounding to floats breaks or makes a few links.
  };
  for (const char* name : position_names) {
    const std::vector<float> values = web.column(name);
    save_raw(bench.temporary(fmt::format("{}.f32", name)), std::as_bytes(std::span(values)));
  }
  const std::vector<Vec3> positions = positions_of(web);
  const std::string work = fmt::format("Friends of friends, {}, {} threads", short_count(web.count()), thread_count());
  for (const Finder finder : {Finder{"kdcount", true, 1}, {"yt_astro_analysis", true, 0.99}, {"pyfof", false, 1}}) {
    if (!bench.python_has(finder.module)) {
      bench.skip(fmt::format("{}, against {}", work, finder.module), "it is not installed");
      continue;
    }
    Buffer<int64_t> labels;
    const double ms = median_ms(3, [&](int) {
      labels = link_positions(positions, {linking.length, finder.is_periodic ? linking.period : Vec3{0}});
    });
    save_raw(bench.temporary("labels.i64"), std::as_bytes(labels.span()));
    const auto peer = nlohmann::json::parse(
        bench.run_python("friends.py", {bench.settings().scratch, finder.module, fmt::format("{}", linking.length),
                                        fmt::format("{}", linking.period.x)}));
    Bench::require(peer.at("agreeing").get<double>() >= finder.least_agreeing,
                   fmt::format("the groups differ from those of {}", finder.module));
    bench.faster({work + (finder.is_periodic ? "" : ", open box"), ms, finder.module, peer.at("ms").get<double>()}, 5);
  }
}

void grow_tenfold(const Bench& bench, const std::vector<Vec3>& once, const space::Linking& linking) {
  std::vector<Vec3> tenfold;
  for (int tile = 0; tile < 10; ++tile) {
    for (const Vec3 position : once) tenfold.push_back(position + linking.period * Vec3(tile % 5, tile / 5, 0));
  }
  const space::Linking tiled{linking.length, linking.period * Vec3{5, 2, 1}};
  Buffer<int64_t> few, many;
  const std::vector<double> ms = median_ms(
      3, {[&](int) { many = link_positions(tenfold, tiled); }, [&](int) { few = link_positions(once, linking); }});
  Bench::require(count_groups(many) == 10 * count_groups(few), "ten boxes do not have ten times the groups");
  bench.within({"Friends of friends, ten such boxes side by side", ms[0], "one", ms[1]}, 12);
}

void link_dense_cores(const Bench& bench) {
  for (const double radius : {0.0, 0.6, 3.0, 10.0}) {
    Random random(1);
    std::vector<Vec3> positions(1'000'000);
    for (Vec3& position : positions) position = random.direction() * (radius * std::cbrt(random.uniform()));
    Buffer<int64_t> labels;
    const double ms = median_ms(3, [&](int) { labels = link_positions(positions, {1}); });
    Bench::require(count_groups(labels) == 1, "a dense core is not one group");
    bench.report(fmt::format("Friends of friends, 1e6 within {} linking lengths of a point", radius), ms, "ms");
  }
}

// Collective. Returns the number of groups.
uint64_t weigh_linking(const Bench& bench, const Searched& web, const space::Linking& linking, double most_bytes) {
  uint64_t groups = 0;
  const auto link = [&](int = 0) { groups = link_shard(web.shard(), linking, Processor::cpu).group_count; };
  const double before = resident_bytes(), peak = peak_bytes_during(link);
  const World& world = bench.world();
  bench.report(fmt::format("Friends of friends in a shard, {}, {} ranks", short_count(web.count()), world.size()),
               median_ms(3, link), "ms");
  bench.at_most("Its peak, beyond the shard",
                world.reduced(peak - before, Reduction::sum) / static_cast<double>(web.count()), "bytes a particle",
                most_bytes);
  return groups;
}

void let_twins_join(const Bench& bench, const Searched& web, const space::Linking& linking) {
  const std::array groups{&web.shard().groups().at(0)};
  const Hush hush;
  space::Memberships found;
  const double ms = median_ms(3, [&](int) { found = find_friends(World(), groups, groups, linking, Processor::cpu); });
  Bench::require(std::ranges::equal(found.linked[0], found.joining[0]), "a particle has not joined its twin");
  bench.report("The same, and a twin of each particle then joins it", ms, "ms");
}

void link_alone(const Bench& bench) {
  if (const std::shared_ptr<const Snapshot> snapshot = web_of(bench, "Friends of friends in a simulation")) {
    const Searched web(World(), snapshot);
    const space::Linking linking = usual_linking(snapshot->info());
    const auto groups = static_cast<int64_t>(weigh_linking(bench, web, linking, 40));
    Bench::require(groups == count_groups(link_positions(positions_of(web), linking)),
                   "a shard and an array give other groups");
    let_twins_join(bench, web, linking);
    grow_tenfold(bench, positions_of(web), linking);
    race_finders(bench, web, linking);
  }
  link_dense_cores(bench);
}

void link_on_ranks(const Bench& bench) {
  const std::shared_ptr<const Snapshot> snapshot = web_of(bench, "Friends of friends under MPI");
  if (!snapshot) return;
  const space::Linking linking = usual_linking(snapshot->info());
  const Searched web(bench.world(), snapshot);
  const uint64_t groups = weigh_linking(bench, web, linking, 60);
  if (!bench.world().any(available_backends().back() != Backend::cuda)) {
    const double ms = median_ms(3, [&](int) {
      Bench::require(link_shard(web.shard(), linking, Processor::gpu).group_count == groups,
                     "the GPU finds another number of groups");
    });
    bench.report("The same with a GPU", ms, "ms");
  }
  bench.world().together([&] {
    if (!bench.world().is_master()) return;
    Bench::require(groups == link_shard(Searched(World(), snapshot).shard(), linking, Processor::cpu).group_count,
                   "one rank finds another number of groups");
  });
}

const Suite friends{"fof", "the friends-of-friends finder in the --snapshot, against other finders", link_alone};
const Suite friends_on_ranks{"fof-ranks", "its time and memory under MPI", link_on_ranks, Suite::launched};

}  // namespace
}  // namespace hubble::bench
