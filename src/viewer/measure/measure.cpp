#include "viewer/measure/measure.hpp"

#include "core/text.hpp"
#include "viewer/arguments.hpp"

namespace hubble {

std::vector<Option> id_options() { return measure::id_rows(); }

std::vector<Option> measure_options() {
  std::vector<Option> all;
  for (const auto make : {measure::click_rows, measure::mark_rows, measure::pixel_rows, measure::sphere_rows}) {
    for (Option& option : make()) all.push_back(std::move(option));
  }
  return all;
}

namespace measure {

SphereArgument::SphereArgument(std::string_view text) {
  if (trim(text).empty()) return;
  std::vector<std::string_view> pieces = arguments::pieces(text);
  if (pieces.size() == 2 && !parse_number(pieces[1]) && text.find(',') == std::string_view::npos)
    pieces = {text};  // "5 kpc".
  if (pieces.size() != 1 && pieces.size() != 4) throw usage_error("'{}' should be a radius, or X,Y,Z,R", text);
  radius_ = arguments::positive_length(pieces.back());
  for (size_t axis = 0; axis + 1 < pieces.size(); ++axis) center_.push_back(parse_length(pieces[axis]));
}

SphereChoice SphereArgument::in_file_units(Viewer& viewer) const {
  SphereChoice choice;
  if (radius_) choice.radius = viewer.in_file_units(*radius_);
  if (!center_.empty()) choice.center = rows::point_in_file_units(viewer, center_);
  return choice;
}

Sphere sphere_of(Viewer& viewer, const SphereChoice& choice) {
  return {choice.center ? *choice.center : viewer.center(), choice.radius ? *choice.radius : viewer.view().width / 2};
}

Conversion Report::unit_of(const Dimension& dimension) const {
  const bool known = can_convert(viewer_.units(), dimension, viewer_.settings().style.units);
  return known ? viewer_.shown(dimension) : Conversion{.label = "(in the file's units)"};
}

void Report::add(std::string_view name, std::string_view value, std::string_view unit) {
  // A unit such as "10¹⁰ M☉" is a factor.
  const bool is_factor = !unit.empty() && unit[0] >= '0' && unit[0] <= '9';
  text_ += fmt::format("{}: {}{}{}\n", name, value, unit.empty() ? "" : is_factor ? " × " : " ", unit);
}

void Report::add(std::string_view name, double value, const Dimension& dimension) {
  const Conversion unit = unit_of(dimension);
  add(name, fmt::format("{:.8g}", value * unit.factor), unit.label);
}

void Report::add(std::string_view name, Vec3 value, const Dimension& dimension) {
  const Conversion unit = unit_of(dimension);
  value *= unit.factor;
  add(name, fmt::format("{:.8g},{:.8g},{:.8g}", value.x, value.y, value.z), unit.label);
}

void Report::add_position(std::string_view name, Vec3 position) {
  add(name, fmt::format("{:.13g},{:.13g},{:.13g}", position.x, position.y, position.z));
}

}  // namespace measure
}  // namespace hubble
