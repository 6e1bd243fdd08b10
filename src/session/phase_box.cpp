#include "session/phase_box.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"
#include "dataset/exact_cut.hpp"
#include "dataset/quantities.hpp"
#include "expression/syntax.hpp"
#include "image/color_bar.hpp"
#include "io/unit_spelling.hpp"
#include "session/phase.hpp"
#include "session/typed.hpp"

namespace hubble {
namespace {

// Among more particles, a search for the ties of a cut would hold up a drag. See dataset/exact_cut.hpp.
constexpr uint64_t most_to_search_for_ties = 1'000'000;

// The quantity along one side of the box.
struct Side {
  std::string served;
  double factor = 1;  // From the file's units to those shown.

  // A definition of the same expression has another label, but the same formula.
  bool is_limited_by(const Cut& cut) const {
    if (cut.comparison == Comparison::equal || cut.comparison == Comparison::not_equal) return false;
    return cut.quantity == served || (is_expression(cut.quantity) && formula_in(cut.quantity) == formula_in(served));
  }
};

Side side_of(size_t axis, const Settings& settings, const Facts& facts) {
  const ResolvedQuantity quantity = resolve_quantity(settings.phase.quantities.at(axis), settings, facts);
  return {quantity.served, conversion(facts.units, quantity.dimension, settings.style.units).factor};
}

bool takes_bare_number(const std::string& name, const Settings& settings, const Facts& facts) {
  try {
    return !cuts_of(name + "<1", settings, facts).empty();
  } catch (const Error&) {
    return false;
  }
}

// What a cut can compare with a bare number.
std::string name_for_cuts(const std::string& typed, Settings& settings, const Facts& facts) {
  if (!is_expression(resolve_quantity(typed, settings, facts).served)) return typed;
  if (expression::is_plain_name(typed) && takes_bare_number(typed, settings, facts)) return typed;
  std::vector<Definition>& all = settings.definitions;
  for (const Definition& one : all) {
    if (one.text == typed && takes_bare_number(one.name, settings, facts)) return one.name;
  }
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}{}", box_name_prefix, number);
    if (std::ranges::count(all, name, &Definition::name) > 0) continue;
    all.push_back({name, typed});
    vocabulary_of(settings, facts).check_definitions();
    return name;
  }
}

// The unit shown, as it may follow a number in a cut: "Msun/pkpc^3". It is empty if the file's own unit will do,
// because the two keep their ratio as the universe expands.
std::string suffix_for(const Dimension& d, const Units& units, UnitSystem system) {
  Units later = units;
  later.expansion *= 2;
  if (!d.is_known() || conversion(later, d, system).factor == conversion(units, d, system).factor) return {};
  std::vector<io::UnitPower> powers = io::powers_in(d.fixed_unit);
  for (io::UnitPower& power : powers) {
    if (power.symbol.ends_with("pc")) power.symbol.insert(0, "p");
  }
  const char* kpc = system == UnitSystem::comoving ? "ckpc" : "pkpc";
  powers.insert(powers.end(),
                {{"Msun", d.mass}, {"km", d.velocity}, {kpc, d.length}, {"s", -d.velocity}, {"Gyr", d.time}});
  std::string suffix;
  for (const auto& [symbol, exponent] : powers) {
    if (exponent == 0) continue;
    const double power = suffix.empty() ? exponent : std::abs(exponent);
    if (!suffix.empty()) suffix += exponent > 0 ? '*' : '/';
    suffix += power == 1 ? symbol : fmt::format("{}^{}", symbol, power);
  }
  return suffix;
}

// Writes the range of one quantity as a clause of a cut.
class Clause {
 public:
  Clause(std::string name, const Settings& settings, Source& source)
      : name_(std::move(name)),
        settings_(settings),
        facts_(source.facts(settings)),
        quantity_(resolve_quantity(name_, settings, facts_)),
        factor_(conversion(facts_.units, quantity_.dimension, settings.style.units).factor),
        suffix_(suffix_for(quantity_.dimension, facts_.units, settings.style.units)),
        avoids_ties_(source.count_with_further_digits(settings, quantity_.served) > most_to_search_for_ties) {}

