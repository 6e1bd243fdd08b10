#include <algorithm>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/numbers.hpp"
#include "io/tipsy/tipsy.hpp"

namespace hubble::io::tipsy {
namespace {

constexpr uint64_t header_numbers = 5;

// After its header a frame has whole columns, each with the families that have the field, in the file's order.
struct AsciiFrame {
  uint64_t start = 0;  // Counted in numbers.
  Counts counts{};
  uint64_t dimensions = 3;
  double time = 0;

  uint64_t end() const {
    return start + header_numbers + (2 * dimensions + 3) * total(counts) + 3 * counts[0] + 2 * counts[2];
  }
};

std::optional<AsciiFrame> parse_header(const Source& numbers, uint64_t start) {
  std::array<double, header_numbers> header{};
  numbers.read(start, header.size(), header.data());
  const auto [all, gas, star, dimensions, time] = header;
  const auto is_count = [](double value) { return value >= 0 && value < 0x1p53 && value == std::floor(value); };
  if (!std::all_of(header.begin(), header.begin() + 4, is_count)) return std::nullopt;
  if (gas + star > all || dimensions < 1 || dimensions > 3) return std::nullopt;
  const auto whole = [](double value) { return static_cast<uint64_t>(value); };
  return AsciiFrame{start, {whole(gas), whole(all - gas - star), whole(star)}, whole(dimensions), time};
}

std::vector<AsciiFrame> find_ascii_frames(const Source& numbers, uint64_t count, const std::string& path) {
  std::vector<AsciiFrame> frames;
  for (uint64_t start = 0; start < count; start = frames.back().end()) {
    const auto frame = count - start >= header_numbers ? parse_header(numbers, start) : std::nullopt;
    if (!frame) {
      throw data_error("{}: has no TIPSY header after {} numbers, where a frame should begin; it is damaged", path,
                       format_count(start));
    }
    if (frame->end() > count && frames.empty()) {
      throw data_error(
          "{}: is truncated: its header promises {} numbers, but it has {}; copy it again, or wait until "
          "it is written",
          path, format_count(frame->end()), format_count(count));
    }
    if (frame->end() > count) {
      warn("{}: frame {} is unfinished, and is left out", path, frames.size());
      break;
    }
    frames.push_back(*frame);
  }
  return frames;
}

}  // namespace

bool is_ascii(std::string_view head) {
  const auto rows = first_rows(head, 3);
  if (!is_text(head) || rows.size() < 3 || rows[0].size() != 3 || rows[1].size() != 1 || rows[2].size() != 1) {
    return false;
  }
  const auto is_count = [](std::string_view word) { return parse_count(word).has_value(); };
  return std::ranges::all_of(rows[0], is_count) && (rows[1][0] == "1" || rows[1][0] == "2" || rows[1][0] == "3");
}

std::shared_ptr<const Snapshot> open_ascii(const FilePtr& file, Assembly assembly, const OpenOptions& options) {
  const auto table = std::make_shared<Numbers>(file);
  const Source numbers{table};
  const std::vector<AsciiFrame> frames = find_ascii_frames(numbers, table->count(), file->path());
  for (const AsciiFrame& each : frames) assembly.frame_times.push_back(each.time);
  const AsciiFrame& frame = frames[choose_frame(assembly, options)];
  assembly.info.format = "tipsy-ascii";
  assembly.info.time = frame.time;

  std::array<SourcedPart, 3> parts;
  for (size_t k = 0; k < parts.size(); ++k) parts[k] = part_of(families[k], frame.counts[k]);
  uint64_t next = frame.start + header_numbers;
  const auto take = [&](std::string_view names, FamilySet owners) {
    for (const std::string_view name : words(names)) {
      const bool is_flat =
          (name.ends_with('z') && frame.dimensions < 3) || ((name == "y" || name == "vy") && frame.dimensions < 2);
      for (SourcedPart& part : parts) {
        if (!owners.contains(part.about.family)) continue;
        part.set(name, is_flat ? constant(0) : numbers.from(next));
        next += is_flat ? 0 : part.about.count;
      }
    }
  };
  take("mass x y z vx vy vz", FamilySet::all());
  take("softening", {Family::dark, Family::star});
  take("density temperature softening metals", {Family::gas});
  take("metals tform", {Family::star});
  take("potential", FamilySet::all());

  for (SourcedPart& part : parts) {
    if (part.about.count == 0) continue;
    part.about.double_positions = needs_doubles(sample(part.at("x"), part.about.count, 4));
    assembly.parts.push_back(std::move(part));
  }
  interpret(assembly, find_params(assembly, file->path(), options, ParamStyle::tipsy), options, ByteOrder::big);
  return std::make_shared<AssembledSnapshot>(std::move(assembly));
}

}  // namespace hubble::io::tipsy
