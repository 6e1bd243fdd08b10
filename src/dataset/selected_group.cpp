#include "dataset/selected_group.hpp"

#include <cmath>
#include <utility>

#include "dataset/exact_cut.hpp"
#include "dataset/highres.hpp"
#include "dataset/quantities.hpp"

namespace hubble {
namespace {

// The cut's filter, made to take or to leave all the ties. dataset/exact_cut.hpp says what those are.
RangeFilter filter_with_ties(Field field, const Cut& cut, bool ties_pass) {
  using enum Comparison;
  switch (cut.comparison) {
    case less:
    case less_equal: return filter_of(std::move(field), ties_pass ? less_equal : less, cut.value);
    case greater:
    case greater_equal: return filter_of(std::move(field), ties_pass ? greater_equal : greater, cut.value);
    case equal: return ties_pass ? filter_of(std::move(field), equal, cut.value) : filter_of(Field(0.0), greater, 0);
    case not_equal: break;
  }
  return filter_of(std::move(field), ties_pass ? less_equal : not_equal, ties_pass ? infinity : cut.value);
}

RangeFilter filter_for(const Group& group, const Cut& cut, const Observer& observer) {
  const Field verdict = kept_verdict(group, cut, observer).value_or(Field(NAN));
  if (!verdict.is_constant()) return filter_of(verdict, Comparison::greater, 0.5);
  Field field = quantity_of(group, cut.quantity, observer);
  if (std::isnan(verdict.offset())) return filter_of(std::move(field), cut.comparison, cut.value);
  return filter_with_ties(std::move(field), cut, verdict.offset() != 0);
}

}  // namespace

SelectedGroup chosen_from(const Group& group, const Selection& selection, std::span<const std::string> quantities,
                          const Observer& observer, double lightest_dark_mass) {
  SelectedGroup chosen{&group};
  for (const std::string& quantity : quantities) chosen.fields.push_back(quantity_of(group, quantity, observer));
  for (const Cut& cut : selection.cuts) chosen.filters.push_back(filter_for(group, cut, observer));
  if (takes_only_highres(selection, group.family(), group.type())) {
    chosen.filters.push_back(
        filter_of(group.field("mass"), Comparison::less_equal, highres_tolerance * lightest_dark_mass));
  }
  return chosen;
}

}  // namespace hubble
