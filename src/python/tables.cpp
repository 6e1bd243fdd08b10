// What the library knows without any particles: its options, its quantities and its units.
#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <utility>
#include <vector>

#include "commands/options.hpp"
#include "dataset/quantities.hpp"
#include "hubble/dataset_state.hpp"
#include "io/named_unit.hpp"
#include "python/bindings.hpp"
#include "python/text.hpp"

namespace nb = nanobind;

namespace hubble::python {
namespace {

const char* name_of(Argument argument) {
  switch (argument) {
    case Argument::none: return "none";
    case Argument::toggle: return "toggle";
    case Argument::number: return "number";
    case Argument::count: return "count";
    case Argument::choice: return "choice";
    case Argument::text: break;
  }
  return "text";
}

nb::list describe_options() {
  nb::list rows;
  for (const Topic topic : all_topics) {
    for (const Option& option : options()) {
      if (option.topic != topic) continue;
      nb::dict row;
      row["name"] = option.name;
      row["argument"] = name_of(option.argument);
      row["placeholder"] = option.placeholder;
      row["help"] = option.help;
      row["topic"] = text_of(name_of(topic));
      row["default"] = option.get ? option.get(Session{}) : "";
      row["off"] = option.off;
      row["choices"] = option.choices;
      row["is_keyword"] = is_keyword(option);
      row["is_optional"] = option.has(Option::optional);
      row["repeats"] = option.has(Option::repeats);
      row["names_file"] = option.has(Option::reads) || option.has(Option::writes);
      rows.append(row);
    }
  }
  return rows;
}

std::vector<std::string> known_quantity_names() {
  std::vector<std::string> names;
  for (const KnownQuantity& quantity : known_quantities()) names.push_back(quantity.name);
  return names;
}

// How many of the physical unit `to` make one `from`, whose parsecs are comoving unless it says otherwise.
double unit_size(const std::string& from, const std::string& to, double expansion, double little_h) {
  const NamedUnit named = parse_unit(from);
  if (named.little_h != 0 && little_h <= 0) throw usage_error("the unit '{}' has h in it; give little_h", from);
  const Units units{.cosmological = true, .expansion = expansion, .little_h = little_h};
  return conversion({}, fixed_dimension(named, units, UnitSystem::comoving), parse_unit(to), UnitSystem::physical)
      .factor;
}

// The factor from one unit of a map's extent to another, and the other's spelling for astropy.
std::pair<double, std::string> convert_length(const std::string& from, const std::string& to, bool is_comoving) {
  const NamedUnit own = parse_unit(from);
  NamedUnit wanted = parse_unit(to);
  if (wanted.little_h != 0 || (is_comoving ? wanted.says_physical : wanted.comoving != 0)) {
    throw usage_error("'{}' takes the snapshot's a or h; choose the units when the map is drawn", to);
  }
  const Conversion unit = conversion({}, fixed_dimension(own), wanted, UnitSystem::physical);
  return {unit.factor, unit.fits_label};
}

}  // namespace

void bind_tables(nb::module_& module) {
  module.def("describe_options", describe_options);
  module.def("known_quantities", known_quantity_names);
  module.def("unit_size", unit_size);
  module.def("convert_length", convert_length);
}

}  // namespace hubble::python
