#include "io/gadget/file_set.hpp"

#include <algorithm>
#include <cmath>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/paths.hpp"

namespace hubble::io::gadget {
namespace {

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

using ReadMember = std::function<SetMember(const std::string&)>;

bool is_same_time(const SetMember& a, const SetMember& b) {
  return !(std::abs(a.time - b.time) > 1e-9 * std::abs(b.time));
}

struct Mismatch {
  size_t type = 0;
  uint64_t total = 0;
  uint64_t found = 0;
};

// The types whose particles do not add up to the header's totals. Only the low words are compared: some writers leave
// junk in the high ones. Initial conditions may have no totals.
std::vector<Mismatch> mismatches(std::span<const SetMember> members, const std::vector<uint64_t>& totals) {
  std::vector<Mismatch> wrong;
  for (size_t type = 0; type < totals.size(); ++type) {
    uint64_t found = 0;
    for (const SetMember& member : members) {
      const auto part = member.types.find(static_cast<int>(type));
      if (part != member.types.end()) found += part->second.about.count;
    }
    const auto total = static_cast<uint32_t>(totals[type]);
    if (total != 0 && total != static_cast<uint32_t>(found)) wrong.push_back({type, totals[type], found});
  }
  return wrong;
}

std::vector<SetMember> read_stated_set(const NumberedName& name, const SetMember& given,
                                       const ReadMember& read_member) {
  std::vector<SetMember> members;
  for (uint64_t k = 0; k < static_cast<uint64_t>(given.files); ++k) {
    const std::string other = name.with(k);
    if (!exists(other)) {
      throw data_error("{}: is missing; it is one of the {} files of this snapshot, which must lie together", other,
                       given.files);
    }
    const SetMember& member = members.emplace_back(k == name.number ? given : read_member(other));
    if (member.files != given.files || !is_same_time(member, given)) {
      throw data_error(
          "{}: is one of {} files at time {}, but {} is one of {} at time {}; they are of different snapshots", other,
          member.files, member.time, name.with(name.number), given.files, given.time);
    }
  }
  return members;
}

// Some writers say in every part that there is one file. Their parts are known by having the same time and totals, and
// by adding up to those. Empty if there is no such set.
std::vector<SetMember> find_unstated_set(const NumberedName& name, const SetMember& given,
                                         const ReadMember& read_member) {
  std::vector<SetMember> members;
  try {
    for (uint64_t k = 0; exists(name.with(k)); ++k) {
      SetMember member = k == name.number ? given : read_member(name.with(k));
      if (member.totals != given.totals || !is_same_time(member, given)) break;
      members.push_back(std::move(member));
    }
  } catch (const Error& error) {
    if (error.fault() != Fault::data) throw;  // A neighbour that cannot be read is no part.
  }
  if (members.size() <= name.number || !mismatches(members, given.totals).empty()) return {};
  return members;
}

}  // namespace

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

void assemble_set(Assembly& assembly, const std::string& path, SetMember given, const ReadMember& read_member) {
  const std::optional<NumberedName> name = split_name(path);
  const std::vector<uint64_t> totals = given.totals;
  const int64_t files = given.files;
  std::vector<SetMember> members;
  if (name && files > 1 && name->number < static_cast<uint64_t>(files)) {
    members = read_stated_set(*name, given, read_member);
  } else if (name && !mismatches({&given, 1}, totals).empty()) {
    members = find_unstated_set(*name, given, read_member);
  }
  if (name && members.size() > 1) {
    assembly.info.files.clear();
    for (size_t k = 0; k < members.size(); ++k) assembly.info.files.push_back(name->with(k));
    assembly.note(fmt::format("The snapshot is in {} files", members.size()));
  }
  if (members.empty()) members.push_back(std::move(given));

  std::map<int, std::vector<const SourcedPart*>> by_type;
  for (const SetMember& member : members) {
    for (const auto& [type, part] : member.types) by_type[type].push_back(&part);
  }
  for (const auto& [type, parts] : by_type) {
    assembly.parts.push_back(join_parts(assembly, parts));
    assembly.parts.back().about.type = type;
  }

  for (const auto& [type, total, found] : mismatches(members, totals)) {
    if (files <= 1 && found > total) continue;
    const std::string counts =
        fmt::format("its header counts {} particles of type {}{}, but {} were found", format_count(total), type,
                    files > 1 ? fmt::format(" in {} files", files) : "", format_count(found));
    // A type may have no positions at all, as tracers do.
    if (members.size() > 1 && found > 0)
      throw data_error("{}: {}; a file is damaged, or is of another snapshot", path, counts);
    warn("{}: {}; {}", path, counts,
         members.size() > 1   ? "that type is left out"
         : files > 1 && !name ? "it is read alone, since its name has no part number"
                              : "it is a cut-out, or other parts are missing");
  }
}

}  // namespace hubble::io::gadget
