#include "space/census.hpp"

#include "core/error.hpp"
#include "core/memory.hpp"

namespace hubble::space {

Box bounds_of(const World& world, std::span<const Cloud> clouds) {
  Box mine, all;
  for (const Cloud& cloud : clouds) mine.include(cloud.tree->bounds());
  for (const Box& box : world.all_gather(mine)) all.include(box);
  return all;
}

void refuse_if_too_large(const World& world, uint64_t bytes_a_rank, const char* work, const char* remedies) {
  const double needed = static_cast<double>(bytes_a_rank) * world.ranks_on_node();
  world.together([&] {
    const auto available = static_cast<double>(available_memory());
    if (needed <= available) return;
    throw environment_error("{} needs {} on a node that has {} free; use more nodes, {}", work, format_bytes(needed),
                            format_bytes(available), remedies);
  });
}

}  // namespace hubble::space
