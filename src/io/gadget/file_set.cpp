#include "io/gadget/file_set.hpp"

#include <algorithm>
#include <cmath>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/paths.hpp"

namespace hubble::io::gadget {
namespace {

// BASE.3 or BASE.3.hdf5.
struct NumberedName {
  std::string before;
  uint64_t number = 0;
  std::string after;

  std::string with(uint64_t other) const { return fmt::format("{}{}{}", before, other, after); }
};

std::optional<NumberedName> split_name(const std::string& path) {
  const size_t name_start = folder_of(path).size();
  for (size_t end = path.size(), tries = 0; tries < 2; ++tries) {
    const size_t dot = path.rfind('.', end - 1);
    if (dot == std::string::npos || dot <= name_start) break;
    const std::string digits = path.substr(dot + 1, end - dot - 1);
    const std::optional<uint64_t> number = parse_count(digits);
    if (number && std::to_string(*number) == digits)
      return NumberedName{path.substr(0, dot + 1), *number, path.substr(end)};
    end = dot;
  }
  return std::nullopt;
}

// A quantity that some file lacks is left out.
SourcedPart join_parts(Assembly& assembly, const std::vector<const SourcedPart*>& members) {
  if (members.size() == 1) return *members[0];
  SourcedPart joined{members[0]->about};
  std::erase_if(joined.about.quantities, [&](const Quantity& quantity) {
    const bool in_all =
        std::ranges::all_of(members, [&](const SourcedPart* part) { return part->about.has(quantity.name); });
    if (!in_all) assembly.note(fmt::format("{} is in only some of the files, and is left out", quantity.name));
    return !in_all;
  });
  joined.about.count = 0;
  std::vector<Piece> pieces;
  for (const SourcedPart* part : members) {
    Piece& piece = pieces.emplace_back(Piece{part->about.count});
    for (const Quantity& quantity : joined.about.quantities) piece.columns.push_back(part->at(quantity.name));
    joined.about.count += part->about.count;
    joined.about.double_positions |= part->about.double_positions;
  }
  const TablePtr table = concatenated(std::move(pieces));
  for (size_t k = 0; k < joined.about.quantities.size(); ++k) joined.sources.push_back({table, k});
  return joined;
}

// Only the low words are compared: some writers leave junk in the high ones. Initial conditions may have no totals.
const SourcedPart* disagreeing_part(const Assembly& assembly, const std::vector<uint64_t>& totals) {
  for (const SourcedPart& part : assembly.parts) {
    const auto type = static_cast<size_t>(part.about.type);
    const auto total = static_cast<uint32_t>(type < totals.size() ? totals[type] : 0);
    if (total != 0 && total != static_cast<uint32_t>(part.about.count)) return &part;
  }
  return nullptr;
}

}  // namespace

void assemble_set(Assembly& assembly, const std::string& path, SetMember given,
                  const std::function<SetMember(const std::string&)>& read_member) {
  const std::optional<NumberedName> name = split_name(path);
  const auto files = static_cast<uint64_t>(std::max<int64_t>(given.files, 1));
  const bool is_set = files > 1 && name && name->number < files;
  const std::vector<uint64_t> totals = given.totals;
  std::vector<SetMember> members;
  if (is_set) {
    assembly.info.files.clear();
    for (uint64_t k = 0; k < files; ++k) {
      const std::string& other = assembly.info.files.emplace_back(name->with(k));
      if (!exists(other)) {
        throw data_error("{}: is missing; it is one of the {} files of this snapshot, which must lie together", other,
                         files);
      }
      const SetMember& member = members.emplace_back(k == name->number ? given : read_member(other));
      if (member.files != given.files || std::abs(member.time - given.time) > 1e-9 * std::abs(given.time)) {
        throw data_error(
            "{}: is one of {} files at time {}, but {} is one of {} at time {}; they are of different snapshots", other,
            member.files, member.time, path, given.files, given.time);
      }
    }
    assembly.note(fmt::format("The snapshot is in {} files", files));
  } else {
    members.push_back(std::move(given));
  }

  std::map<int, std::vector<const SourcedPart*>> by_type;
  for (const SetMember& member : members) {
    for (const auto& [type, part] : member.types) by_type[type].push_back(&part);
  }
  for (const auto& [type, parts] : by_type) {
    assembly.parts.push_back(join_parts(assembly, parts));
    assembly.parts.back().about.type = type;
  }

  const SourcedPart* odd = disagreeing_part(assembly, totals);
  if (odd == nullptr || files == 1) return;
  const std::string counts =
      fmt::format("its header counts {} particles of type {} in {} files, but {} were found",
                  format_count(totals[odd->about.type]), odd->about.type, files, format_count(odd->about.count));
  if (is_set) throw data_error("{}: {}; a file is damaged, or is of another snapshot", path, counts);
  warn("{}: {}; it is read alone, since its name has no part number", path, counts);
}

}  // namespace hubble::io::gadget
