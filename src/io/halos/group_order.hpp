// Membership in a snapshot whose particles of each type are stored group after group.
#pragma once

#include <cstdint>
#include <vector>

#include "io/table.hpp"

namespace hubble::io::halos {

// One column, with the group of each of a part's rows. Groups are numbered from 0, and there may be rows between them.
class GroupOrder final : public Table {
 public:
  struct Run {
    int64_t group = 0;
    uint64_t first = 0;
    uint64_t count = 0;
  };

  void add(const Run& run);  // In rising order of both groups and rows.
  Run run_of(int64_t group) const;
  uint64_t end() const { return runs_.empty() ? 0 : runs_.back().first + runs_.back().count; }

  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override;

 private:
  std::vector<Run> runs_;  // None is empty.
};

}  // namespace hubble::io::halos
