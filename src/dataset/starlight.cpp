#include "dataset/starlight.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "dataset/arrays.hpp"
#include "dataset/population.hpp"
#include "dataset/quantities.hpp"
#include "dataset/stars.hpp"
#include "expression/formula.hpp"
#include "io/constants.hpp"
#include "io/named_unit.hpp"

namespace hubble {
namespace {

using expression::Term;

constexpr std::string_view formation_rates = "SFR StarFormationRate StarFormationRates";

// The Milky Way's gas has a magnitude of extinction in V for 1.87e21 hydrogen atoms a cm² (Bohlin, Savage and Drake
// 1978, for R_V = 3.1), weighs 1.4 protons for each, and is taken to have the Sun's metals (Caffau et al. 2011).
constexpr double cm2_per_gram_of_metals = 0.4 * std::numbers::ln10 / (1.87e21 * 1.4 * io::grams_per_proton * 0.0152);
constexpr double hottest_dusty_gas = 3e4;  // In kelvin.

const StellarBand* band_of(std::string_view name) {
  return name.starts_with("L_") ? find_band(name.substr(2)) : nullptr;
}

std::string_view how_to_give_units(const SnapshotInfo& info) {
  return info.format == format_of_arrays ? "give arrays that have units, or length_unit, mass_unit and velocity_unit"
                                         : "give --param FILE, or --length-unit and --mass-unit";
}

// Gathers what a quantity of one kind of particle is made from, and then works out expressions of those.
class Ingredients {
 public:
  Ingredients(std::string product, Family family, const SnapshotInfo& info, const expression::Scope& scope)
      : product_(std::move(product)), family_(family), info_(info), scope_(scope) {
    parts_ = parts_in(info, {.families = {family}});
    std::erase_if(parts_, [&](const Part* part) { return part->family != family; });
    if (parts_.empty() && family == Family::star) {
      std::ranges::copy_if(parts_in(info, {}), std::back_inserter(parts_),
                           [](const Part* part) { return can_shine(part->family) && part->has("age"); });
    }
  }

  bool has_particles() const { return !parts_.empty(); }

  // An output that has none of the particles, as an early one has no stars, need not have the quantity either.
  // Expressions call it by its role, if it has one. Values of unknown unit are taken to have the dimension.
  void require(const std::string& name, const Dimension& dimension, std::string_view example,
               const char* role = nullptr) {
    Term& term = terms_[role != nullptr ? role : name];
    const std::optional<Term> found = scope_.find(name);
    if (!has_particles()) {
      term = found && found->name.empty() ? *found : expression::term_of_input(name, dimension);
      return;
    }
    const std::string lack = fmt::format("{} is made from the {}, which the {} particles of {} do not have", product_,
                                         spoken_name(name), name_of(family_), info_.path);
    if (!found) throw usage_error("{}; supply it, as in define {}, or from the file's own arrays", lack, example);
    std::erase_if(parts_, [&](const Part* part) { return !serves(*part, name_of_expression(*found)); });
    if (parts_.empty())
      throw usage_error("{}; supply it, as in define {}, or define {} itself", lack, example, product_);
    require_kind(name, *found, dimension);
    term = *found;
    if (kind_of(term.dimension)) return;
    term.dimension = dimension;
    term.unknown.clear();
  }

  // Of some names, the first that all the particles have.
  std::optional<std::string> first_of(std::string_view names) const {
    for (const std::string_view name : words(names)) {
      const std::optional<Term> found = scope_.find(std::string(name));
      const auto has_it = [&](const Part* part) { return serves(*part, name_of_expression(*found)); };
      if (found && has_particles() && std::ranges::all_of(parts_, has_it)) return std::string(name);
    }
    return std::nullopt;
  }

  void require_unit(const std::string& name, std::string_view plural) const {
    if (can_convert(scope_.units, terms_.at(name).dimension, UnitSystem::physical)) return;
    throw usage_error("{} needs the unit of the {}, which {} does not give; {}", product_, plural, info_.path,
                      how_to_give_units(info_));
  }

  Term meaning_of(std::string_view text) const {
    const auto find = [&](const std::string& name) { return std::optional(terms_.at(name)); };
    try {
      return expression::meaning_of(text, {.find = find, .units = scope_.units});
    } catch (const Error& error) {
      throw Error(error.fault(), fmt::format("in working out {}: {}", product_, error.what()));
    }
  }

 private:
  void require_kind(const std::string& name, const Term& term, const Dimension& dimension) const {
    const std::optional<UnitKind> kind = kind_of(term.dimension), wanted = kind_of(dimension);
    if (!kind || !wanted || kind == wanted) return;
    throw usage_error("{} needs {} to be {}, but it is {}; define it so{}{}", product_, name, describe(*wanted),
                      describe(*kind), *wanted == UnitKind{} ? "" : ", with a unit such as ", example_of(*wanted));
  }

