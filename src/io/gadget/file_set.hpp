// Snapshots of Gadget's kind, binary or HDF5, in one file or several.
#pragma once

#include <functional>
#include <map>

#include "io/assembly.hpp"

namespace hubble::io::gadget {

// BASE.3 or BASE.3.hdf5.
struct NumberedName {
  std::string before;
  uint64_t number = 0;
  std::string after;

  std::string with(uint64_t other) const { return fmt::format("{}{}{}", before, other, after); }
};

std::optional<NumberedName> split_name(const std::string& path);

// One file. Its types have their counts, and their arrays under the file's own names.
struct SetMember {
  double time = 0;
  int64_t files = 1;
  std::vector<uint64_t> totals;  // Over all files, as the header has them.
  std::map<int, SourcedPart> types;
};

// Reads the set that `given`, read from `path`, belongs to. The assembly gets its files, and a part for each type.
void assemble_set(Assembly& assembly, const std::string& path, SetMember given,
                  const std::function<SetMember(const std::string&)>& read_member);

}  // namespace hubble::io::gadget
