#include "io/gadget/blocks.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace hubble::io::gadget {
namespace {

// Gadget-4's own header has three numbers for each type, and six more.
bool is_header_length(uint32_t bytes) {
  return bytes == 256 || (bytes >= 72 && bytes <= 48 + 24 * 16 && bytes % 24 == 0);
}

// The record at `offset`. Its length is stored in 32 bits, and so may be short by a multiple of 4 GiB.
Block record_at(const File& file, uint64_t offset, ByteOrder order, const std::string& name) {
  const auto word = [&](uint64_t at) { return load_at<uint32_t>(file.bytes_at(at, 4), 0, order); };
  const uint64_t room = file.size() - offset;
  if (room < 8 || word(offset) > room - 8) {
    throw data_error("{}: is truncated in {}, at byte {} of {}; copy it again, or wait until it is written",
                     file.path(), name, format_count(offset), format_count(file.size()));
  }
  const uint32_t stated = word(offset);
  for (uint64_t bytes = stated; bytes <= room - 8; bytes += uint64_t{1} << 32) {
    if (word(offset + 4 + bytes) == stated) return {"", offset + 4, bytes};
  }
  throw data_error("{}: the lengths before and after {}, at byte {}, differ; the file is damaged", file.path(), name,
                   format_count(offset));
}

}  // namespace

std::optional<Framing> framing_of(std::string_view head) {
  if (head.size() < 8) return std::nullopt;
  for (const ByteOrder order : {ByteOrder::little, ByteOrder::big}) {
    const auto length = load_at<uint32_t>(head, 0, order);
    if (length == 8 && head.substr(4, 4) == "HEAD") return Framing{order, true};
    if (!is_header_length(length)) continue;
    if (head.size() < length + 8 ? length == 256 : load_at<uint32_t>(head, 4 + length, order) == length) {
      return Framing{order, false};
    }
  }
  return std::nullopt;
}

std::vector<Block> list_blocks(const File& file, Framing framing) {
  constexpr size_t most_records = 4096;
  std::vector<Block> blocks;
  size_t records = 0;
  for (uint64_t offset = 0; offset < file.size();) {
    std::string name = fmt::format("block {}", blocks.size()), label;
    if (++records > most_records)
      throw data_error("{}: has only empty or tiny blocks at its end; it is unfinished", file.path());
    if (framing.labelled) {
      const Block tag = record_at(file, offset, framing.order, "the label of " + name);
      const std::string text = file.bytes_at(tag.offset, 4);
      label = trim(std::string_view(text).substr(0, text.find('\0')));
      if (tag.bytes != 8 || std::ranges::any_of(label, [](char c) { return c < ' ' || c > '~'; })) {
        throw data_error("{}: {} has no label, at byte {}; the file is damaged", file.path(), name,
                         format_count(offset));
      }
      name = "block " + label;
      offset += 16;
    }
    Block block = record_at(file, offset, framing.order, name);
    block.label = label;
    offset = block.offset + block.bytes + 4;
    if (block.bytes > 0) blocks.push_back(std::move(block));
  }
  if (blocks.empty() || !is_header_length(std::min<uint64_t>(blocks[0].bytes, 1000))) {
    throw data_error("{}: does not begin with a Gadget header; the file is damaged", file.path());
  }
  return blocks;
}

}  // namespace hubble::io::gadget
