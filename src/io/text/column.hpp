// What a column's heading says: a name, a unit, and perhaps a role, which is the name that Hubble knows it by.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hubble::io::text {

struct Column {
  std::string heading;     // As it is written: "Pos_X [kpc]".
  std::string name;        // "Pos_X". Empty if it has none, as an index has not.
  std::string unit;        // "kpc".
  std::string role;        // "x". Empty if the heading suggests none.
  size_t rank = 0;         // Of several headings that suggest one role, that of the lowest rank gets it.
  bool stands_in = false;  // It only serves in its role, as Mvir does for the mass, and so keeps its own name too.
  double factor = 1;       // The role's value is the stored one times this.
  double log_base = 0;     // Unless this is 0, the stored values are logarithms of values in `unit`.
  bool numeric = true;
  size_t first_byte = 0;  // Its place in the line, in a table that has no separators.
  size_t bytes = 0;
};

Column parse_heading(std::string_view heading);

// Whether it stands in for the mass with that of one component, as Mstar does.
bool is_part_of_mass(const Column& column);

const Column* find_role(std::span<const Column> columns, std::string_view role);

// Leaves each role to one column, and gives all columns different names. A choice that is open is warned of.
void tell_apart(std::vector<Column>& columns, const std::string& path);

}  // namespace hubble::io::text
