#include "session/phase_box.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"
#include "dataset/exact_cut.hpp"
#include "dataset/quantities.hpp"
#include "expression/syntax.hpp"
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

// What a cut can compare with a bare number.
std::string name_for_cuts(const std::string& typed, Settings& settings, const Facts& facts) {
  if (expression::is_plain_name(typed) || !is_expression(resolve_quantity(typed, settings, facts).served)) return typed;
  std::vector<Definition>& all = settings.definitions;
  if (const auto same = std::ranges::find(all, typed, &Definition::text); same != all.end()) return same->name;
  for (int number = 1;; ++number) {
    std::string name = fmt::format("phase_{}", number);
    if (std::ranges::count(all, name, &Definition::name) > 0) continue;
    all.push_back({name, typed});
    vocabulary_of(settings, facts).check_definitions();
    return name;
  }
}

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

void set_box(Settings& settings, Source& source, const PhaseBox& box) {
  const Facts facts = source.facts(settings);
  take_box(settings, facts);
  if (settings.cuts.size() == most_typed_cuts)
    throw usage_error("at most {} cuts apply at once; no-where removes them, and 'and' joins them", most_typed_cuts);
  std::vector<std::string> clauses;
  for (size_t i = 0; i < box.size(); ++i) {
    const double factor = side_of(i, settings, facts).factor;
    const std::string name = name_for_cuts(settings.phase.quantities.at(i), settings, facts);
    const std::string served = resolve_quantity(name, settings, facts).served;
    const bool avoids_ties = source.count_with_further_digits(settings, served) > most_to_search_for_ties;
    const auto stored = [&](double shown) {
      const double limit = factor == 1 ? shown : tidy_limit(shown / factor);
      return avoids_ties ? least_of_ties(limit) : limit;
    };
    clauses.push_back(fmt::format("{}<={}<{}", stored(box.at(i).low), name, stored(box.at(i).high)));
  }
  settings.cuts.push_back(join(clauses, " and "));
}

}  // namespace hubble