  std::string product_;
  Family family_;
  const SnapshotInfo& info_;
  const expression::Scope& scope_;
  std::vector<const Part*> parts_;  // Those that have all that was required so far.
  std::map<std::string, Term> terms_;
};

Term luminosity(const StellarBand& band, const SnapshotInfo& info, const expression::Scope& scope,
                const Population& population) {
  const std::string name = luminosity_name(band.name);
  const bool has_births = std::ranges::any_of(info.parts, [](const Part& part) { return part.has("tform"); });
  if (has_births && info.units.cosmological && !info.units.cosmology.known() && !scope.find("age")) {
    throw usage_error("{} needs the stars' ages, and so a cosmology, which {} does not give; name it in --param FILE",
                      name, info.path);
  }
  Ingredients stars(name, Family::star, info, scope);
  stars.require("age", dimensions::time, "age=5Gyr");
  stars.require("metals", dimensions::number, "metals=0.0152");
  const std::optional<std::string> initial_mass = stars.first_of(initial_masses);
  stars.require(initial_mass.value_or("mass"), dimensions::mass, "", "mass");
  stars.require_unit("mass", "masses");
  stars.require_unit("age", "ages");
  if (!initial_mass && stars.has_particles()) {
    note_once(
        "the stars have no initial mass, so their light is from their present one; if they have lost mass, it is too "
        "faint by that share");
  }
  const auto holds_stars = [](const Part& part) { return part.family == Family::star && part.count > 0; };
  const std::string_view tag = std::ranges::any_of(info.parts, holds_stars) ? stars_alone_tag : "";
  // Rounding leaves new stars a little younger than 0, and smoothed metals may be below 0.
  const std::string light = population.formula_of_light(band, stars.meaning_of("log10(max(age/1yr, 1))").formula,
                                                        stars.meaning_of("log10(max(metals, 1e-30))").formula, tag);
  return {.formula = formula_of(expression::Operation::multiply, {stars.meaning_of("mass/1Msun").formula, light}),
          .dimension = dimensions::luminosity,
          .form = Term::Form::single,
          .label = name};
}

// Gas that forms stars counts as cold, since some codes give it the mean temperature of its cold and hot phases.
Term dust_area(const SnapshotInfo& info, const expression::Scope& scope) {
  Ingredients gas(dust_area_name, Family::gas, info, scope);
  gas.require("metals", dimensions::number, "metals=0.0152");
  gas.require("temperature", dimensions::temperature, "temperature=1e4K");
  gas.require("mass", dimensions::mass, "");
  if (!can_convert(scope.units, dimensions::surface_density, UnitSystem::physical))
    throw usage_error("dust needs the units of length and mass, which {} does not give; {}", info.path,
                      how_to_give_units(info));
  const std::optional<std::string> rate = gas.first_of(formation_rates);
  if (rate) gas.require(*rate, {}, "", "SFR");  // Only its sign matters.
  const std::string text = fmt::format("if(temperature < {}K{}, max(metals, 0) * mass * {}cm^2/g, 0)",
                                       hottest_dusty_gas, rate ? " or SFR > 0" : "", cm2_per_gram_of_metals);
  Term term = converted(gas.meaning_of(text), dimensions::area, scope.units);
  term.form = Term::Form::single;
  term.label = dust_area_name;
  term.is_of_gas = true;
  return term;
}

}  // namespace

std::string luminosity_name(std::string_view band) { return fmt::format("L_{}", band); }

Term starlight_quantity(const std::string& name, const SnapshotInfo& info, const expression::Scope& scope,
                        const Population& population) {
  const StellarBand* band = band_of(name);
  return band != nullptr ? luminosity(*band, info, scope, population) : dust_area(info, scope);
}

std::optional<Dimension> unit_of_starlight(std::string_view name) {
  if (name == dust_area_name) return dimensions::area;
  return band_of(name) != nullptr ? std::optional(dimensions::luminosity) : std::nullopt;
}

std::vector<std::string> starlight_names(const SnapshotInfo& info, std::span<const Part* const> parts) {
  const auto shines = [](const Part* part) {
    return can_shine(part->family) && part->has("age") && part->has("metals");
  };
  const auto is_dusty = [](const Part* part) {
    return part->family == Family::gas && part->has("temperature") && part->has("metals");
  };
  std::vector<std::string> names;
  if (std::ranges::any_of(parts, shines) &&
      can_convert(info.units, dimensions::mass * dimensions::time, UnitSystem::physical)) {
    for (const StellarBand& band : all_bands) names.push_back(luminosity_name(band.name));
  }
  if (std::ranges::any_of(parts, is_dusty) &&
      can_convert(info.units, dimensions::surface_density, UnitSystem::physical))
    names.emplace_back(dust_area_name);
  return names;
}

}  // namespace hubble
