#include "parallel/chunk.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "parallel/log_code.hpp"

namespace hubble {
namespace {

enum class Form : uint8_t { empty, floats, codes };

struct Entry {
  Form form = Form::empty;
  uint8_t top_exponent = 0;  // Of codes.
};
using BlockEntry = std::array<Entry, 2>;  // One a plane.

size_t count_blocks(size_t pixels) { return (pixels + block_pixels - 1) / block_pixels; }
size_t aligned(size_t bytes) { return (bytes + 63) / 64 * 64; }
size_t table_bytes(size_t pixels) { return aligned(count_blocks(pixels) * sizeof(BlockEntry)); }
size_t bytes_of(Form form, size_t count) { return aligned(count * (form == Form::codes ? 2 : 4)); }

bool is_empty(std::span<const float> values, float empty) {
  if (values.front() != empty || values.back() != empty) return false;
  uint32_t difference = 0;
  for (const float value : values) difference |= std::bit_cast<uint32_t>(value) ^ std::bit_cast<uint32_t>(empty);
  return difference == 0;
}

Entry put(std::span<const float> values, bool fast, std::byte*& out) {
  Entry entry{Form::floats};
  if (const auto top = fast ? log_code::top_exponent(values) : std::nullopt) {
    entry = {Form::codes, *top};
    log_code::encode(values, *top, reinterpret_cast<uint16_t*>(out));
  } else {
    std::memcpy(out, values.data(), values.size_bytes());
  }
  out += bytes_of(entry.form, values.size());
  return entry;
}

std::span<const float> take(Entry entry, size_t count, const std::byte*& in, std::array<float, block_pixels>& spare) {
  const std::byte* start = in;
  in += bytes_of(entry.form, count);
  if (entry.form == Form::floats) return {reinterpret_cast<const float*>(start), count};
  log_code::decode({reinterpret_cast<const uint16_t*>(start), count}, entry.top_exponent, spare.data());
  return {spare.data(), count};
}

}  // namespace

size_t largest_packed_bytes(Merge rule, size_t pixels) {
  return table_bytes(pixels) + plane_count(rule) * bytes_of(Form::floats, pixels);
}

std::span<const std::byte> pack_chunk(Merge rule, ConstPlanes planes, bool fast, std::span<std::byte> room) {
  const size_t pixels = planes.first.size(), blocks = count_blocks(pixels);
  const float empty = empty_value(rule);
  const bool paired = plane_count(rule) == 2;
  auto* table = reinterpret_cast<BlockEntry*>(room.data());
  size_t lit = 0;
  for (size_t index = 0; index < blocks; ++index) {
    const ConstPlanes block = planes.part(index * block_pixels, block_pixels);
    const bool is_lit = !is_empty(block.first, empty) || (paired && !is_empty(block.second, empty));
    table[index] = {Entry{is_lit ? Form::floats : Form::empty}};
    lit += is_lit ? 1 : 0;
  }
  if (lit == 0) return {};
  const std::span<const std::byte> bare = std::as_bytes(planes.first);
  if (!paired && !fast && 4 * lit > 3 * blocks) return bare;

  std::byte* out = room.data() + table_bytes(pixels);
  for (size_t index = 0; index < blocks; ++index) {
    if (table[index][0].form == Form::empty) continue;
    const ConstPlanes block = planes.part(index * block_pixels, block_pixels);
    table[index][0] = put(block.first, fast, out);
    if (paired) table[index][1] = put(block.second, fast && rule != Merge::nearest, out);
  }
  const std::span<const std::byte> packed(room.data(), out);
  return paired || packed.size() < bare.size() ? packed : bare;
}

void merge_chunk(Merge rule, Planes into, std::span<const std::byte> packed) {
  if (packed.empty()) return;
  if (plane_count(rule) == 1 && packed.size() == into.first.size_bytes()) {
    return merge(rule, into, {{reinterpret_cast<const float*>(packed.data()), into.first.size()}, {}});
  }
  const size_t pixels = into.first.size();
  const auto* table = reinterpret_cast<const BlockEntry*>(packed.data());
  const std::byte* in = packed.data() + table_bytes(pixels);
  std::array<std::array<float, block_pixels>, 2> spare;
  for (size_t index = 0; index < count_blocks(pixels); ++index) {
    if (table[index][0].form == Form::empty) continue;
    const Planes block = into.part(index * block_pixels, block_pixels);
    ConstPlanes from{take(table[index][0], block.first.size(), in, spare[0]), {}};
    if (plane_count(rule) == 2) from.second = take(table[index][1], block.first.size(), in, spare[1]);
    merge(rule, block, from);
  }
}

}  // namespace hubble
