#include "parallel/pools.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>

#include "core/cgroup.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "parallel/launcher.hpp"
#include "parallel/seats.hpp"
#include "parallel/transport.hpp"

namespace hubble {
namespace {

std::string_view variable(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? "" : text;
}

// It counts the driver's files, since waking CUDA would take up to a second. A wrong count costs only speed.
int count_gpus() {
  constexpr int most = 64;
  int count = 0;
  for (int gpu = 0; gpu < most; ++gpu) count += access(fmt::format("/dev/nvidia{}", gpu).c_str(), R_OK) == 0 ? 1 : 0;
  if (std::getenv("CUDA_VISIBLE_DEVICES") == nullptr) return count;
  const std::string_view visible = variable("CUDA_VISIBLE_DEVICES");
  return visible.empty() ? 0 : 1 + static_cast<int>(std::ranges::count(visible, ','));
}

std::vector<Seat> seats_on_node(const World& world) {
  const Place& place = world.transport().place();
  const CoreSet allowed = allowed_cores();
  const size_t gpu_set = std::hash<std::string_view>()(variable("CUDA_VISIBLE_DEVICES"));
  std::vector<Seat> seats =
      world.all_gather(Seat{place.node, allowed, place.cores, socket_of(allowed), count_gpus(), gpu_set});
  std::erase_if(seats, [&](const Seat& seat) { return seat.node != place.node; });
  return seats;
}

void mention_idle_cores(std::span<const Seat> node) {
  const std::string_view flag = flag_that_unbinds(std::getenv);
  if (flag.empty()) return;
  double available = std::min(static_cast<double>(unbound_cores().count()), cgroup_cpu_quota());
  if (const auto allotted = parse_count(variable("SLURM_CPUS_ON_NODE")))
    available = std::min<double>(available, *allotted);
  if (const std::string hint = idle_cores_hint(node, available, flag); !hint.empty()) note("{}", hint);
}

// OpenMP has then fixed the number or the places of its threads, from the cores that this rank had at the start.
bool is_laid_out_by_openmp() {
  return std::ranges::any_of(std::array{"OMP_NUM_THREADS", "OMP_PLACES", "OMP_PROC_BIND", "GOMP_CPU_AFFINITY"},
                             [](const char* name) { return !variable(name).empty(); });
}

std::optional<int> wanted_pools() {
  const std::string_view text = variable("HUBBLE_POOLS");
  if (text.empty()) return std::nullopt;
  const std::optional<int> pools = parse_count(text);
  if (pools.value_or(0) < 1)
    throw usage_error("HUBBLE_POOLS is '{}'; give the number of pools on a node, from 1", text);
  return pools;
}

// What a rank gets from the pool that it leads. One that rests gets nothing.
struct Pool {
  int ranks = 0;
  CoreSet allowed;
  double cores = 0;

  int threads() const { return ranks == 0 ? 0 : std::max(1, static_cast<int>(cores + 1e-6)); }
};

Pool pool_led_by(size_t leader, std::span<const Seat> node, std::optional<int> wanted) {
  const std::vector<size_t> leaders = leaders_of(node, wanted);
  Pool pool;
  for (size_t rank = 0; rank < node.size(); ++rank) {
    if (leaders[rank] == leader)
      pool = {pool.ranks + 1, pool.allowed | node[rank].allowed, pool.cores + node[rank].cores};
  }
  return pool;
}

// Each working rank is dealt as many particles, so a small pool would hold up the large ones.
bool are_even(const World& launched, const Pool& pool) {
  const double ranks = pool.ranks;
  const double most = launched.reduced(ranks, Reduction::max);
  return most <= 1.25 * launched.reduced(ranks > 0 ? ranks : most, Reduction::min);
}

}  // namespace

std::optional<World> pool_ranks(const World& launched, bool stays_apart) {
  const std::vector<Seat> node = seats_on_node(launched);
  if (launched.is_master()) mention_idle_cores(node);
  if (launched.size() == 1 || launched.any(stays_apart || is_laid_out_by_openmp())) return launched;

  Pool pool;
  launched.together([&] { pool = pool_led_by(launched.rank_on_node(), node, wanted_pools()); });
  if (!launched.any(wanted_pools().has_value()) && !are_even(launched, pool)) return launched;
  // Slurm may keep each task in a control group of its own, where it cannot take over the cores of the others.
  if (!launched.any(pool.ranks > 1) || launched.any((pool.allowed & ~unbound_cores()).any())) return launched;

  if (pool.ranks > 1) bind_to(pool.allowed);
  std::shared_ptr<Transport> transport = launched.transport().among_working(pool.threads());
  if (!transport) return std::nullopt;
  World working(std::move(transport));
  note("{} ranks pool their cores and work as {} of {} thread{}, which is faster; --threads N keeps them apart",
       launched.size(), working.size(), pool.threads(), pool.threads() == 1 ? "" : "s");
  return working;
}

int launched_ranks(const World& world) { return world.transport().place().launched; }

}  // namespace hubble
