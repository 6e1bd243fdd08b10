// The quantities that Hubble works out from the stored ones and the view. Each is one expression in a table.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "expression/term.hpp"
#include "io/snapshot.hpp"

namespace hubble {

// What radii and heights are measured from, in the file's coordinates.
struct Bearings {
  Vec3 center{0};
  Vec3 axis{0, 0, 1};  // Of any length above 0.
  Vec3 period{0};
  std::function<double()> r200;  // The unit of that name. It throws if there is none.
};

// Nothing if the name is not built in. It is a usage error if the file lacks the units that it takes.
std::optional<expression::Term> built_in_quantity(const std::string& name, const SnapshotInfo& info, const Units& units,
                                                  const Bearings& bearings);

// That of a built-in quantity, whether or not the file has what it is made from.
std::optional<Dimension> unit_of_built_in(const std::string& name);

// Those that can be worked out for some of the parts.
std::vector<std::string> built_in_names(const SnapshotInfo& info, std::span<const Part* const> parts);

}  // namespace hubble
