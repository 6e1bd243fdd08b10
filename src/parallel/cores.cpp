#include "parallel/cores.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <future>

#include "core/cgroup.hpp"

// Unlike the affinity mask, it still counts all of the process's cores after OMP_PROC_BIND has bound this thread.
extern "C" int omp_get_num_procs();

namespace hubble {

using Mask = std::array<cpu_set_t, CoreSet().size() / CPU_SETSIZE>;

CoreSet allowed_cores() {
  CoreSet cores;
  Mask mask{};
  if (sched_getaffinity(0, sizeof(mask), mask.data()) != 0) return cores.set();
  for (size_t core = 0; core < cores.size(); ++core) cores[core] = CPU_ISSET_S(core, sizeof(mask), mask.data());
  return cores;
}

void bind_to(const CoreSet& cores) {
  Mask mask{};
  for (size_t core = 0; core < cores.size(); ++core) {
    if (cores[core]) CPU_SET_S(core, sizeof(mask), mask.data());
  }
  sched_setaffinity(0, sizeof(mask), mask.data());
}

CoreSet unbound_cores() {
  const auto try_all = [] {
    bind_to(CoreSet().set());
    return allowed_cores();
  };
  return std::async(std::launch::async, try_all).get();
}

int socket_of(const CoreSet& cores) {
  size_t first = 0;
  while (first + 1 < cores.size() && !cores[first]) ++first;
  const std::string path = fmt::format("/sys/devices/system/cpu/cpu{}/topology/physical_package_id", first);
  return static_cast<int>(number_in(path).value_or(0));
}

double cores_per_rank(int rivals, int ranks_on_node) {
  return std::min(static_cast<double>(omp_get_num_procs()) / rivals, cgroup_cpu_quota() / ranks_on_node);
}

int share_of_cores(int rivals, int ranks_on_node) {
  return std::max(1, static_cast<int>(cores_per_rank(rivals, ranks_on_node)));
}

}  // namespace hubble
