#include "io/atlas/stored_block.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace hubble::io::atlas {

static_assert(sizeof(StoredBlock) == 216 && std::endian::native == std::endian::little,
              "Other bytes need another version of the layout.");

uint64_t checksum(const StoredBlock& block, int group, uint64_t number) {
  const std::array<uint64_t, 2> place{static_cast<uint64_t>(group), number};
  const uLong seed = crc32(0, reinterpret_cast<const Bytef*>(place.data()), sizeof(place));
  return crc32(seed, reinterpret_cast<const Bytef*>(&block), sizeof(block) - sizeof(block.check));
}

bool is_sound(const StoredBlock& block, const PartLayout& part, uint64_t number) {
  const auto lies_within = [](uint64_t first, uint64_t count, uint64_t end) {
    return count > 0 && first <= end && count <= end - first;
  };
  const bool has_own_rows = block.is_real() ? block.place == block.first_row && block.count == block.particles
                                            : lies_within(block.place, block.count, part.merged_rows) &&
                                                  lies_within(block.first_child, block.children, number) &&
                                                  block.children <= most_children;
  const bool is_whole_if_root = number + 1 < part.block_rows || block.particles == part.count;
  const Box& box = block.box;
  const bool has_sizes = box.low.x <= box.high.x && box.low.y <= box.high.y && box.low.z <= box.high.z &&
                         block.most_h >= 0 && block.amount >= 0 &&
                         std::ranges::none_of(block.errors, [](float error) { return std::isnan(error); });
  return block.check == checksum(block, part.group, number) && has_own_rows && is_whole_if_root && has_sizes &&
         lies_within(block.first_row, block.particles, part.count) && block.count <= most_points_a_block;
}

}  // namespace hubble::io::atlas
