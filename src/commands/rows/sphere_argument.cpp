#include "commands/rows/sphere_argument.hpp"

#include "commands/rows/rows.hpp"
#include "core/text.hpp"

namespace hubble::rows {

SphereArgument::SphereArgument(std::string_view text) {
  if (trim(text).empty()) return;
  std::vector<std::string_view> pieces = arguments::pieces(text);
  if (pieces.size() == 2 && !parse_number(pieces[1]) && text.find(',') == std::string_view::npos) {
    pieces = {text};  // "5 kpc".
  }
  if (pieces.size() != 1 && pieces.size() != 4) throw usage_error("'{}' should be a radius, or X,Y,Z,R", text);
  radius_ = arguments::positive_length(pieces.back());
  for (size_t axis = 0; axis + 1 < pieces.size(); ++axis) center_.push_back(arguments::length(pieces[axis]));
}

SphereChoice SphereArgument::in_file_units(const Settings& settings, Source& source) const {
  SphereChoice choice;
  if (radius_) choice.radius = source.in_file_units(*radius_, settings);
  if (!center_.empty()) choice.center = point_in_file_units(center_, settings, source);
  return choice;
}

}  // namespace hubble::rows
