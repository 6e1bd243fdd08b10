#include <algorithm>

#include "io/paths.hpp"
#include "io/tipsy/tipsy.hpp"

namespace hubble::io::tipsy {
namespace {

// pkdgrav3 may cut a snapshot into NAME.0, NAME.1 and so on, of which only the first has a header.
FilePtr with_fragments(const FilePtr& file, std::vector<std::string>& names) {
  if (!file->path().ends_with(".0")) return file;
  const std::vector<Frame> readings = readings_of(file->head(32));
  if (std::ranges::count(readings, file->size(), &Frame::end) > 0) return file;
  const std::string base = file->path().substr(0, file->path().size() - 1);
  std::vector<FilePtr> pieces{file};
  while (exists(base + std::to_string(pieces.size()))) {
    FilePtr piece = open_file(base + std::to_string(pieces.size()));
    if (begins_with_header(piece->head(32))) break;
    names.push_back(piece->path());
    pieces.push_back(std::move(piece));
  }
  return join_files(std::move(pieces));
}

bool are_distinct(std::vector<double> values) {
  std::ranges::sort(values);
  return values.size() > 1 && std::ranges::adjacent_find(values) == values.end();
}

// Bonsai keeps an id in phi, where it reads as a float below 1e-19, or with a pad of 2 in both eps and phi.
void find_bonsai_ids(Assembly& assembly, const FilePtr& file, const Frame& frame) {
  if (frame.layout.order != ByteOrder::little || frame.counts[0] > 0 || assembly.parts.empty()) return;
  const bool wide = frame.pad == 2;
  std::vector<Source> ids;
  for (const SourcedPart& part : assembly.parts) {
    const Record record = frame.layout.record(part.about.family);
    const size_t offset = record.member(wide ? "softening" : "potential").offset;
    const TablePtr table = records(file, frame.start_of(static_cast<size_t>(part.about.family)), frame.layout.order,
                                   record.bytes, {{offset, Scalar::u32}, {offset, wide ? Scalar::i64 : Scalar::u32}});
    const std::vector<double> low_words = sample({table, 0}, part.about.count, 4);
    const auto [lowest, highest] = std::ranges::minmax(low_words);
    const bool are_softenings = lowest > 0x30000000 && highest < 0x50000000;  // As floats, 5e-10 to 9e9.
    if (!are_distinct(low_words) || (wide ? are_softenings : highest >= 0x20000000)) return;
    ids.push_back({table, 1});
  }
  for (size_t k = 0; k < ids.size(); ++k) {
    assembly.parts[k].set("id", ids[k]);
    assembly.parts[k].erase("potential");
    if (wide) assembly.parts[k].erase("softening");
  }
  assembly.note("The potential's place holds particle ids, as Bonsai writes them");
}

}  // namespace

std::shared_ptr<const Snapshot> open_binary(FilePtr file, Assembly assembly, const OpenOptions& options) {
  file = with_fragments(file, assembly.info.files);
  const Params params = find_params(assembly, file->path(), options, ParamStyle::tipsy);
  std::optional<bool> double_velocities_alone;
  if (params.flag("bDoublePos") != params.flag("bDoubleVel")) double_velocities_alone = params.flag("bDoubleVel");
  const std::vector<Frame> frames = find_frames(*file, double_velocities_alone);
  for (const Frame& each : frames) assembly.frame_times.push_back(each.time);
  const Frame& frame = frames[choose_frame(assembly, options)];

  assembly.info.format = frame.layout.order == ByteOrder::big ? "tipsy-standard" : "tipsy-native";
  assembly.info.time = frame.time;
  assembly.note("The layout is " + frame.layout.description());
  for (size_t k = 0; k < families.size(); ++k) {
    if (frame.counts[k] == 0) continue;
    const Record record = frame.layout.record(families[k]);
    const TablePtr table = records(file, frame.start_of(k), frame.layout.order, record.bytes, record.members);
    SourcedPart& part = assembly.parts.emplace_back(part_of(families[k], frame.counts[k]));
    part.about.double_positions = frame.layout.double_positions;
    for (size_t column = 0; column < record.names.size(); ++column) part.set(record.names[column], {table, column});
  }
  if (contents_of(file->path(), options) == Contents::plain) find_bonsai_ids(assembly, file, frame);
  interpret(assembly, params, options, frame.layout.order);
  return std::make_shared<BinarySnapshot>(std::move(assembly), file, frame);
}

}  // namespace hubble::io::tipsy
