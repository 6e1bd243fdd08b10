#include "dataset/quantities.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "dataset/stars.hpp"
#include "expression/formula.hpp"
#include "expression/meaning.hpp"

namespace hubble {
namespace {

KnownQuantity velocity_component(int axis) {
  return {.name = velocity_names.at(axis),
          .sources = {velocity_names.at(axis)},
          .is_signed = true,
          .relative = Relative::to_velocity,
          .linear = [axis](std::span<const Field> stored, const Observer& observer) {
            return Field(-observer.velocity[axis]).add(stored[0], 1);
          }};
}

Field line_of_sight_velocity(std::span<const Field> velocity, const Observer& observer) {
  Field along(-glm::dot(observer.velocity, observer.away));
  for (int axis = 0; axis < 3; ++axis) along.add(velocity[axis], observer.away[axis]);
  return along;
}

std::string formula_of_speed() {
  const auto input = [](const std::string& name) { return expression::term_of_input(name, {}); };
  return expression::meaning_of("sqrt(vx^2 + vy^2 + vz^2)", {.find = input}).formula;
}

// An expression's name has its label on the first line, these marks on the second, and then its formula.
constexpr std::string_view of_gas_mark = "gas", condition_mark = "condition", rounded_mark = "rounded";

bool has_mark(std::string_view quantity, std::string_view mark) {
  if (!is_expression(quantity)) return false;
  quantity.remove_prefix(quantity.find('\n') + 1);
  return quantity.substr(0, quantity.find('\n')).find(mark) != std::string_view::npos;
}

std::vector<KnownQuantity> make_registry() {
  return {
      {.name = "mass", .supply = Supply::everyone, .dimension = dimensions::mass},
      {.name = marked_name, .supply = Supply::everyone, .dimension = dimensions::number},
      {.name = "density", .supply = Supply::search, .dimension = dimensions::density},
      {.name = "h", .spoken = "smoothing length", .supply = Supply::search, .dimension = dimensions::length},
      {.name = "metals", .spoken = "metallicity"},
      {.name = "tform", .spoken = "formation time"},
      velocity_component(0),
      velocity_component(1),
      velocity_component(2),
      {.name = "speed",
       .sources = {"vx", "vy", "vz"},
       .relative = Relative::to_velocity,
       .formula = formula_of_speed()},
      {.name = "vlos",
       .spoken = "line-of-sight velocity",
       .sources = {"vx", "vy", "vz"},
       .is_signed = true,
       .relative = Relative::to_velocity_and_sight,
       .linear = line_of_sight_velocity},
  };
}

Supply supply_of(const std::string& source) {
  const KnownQuantity* known = find_known(source);
  return known != nullptr ? known->supply : Supply::file;
}

std::vector<Field> fields_of(const Group& group, std::span<const std::string> names) {
  std::vector<Field> fields;
  fields.reserve(names.size());
  for (const std::string& name : names) fields.push_back(group.field(name));
  return fields;
}

void add_once(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

// The part's stored quantities, and then those that can be derived for it.
std::vector<std::string> names_in(const Part& part) {
  std::vector<std::string> names;
  names.reserve(part.quantities.size());
  for (const Quantity& quantity : part.quantities) names.push_back(quantity.name);
  for (const KnownQuantity& known : known_quantities()) {
    if (!known.sources.empty() && serves(part, known.name)) add_once(names, known.name);
  }
  return names;
}

}  // namespace

std::span<const KnownQuantity> known_quantities() {
  static const std::vector<KnownQuantity> registry = make_registry();
  return registry;
}

const KnownQuantity* find_known(std::string_view name) {
  const auto found = std::ranges::find(known_quantities(), name, &KnownQuantity::name);
  return found != known_quantities().end() ? &*found : nullptr;
}

std::vector<std::string> sources_of(const std::string& quantity) {
  if (!is_expression(quantity)) {
    const KnownQuantity* known = find_known(quantity);
    return known != nullptr && !known->sources.empty() ? known->sources : std::vector{quantity};
  }
  std::vector<std::string> sources;
  for (const std::string& input : expression::inputs_of(formula_in(quantity))) {
    for (const std::string& source : sources_of(input)) add_once(sources, source);
  }
  return sources;
}

std::string name_of_expression(const expression::Term& term) {
  std::string label = term.label;
  std::ranges::replace(label, '\n', ' ');
  return fmt::format("={}\n{} {}\n{}", label, term.is_of_gas ? of_gas_mark : "",
                     term.form == expression::Term::Form::condition ? condition_mark : "", term.formula);
}

std::string with_rounded_inputs(std::string expression) {
  expression.insert(expression.find('\n') + 1, rounded_mark);
  return expression;
}

bool has_rounded_inputs(std::string_view quantity) { return has_mark(quantity, rounded_mark); }

bool is_expression(std::string_view quantity) {
  return quantity.starts_with('=') && std::ranges::count(quantity, '\n') > 1;
}

std::string_view formula_in(std::string_view quantity) {
  if (is_expression(quantity)) return quantity.substr(quantity.find('\n', quantity.find('\n') + 1) + 1);
  const KnownQuantity* known = find_known(quantity);
  return known != nullptr ? std::string_view(known->formula) : "";
}

Relative relative_to(const std::string& quantity) {
  const std::string_view formula = formula_in(quantity);
  Relative relative = Relative::to_nothing;
  for (const std::string& input : formula.empty() ? std::vector{quantity} : expression::inputs_of(formula)) {
    if (const KnownQuantity* known = find_known(input)) relative = std::max(relative, known->relative);
  }
  return relative;
}

bool is_of_gas(std::string_view quantity) { return has_mark(quantity, of_gas_mark); }

bool can_have(Family family, std::string_view quantity) {
  return (family == Family::gas || !is_of_gas(quantity)) && !lacks_light_for(family, quantity);
}

std::string label_of(const Cut& cut) {
  const std::string name = is_expression(cut.quantity) ? spoken_name(cut.quantity) : cut.quantity;
  return has_mark(cut.quantity, condition_mark) ? name
                                                : fmt::format("{}{}{:g}", name, symbol_of(cut.comparison), cut.value);
}

expression::Term term_of_stored(const SnapshotInfo& info, const std::string& name) {
  expression::Term term = expression::term_of_input(name, dimension_of(info, name));
  term.label = spoken_name(name);
  if (const KnownQuantity* known = find_known(name)) {
    term.is_signed = known->is_signed;
    if (!known->formula.empty()) term.formula = known->formula;
  }
  return term;
}

Field quantity_of(const Group& group, const std::string& quantity, const Observer& observer) {
  const KnownQuantity* known = find_known(quantity);
  if (known == nullptr || !known->linear) return group.field(quantity);
  return known->linear(fields_of(group, known->sources), observer);
}

bool is_searched(const std::string& quantity) {
  return std::ranges::count(sources_of(quantity), Supply::search, supply_of) > 0;
}

std::vector<std::string> searched_quantities() {
  std::vector<std::string> names;
  for (const KnownQuantity& known : known_quantities()) {
    if (known.supply == Supply::search) names.push_back(known.name);
  }
  return names;
}

std::string spoken_name(const std::string& quantity) {
  if (is_expression(quantity)) return quantity.substr(1, quantity.find('\n') - 1);
  const KnownQuantity* known = find_known(quantity);
  return known != nullptr && !known->spoken.empty() ? known->spoken : quantity;
}

Dimension dimension_of(const SnapshotInfo& info, const std::string& quantity) {
  const KnownQuantity* known = find_known(quantity);
  if (known != nullptr && !known->sources.empty() && known->dimension) return *known->dimension;
  const std::string source = sources_of(quantity).front();
  for (const Part& part : info.parts) {
    if (const Quantity* stored = part.find(source)) return stored->dimension;
  }
  known = find_known(source);
  return known != nullptr ? known->dimension.value_or(Dimension{}) : Dimension{};
}

std::vector<Family> families_in(const Part& part) {
  if (part.family_if_negative_tform) return {part.family, *part.family_if_negative_tform};
  return {part.family};
}

std::vector<const Part*> parts_in(const SnapshotInfo& info, const Selection& selection) {
  std::vector<const Part*> parts;
  for (const Part& part : info.parts) {
    const auto taken = [&](Family family) { return takes(selection, family, part.type); };
    if (part.count > 0 && std::ranges::any_of(families_in(part), taken)) parts.push_back(&part);
  }
  return parts;
}

uint64_t count_in(const SnapshotInfo& info, const Selection& selection) {
  uint64_t count = 0;
  for (const Part* part : parts_in(info, selection)) count += part->count;
  return count;
}

std::vector<std::string> family_names(const SnapshotInfo& info) {
  std::vector<std::string> names;
  for (const Family family : all_families) {
    const auto holds = [&](const Part& part) { return part.count > 0 && part.family == family; };
    if (std::ranges::any_of(info.parts, holds)) names.emplace_back(name_of(family));
  }
  return names;
}

bool all_have(const SnapshotInfo& info, const Selection& selection, const std::string& quantity) {
  return std::ranges::all_of(parts_in(info, selection), [&](const Part* part) { return part->has(quantity); });
}

bool serves(const Part& part, const std::string& name) {
  if (!can_have(part.family, name)) return false;
  return std::ranges::all_of(sources_of(name), [&](const std::string& source) {
    return supply_of(source) != Supply::file || part.has(source);
  });
}

bool any_serves(std::span<const Part* const> parts, const std::string& name) {
  return std::ranges::any_of(parts, [&](const Part* part) { return serves(*part, name); });
}

std::string lacking_in(std::span<const Part* const> parts, const std::string& quantity) {
  if (!is_expression(quantity)) return quantity;
  const auto is_unlit = [&](const Part* part) { return lacks_light_for(part->family, quantity); };
  if (is_of_stars(quantity) && std::ranges::all_of(parts, is_unlit))
    return spoken_name(quantity) + " (it is for stars alone)";
  for (const std::string& input : expression::inputs_of(formula_in(quantity))) {
    if (!any_serves(parts, input)) return input;
  }
  return spoken_name(quantity) + (is_of_gas(quantity) ? " (it is for gas alone)" : "");
}

std::vector<std::string> quantity_names(const std::vector<const Part*>& parts) {
  std::vector<std::string> candidates{"temperature", "vlos", "speed", "metals", "age", "density", "h", "mass"}, names;
  for (const Part* part : parts) std::ranges::move(names_in(*part), std::back_inserter(candidates));
  for (const std::string& name : candidates) {
    if (std::ranges::any_of(parts, [&](const Part* part) { return serves(*part, name); })) add_once(names, name);
  }
  return names;
}

std::vector<std::string> listed_quantities(const SnapshotInfo& info, FamilySet families) {
  std::vector<std::string> names{"mass", "density", "h"};
  for (const Part& part : info.parts) {
    if (std::ranges::none_of(families_in(part), [&](Family family) { return families.contains(family); })) continue;
    for (const std::string& name : names_in(part)) {
      if (std::ranges::count(position_names, name) == 0) add_once(names, name);
    }
  }
  // Hubble's own names come first, in one order for all formats.
  const std::vector<std::string_view> own =
      words("mass density h temperature metals potential softening tform age id vx vy vz speed vlos");
  std::ranges::stable_sort(names, {}, [&](const std::string& name) { return std::ranges::find(own, name); });
  return names;
}

}  // namespace hubble
