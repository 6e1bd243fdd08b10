#include "atlas_writing/halo_numbers.hpp"

#include <algorithm>

#include "core/serial.hpp"
#include "dataset/halo_search.hpp"
#include "space/parcels.hpp"

namespace hubble::atlas_writing {
namespace {

struct NumberedRow {
  uint64_t row;
  float number;
};

// The members among this rank's particles of a part, for the ranks that write them.
space::Parcels<NumberedRow> members_to_send(std::span<const Group* const> groups, size_t part,
                                            std::span<const uint64_t> ends) {
  std::vector<std::vector<NumberedRow>> lists(ends.size());
  for (const Group* group : groups) {
    if (group->origin().part != part) continue;
    const Field& numbers = group->field(halo_name);
    serial_for(group->size(), [&](size_t slot) {
      if (numbers[slot] < 0) return;
      const uint64_t row = group->index_in_part(slot);
      lists[std::ranges::upper_bound(ends, row) - ends.begin()].push_back({row, static_cast<float>(numbers[slot])});
    });
  }
  return space::wrap_up(lists);
}

}  // namespace

void HaloNumbers::add_part(const World& world, std::span<const Group* const> groups, uint64_t first, uint64_t count) {
  const std::vector<uint64_t> ends = world.all_gather(first + count);
  space::Parcels<NumberedRow> members;
  world.together([&] { members = members_to_send(groups, runs_.size(), ends); });
  members = deliver(world, members);
  world.together([&] {
    Buffer<float> numbers(count);
    std::ranges::fill(numbers, -1);
    for (const auto& [row, number] : members.items) numbers[row - first] = number;
    runs_.push_back({first, std::move(numbers)});
  });
}

void HaloNumbers::read(size_t part, uint64_t first, std::span<double> numbers) const {
  const Run& run = runs_[part];
  HUBBLE_CHECK(first >= run.first && first - run.first + numbers.size() <= run.numbers.size(),
               "row {} is another rank's", first);
  std::ranges::copy(run.numbers.span().subspan(first - run.first, numbers.size()), numbers.begin());
}

}  // namespace hubble::atlas_writing
