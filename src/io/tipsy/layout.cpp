#include "io/tipsy/layout.hpp"

#include <algorithm>
#include <cmath>

#include "core/log.hpp"
#include "core/text.hpp"

namespace hubble::io::tipsy {
namespace {

constexpr size_t short_header = 28, long_header = 32;

std::optional<Frame> parse_header(std::string_view bytes, const Layout& layout, bool extended) {
  if (bytes.size() < layout.header_bytes) return std::nullopt;
  const auto word = [&](size_t offset) { return load_at<uint32_t>(bytes, offset, layout.order); };
  Frame frame{layout, 0, load_at<double>(bytes, 0, layout.order), {word(16), word(20), word(24)}};
  if (layout.header_bytes == long_header) frame.pad = word(28);
  if (word(12) < 1 || word(12) > 3 || static_cast<uint32_t>(total(frame.counts)) != word(8)) return std::nullopt;
  if (extended) {  // pkdgrav3 keeps bits 32 to 39 of each count in the pad.
    const auto high = [&](size_t byte) { return uint64_t{frame.pad >> 8 * byte & 0xff} << 32; };
    for (size_t k = 0; k < 3; ++k) frame.counts[k] += high(k + 1);
    if (total(frame.counts) != word(8) + high(0)) return std::nullopt;
  }
  if (layout.accelerations && (frame.counts[0] > 0 || layout.header_bytes == short_header)) return std::nullopt;
  return frame;
}

// The frames that follow from a reading of the first.
struct Chain {
  std::vector<Frame> frames;
  bool exact = false;  // They end where the file does. Otherwise a last frame, not listed, is cut short.
};

std::optional<Chain> follow(const File& file, Frame frame) {
  Chain chain;
  while (frame.end() <= file.size()) {
    chain.frames.push_back(frame);
    chain.exact = frame.end() == file.size();
    if (chain.exact) return chain;
    const std::string bytes = file.bytes_at(frame.end(), long_header);
    std::optional<Frame> next = parse_header(bytes, frame.layout, total(frame.counts) >> 32 != 0);
    if (!next) return std::nullopt;
    next->offset = frame.end();
    frame = *next;
  }
  return chain.frames.empty() ? std::nullopt : std::optional(chain);
}

[[noreturn]] void refuse_size(const File& file, const Frame& usual) {
  const std::string promise =
      fmt::format("its TIPSY header promises {} particles ({} gas, {} dark, {} star), which take {} bytes",
                  format_count(total(usual.counts)), format_count(usual.counts[0]), format_count(usual.counts[1]),
                  format_count(usual.counts[2]), format_count(usual.end()));
  if (file.size() < usual.end()) {
    throw data_error("{}: is truncated: {}, but it has {}; copy it again, or wait until it is written", file.path(),
                     promise, format_count(file.size()));
  }
  throw data_error("{}: {} in single precision, but it has {}, which fits no layout; it is truncated or damaged",
                   file.path(), promise, format_count(file.size()));
}

// Double positions and double velocities give the same size. Read the wrong way, halves of doubles become exponents.
bool has_double_velocities_alone(const File& file, const Frame& frame, std::optional<bool> said) {
  Layout other = frame.layout;
  std::swap(other.double_positions, other.double_velocities);
  size_t as_positions = 0, as_velocities = 0;
  bool all_round = true;  // Every position, as a double, has an empty low half.
  for (size_t k = 0; k < 3; ++k) {
    const Record record = frame.layout.record(families[k]);
    const std::string bytes = file.bytes_at(frame.start_of(k), record.bytes * std::min<uint64_t>(frame.counts[k], 512));
    as_positions += absurd_values(frame.layout, families[k], bytes);
    as_velocities += absurd_values(other, families[k], bytes);
    for (size_t at = 0; at < bytes.size(); at += record.bytes) {
      for (size_t axis = 1; axis <= 3; ++axis) {
        all_round &= load_at<uint64_t>(bytes, at + record.members[axis].offset, other.order) << 32 == 0;
      }
    }
  }
  if (as_positions != as_velocities) return as_velocities < as_positions;
  if (said || all_round) return said.value_or(false);
  throw data_error(
      "{}: two readings fit it, double positions and double velocities; name a file that sets bDoublePos "
      "or bDoubleVel with --param",
      file.path());
}

}  // namespace

Member Record::member(std::string_view name) const {
  return members.at(std::ranges::find(names, name) - names.begin());
}

Record Layout::record(Family family) const {
  Record record;
  const auto add = [&](std::string_view names, bool doubles = false) {
    for (const std::string_view name : words(names)) {
      record.names.push_back(name);
      record.members.push_back({record.bytes, doubles ? Scalar::f64 : Scalar::f32});
      record.bytes += doubles ? 8 : 4;
    }
  };
  add("mass");
  add("x y z", double_positions);
  add("vx vy vz", double_velocities);
  if (accelerations) add("acc_x acc_y acc_z pot");
  if (family == Family::gas) add("density temperature softening metals potential");
  if (family == Family::dark) add("softening potential");
  if (family == Family::star) add("metals tform softening potential");
  return record;
}

std::string Layout::description() const {
  return fmt::format("{}-endian, {}-byte header, {}", order == ByteOrder::big ? "big" : "little", header_bytes,
                     double_positions && double_velocities ? "double positions and velocities"
                     : double_positions                    ? "double positions"
                     : double_velocities                   ? "double velocities"
                     : accelerations                       ? "with accelerations"
                                                           : "single precision");
}

uint64_t Frame::start_of(size_t family) const {
  uint64_t start = offset + layout.header_bytes;
  for (size_t k = 0; k < family; ++k) start += counts.at(k) == 0 ? 0 : counts[k] * layout.record(families[k]).bytes;
  return start;
}

std::string Frame::header() const {
  std::string bytes(long_header, '\0');
  store(time, bytes.data(), layout.order);
  store<uint32_t>(3, &bytes[12], layout.order);
  uint32_t high_bits = 0;
  const std::array<uint64_t, 4> numbers{total(counts), counts[0], counts[1], counts[2]};
  for (size_t k = 0; k < numbers.size(); ++k) {
    store(static_cast<uint32_t>(numbers[k]), &bytes[k == 0 ? 8 : 12 + 4 * k], layout.order);
    high_bits |= static_cast<uint32_t>(numbers[k] >> 32) << 8 * k;
  }
  store(high_bits, &bytes[28], layout.order);
  return bytes.substr(0, layout.header_bytes);
}

bool begins_with_header(std::string_view head) {
  return parse_header(head, {ByteOrder::big, short_header}, false) ||
         parse_header(head, {ByteOrder::little, short_header}, false);
}

std::vector<Frame> readings_of(std::string_view header) {
  std::vector<Frame> readings;
  for (const ByteOrder order : {ByteOrder::big, ByteOrder::little}) {
    for (const size_t size : {long_header, short_header}) {
      for (const Layout& layout : {Layout{order, size}, Layout{order, size, true}, Layout{order, size, true, true},
                                   Layout{order, size, false, false, true}}) {
        const std::optional<Frame> plain = parse_header(header, layout, false);
        if (!plain) continue;
        readings.push_back(*plain);
        const std::optional<Frame> extended = parse_header(header, layout, true);
        if (extended && extended->counts != plain->counts) readings.push_back(*extended);
        if (total(plain->counts) == 0 && !(extended && total(extended->counts) > 0)) break;  // No record to differ.
      }
    }
  }
  return readings;
}

size_t absurd_values(const Layout& layout, Family family, std::string_view records) {
  const Record record = layout.record(family);
  std::vector<double> values(records.size() / record.bytes);
  size_t absurd = 0;
  for (size_t k = 0; k < 7 && !values.empty(); ++k) {
    decode(&records.front(), record.bytes, values.size(), record.members[k], layout.order, values.data());
    for (const double value : values) {
      const double size = k == 0 ? value : std::abs(value);
      absurd += value == 0 || (size > 1e-25 && size < (k == 0 ? 1e39 : 1e30)) ? 0 : 1;
    }
  }
  return absurd;
}

std::vector<Frame> find_frames(const File& file, std::optional<bool> double_velocities_alone) {
  const std::vector<Frame> readings = readings_of(file.bytes_at(0, long_header));
  if (readings.empty()) throw data_error("{}: is no binary TIPSY snapshot; check the name", file.path());
  std::vector<Chain> chains;
  for (const Frame& reading : readings) {
    if (std::optional<Chain> chain = follow(file, reading)) chains.push_back(std::move(*chain));
  }
  if (std::ranges::any_of(chains, &Chain::exact))
    std::erase_if(chains, [](const Chain& chain) { return !chain.exact; });
  if (chains.empty()) refuse_size(file, readings[0]);
  if (chains.size() > 1) {
    const auto tell = [](const Chain& chain) {
      return fmt::format("{} frame(s), {}", chain.frames.size(), chain.frames[0].layout.description());
    };
    throw data_error("{}: two readings fit it ({}; or {}); write it again, one frame to a file", file.path(),
                     tell(chains[0]), tell(chains[1]));
  }

  std::vector<Frame>& frames = chains[0].frames;
  if (!chains[0].exact) warn("{}: frame {} is unfinished, and is left out", file.path(), frames.size());
  const Layout& layout = frames[0].layout;
  if (layout.double_positions && !layout.double_velocities &&
      has_double_velocities_alone(file, frames[0], double_velocities_alone)) {
    for (Frame& frame : frames) std::swap(frame.layout.double_positions, frame.layout.double_velocities);
  }
  return frames;
}

}  // namespace hubble::io::tipsy
