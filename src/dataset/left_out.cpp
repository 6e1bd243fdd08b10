#include "dataset/left_out.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "dataset/quantities.hpp"

namespace hubble {
namespace {

std::string what_is_lacking(const Lack& lack) { return lacking_in(std::array{lack.part}, lack.quantity); }

[[noreturn]] void refuse_quantity(const SnapshotInfo& info, std::span<const Lack> lacks) {
  const std::string quantity = what_is_lacking(lacks.front());
  std::vector<const Part*> parts(lacks.size());
  std::ranges::transform(lacks, parts.begin(), &Lack::part);
  std::vector<std::string> known = quantity_names(parts);
  std::ranges::sort(known);
  if (std::ranges::binary_search(known, quantity)) {
    throw usage_error("{}: no shown family has both '{}' and the other quantities asked for; ask for fewer", info.path,
                      quantity);
  }
  const std::string near = nearest_name(quantity, known);
  throw usage_error("{}: the shown particles have no quantity '{}'{}; they have {}", info.path, quantity,
                    near.empty() ? "" : " (the nearest name is '" + near + "')", join(known));
}

}  // namespace

void check_number_of_cuts(const Selection& selection) {
  if (selection.cuts.size() <= Selection::most_cuts) return;
  throw usage_error("there are {} cuts, and at most {} can apply at once; remove some", selection.cuts.size(),
                    Selection::most_cuts);
}

void report_left_out(const SnapshotInfo& info, std::span<const Lack> lacks, bool are_any_left, bool has_region) {
  if (!are_any_left && !lacks.empty()) refuse_quantity(info, lacks);
  if (!are_any_left)
    warn("{}: has no particles of the chosen families{}", info.path, has_region ? " in the region" : "");
  for (const Lack& lack : lacks)
    note_once("{} particles have no {}, and are left out", name_of(lack.family), what_is_lacking(lack));
}

}  // namespace hubble