  std::string between(const std::string& low, const std::string& high) const {
    const std::optional<PhaseLimit> from = read_limit(low, quantity_.dimension, settings_, facts_);
    const std::optional<PhaseLimit> to = read_limit(high, quantity_.dimension, settings_, facts_);
    if (from && to && from->value >= to->value)
      throw usage_error("{} is not below {}; a box is X0,X1,Y0,Y1, with the lower limits first", low, high);
    const auto text = [&](const PhaseLimit& limit, const std::string& typed) {
      return limit.is_bare ? text_for(limit.value) : typed;
    };
    return (from ? text(*from, low) + "<=" : "") + name_ + (to ? "<" + text(*to, high) : "");
  }

 private:
  std::string text_for(double shown) const {
    const double stored = factor_ == 1 ? shown : tidy_limit(shown / factor_);
    if (suffix_.empty()) return fmt::format("{}", avoids_ties_ ? least_of_ties(stored) : stored);
    return avoids_ties_ ? text_that_reads_as(least_of_ties(stored)) : fmt::format("{}{}", shown, suffix_);
  }

  // Converting a unit rounds, so it tries the neighbouring numbers too. If none will do, the ties are searched for.
  std::string text_that_reads_as(double stored) const {
    constexpr int most_tries = 8;
    double shown = stored * factor_;
    for (int tries = 1;; ++tries) {
      std::string text = fmt::format("{}{}", shown, suffix_);
      const double read = vocabulary_of(settings_, facts_).quantity_in(text, quantity_.dimension).constant.value_or(0);
      if (read == stored || tries == most_tries) return text;
      shown = std::nextafter(shown, read < stored ? infinity : -infinity);
    }
  }

  std::string name_;
  const Settings& settings_;
  Facts facts_;
  ResolvedQuantity quantity_;
  double factor_;  // From the file's units to those shown.
  std::string suffix_;
  bool avoids_ties_;
};

}  // namespace

std::optional<PhaseBox> take_box(Settings& settings, const Facts& facts) {
  const std::array axes{side_of(0, settings, facts), side_of(1, settings, facts)};
  PhaseBox box{{{-infinity, infinity}, {-infinity, infinity}}};
  std::vector<std::string> others;
  for (const std::string& typed : settings.cuts) {
    const std::vector<Cut> cuts = cuts_of(typed, settings, facts);
    const auto is_limit = [&](const Cut& cut) { return axes[0].is_limited_by(cut) || axes[1].is_limited_by(cut); };
    if (!std::ranges::all_of(cuts, is_limit)) {
      others.push_back(typed);
      continue;
    }
    for (const Cut& cut : cuts) {
      const size_t axis = axes[0].is_limited_by(cut) ? 0 : 1;
      const double value = cut.value * axes.at(axis).factor;
      Range& range = box.at(axis);
      const bool is_upper = cut.comparison == Comparison::less || cut.comparison == Comparison::less_equal;
      range = is_upper ? Range{range.low, std::min(range.high, value)} : Range{std::max(range.low, value), range.high};
    }
  }
  if (others.size() == settings.cuts.size()) return std::nullopt;
  settings.cuts = std::move(others);
  return box;
}

void set_box(Settings& settings, Source& source, const TypedBox& box) {
  const Facts facts = source.facts(settings);
  take_box(settings, facts);
  std::vector<std::string> clauses;
  for (size_t i = 0; i < settings.phase.quantities.size(); ++i) {
    const std::string &low = box.at(2 * i), &high = box.at(2 * i + 1);
    if (low.empty() && high.empty()) continue;
    const std::string name = name_for_cuts(settings.phase.quantities.at(i), settings, facts);
    clauses.push_back(Clause(name, settings, source).between(low, high));
  }
  if (clauses.empty()) return;
  if (settings.cuts.size() == most_typed_cuts)
    throw usage_error("at most {} cuts apply at once; no-where removes them, and 'and' joins them", most_typed_cuts);
  settings.cuts.push_back(join(clauses, " and "));
}

std::string empty_box_text(const Settings& settings, const Facts& facts) {
  const auto axis = [&](const std::string& typed) {
    const ResolvedQuantity quantity = resolve_quantity(typed, settings, facts);
    return with_unit(quantity.spoken, conversion(facts.units, quantity.dimension, settings.style.units).label);
  };
  return fmt::format("no particle on show lies in that box of the diagram, whose bare limits are those of {} and {}",
                     axis(settings.phase.quantities[0]), axis(settings.phase.quantities[1]));
}

}  // namespace hubble
