#include "parallel/chunk.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "parallel/log_code.hpp"

namespace hubble {
namespace {

enum class Form : uint8_t { empty, floats, codes };

struct Entry {
  Form form = Form::empty;
  uint8_t top_exponent = 0;  // Of codes.
};

size_t count_blocks(size_t pixels) { return (pixels + block_pixels - 1) / block_pixels; }
size_t aligned(size_t bytes) { return (bytes + 63) / 64 * 64; }
size_t table_bytes(int planes, size_t pixels) { return aligned(count_blocks(pixels) * planes * sizeof(Entry)); }
size_t bytes_of(Form form, size_t count) { return aligned(count * (form == Form::codes ? 2 : 4)); }

bool is_empty(std::span<const float> values, float empty) {
  if (values.front() != empty || values.back() != empty) return false;
  uint32_t difference = 0;
  for (const float value : values) difference |= std::bit_cast<uint32_t>(value) ^ std::bit_cast<uint32_t>(empty);
  return difference == 0;
}

bool is_empty(ConstPlanes block, float empty) {
  for (int plane = 0; plane < block.count; ++plane) {
    if (!is_empty(block[plane], empty)) return false;
  }
  return true;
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

// The planes of the block at `in`: in the message itself if all are floats, and otherwise decoded into `spare`.
ConstPlanes take(std::span<const Entry> entries, size_t pixels, const std::byte*& in, std::vector<float>& spare) {
  const auto count = static_cast<int>(entries.size());
  if (std::ranges::all_of(entries, [](Entry entry) { return entry.form == Form::floats; })) {
    const size_t bytes = bytes_of(Form::floats, pixels);
    const ConstPlanes stored{reinterpret_cast<const float*>(in), count, pixels, bytes / sizeof(float)};
    in += count * bytes;
    return stored;
  }
  spare.resize(count * block_pixels);
  const Planes decoded{spare.data(), count, pixels};
  for (int plane = 0; plane < count; ++plane) {
    const auto [form, top_exponent] = entries[plane];
    if (form == Form::codes) {
      log_code::decode({reinterpret_cast<const uint16_t*>(in), pixels}, top_exponent, decoded[plane].data());
    } else {
      std::memcpy(decoded[plane].data(), in, pixels * sizeof(float));
    }
    in += bytes_of(form, pixels);
  }
  return decoded;
}

}  // namespace

size_t largest_packed_bytes(int planes, size_t pixels) {
  return table_bytes(planes, pixels) + planes * bytes_of(Form::floats, pixels);
}

std::span<const std::byte> pack_chunk(Merge rule, ConstPlanes planes, bool fast, std::span<std::byte> room) {
  const size_t blocks = count_blocks(planes.pixels);
  const auto block_at = [&](size_t index) { return planes.part(index * block_pixels, block_pixels); };
  const auto entries_of = [&](size_t index) { return reinterpret_cast<Entry*>(room.data()) + index * planes.count; };
  size_t lit = 0;
  for (size_t index = 0; index < blocks; ++index) {
    const bool is_lit = !is_empty(block_at(index), empty_value(rule));
    std::fill_n(entries_of(index), planes.count, Entry{is_lit ? Form::floats : Form::empty});
    lit += is_lit ? 1 : 0;
  }
  if (lit == 0) return {};
  const bool is_single = planes.count == 1;
  const std::span<const std::byte> bare = std::as_bytes(planes[0]);
  if (is_single && !fast && 4 * lit > 3 * blocks) return bare;

  std::byte* out = room.data() + table_bytes(planes.count, planes.pixels);
  for (size_t index = 0; index < blocks; ++index) {
    Entry* entries = entries_of(index);
    if (entries->form == Form::empty) continue;
    for (int plane = 0; plane < planes.count; ++plane) {
      // Depths are compared, and the means of a spread are subtracted, so both keep all their bits.
      const bool is_delicate =
          (rule == Merge::nearest && plane == planes.count - 1) || (rule == Merge::moments && plane == 1);
      entries[plane] = put(block_at(index)[plane], fast && !is_delicate, out);
    }
  }
  const std::span<const std::byte> packed(room.data(), out);
  return !is_single || packed.size() < bare.size() ? packed : bare;
}

void merge_chunk(Merge rule, Planes into, std::span<const std::byte> packed) {
  if (packed.empty()) return;
  if (into.count == 1 && packed.size() == into[0].size_bytes()) {
    return merge(rule, into, {reinterpret_cast<const float*>(packed.data()), 1, into.pixels});
  }
  const auto* table = reinterpret_cast<const Entry*>(packed.data());
  const std::byte* in = packed.data() + table_bytes(into.count, into.pixels);
  std::vector<float> spare;
  for (size_t index = 0; index < count_blocks(into.pixels); ++index) {
    const std::span entries(table + index * into.count, into.count);
    if (entries[0].form == Form::empty) continue;
    const Planes block = into.part(index * block_pixels, block_pixels);
    merge(rule, block, take(entries, block.pixels, in, spare));
  }
}

}  // namespace hubble
