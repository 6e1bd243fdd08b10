#include "parallel/seats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace hubble {
namespace {

constexpr size_t smallest_pool = 4;

}  // namespace

std::vector<size_t> leaders_of(std::span<const Seat> node, std::optional<int> wanted) {
  std::vector<size_t> leaders(node.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  if (!wanted && std::ranges::any_of(node, [](const Seat& seat) { return seat.cores < 1; })) return leaders;

  std::map<size_t, std::vector<size_t>> groups;
  for (size_t rank = 0; rank < node.size(); ++rank) {
    const Seat& seat = node[rank];
    if (wanted || seat.gpus > 0) groups[wanted ? 0 : seat.gpu_set].push_back(rank);
  }
  for (auto& [key, ranks] : groups) {
    const size_t pools = std::clamp<size_t>(wanted.value_or(node[ranks[0]].gpus), 1, ranks.size());
    if (!wanted && ranks.size() < smallest_pool * pools) continue;
    std::ranges::sort(ranks, {}, [&](size_t rank) { return std::pair(node[rank].socket, rank); });
    for (size_t pool = 0; pool < pools; ++pool) {
      const std::span members(ranks.data() + pool * ranks.size() / pools,
                              ranks.data() + (pool + 1) * ranks.size() / pools);
      for (const size_t rank : members) leaders[rank] = std::ranges::min(members);
    }
  }
  return leaders;
}

std::string idle_cores_hint(std::span<const Seat> node, double available, std::string_view flag) {
  double used = 0;
  for (const Seat& seat : node) used += seat.cores;
  if (flag.empty() || 2 * used + 0.5 >= available) return {};
  return fmt::format("the launcher has bound Hubble to {:.0f} of this node's {:.0f} cores; {} lets it use them all",
                     used, available, flag);
}

}  // namespace hubble
