#include "dataset/vocabulary.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "dataset/exact_cut.hpp"
#include "dataset/halo_search.hpp"
#include "dataset/population.hpp"
#include "dataset/quantities.hpp"
#include "dataset/starlight.hpp"
#include "expression/formula.hpp"
#include "expression/syntax.hpp"

namespace hubble {
namespace {

using expression::Operation;
using expression::Term;

// The usual names come first, so that DENSITY is the density and not a file's own Density.
std::vector<std::string> stored_names(const SnapshotInfo& info) {
  std::vector<std::string> names;
  for (const KnownQuantity& known : known_quantities()) {
    const auto has = [&](const Part& part) { return serves(part, known.name); };
    if (known.supply != Supply::file || std::ranges::any_of(info.parts, has)) names.push_back(known.name);
  }
  for (const Part& part : info.parts) {
    for (const Quantity& quantity : part.quantities) names.push_back(quantity.name);
  }
  return names;
}

const std::string* in_any_case(std::span<const std::string> names, const std::string& name) {
  auto found = std::ranges::find(names, name);
  if (found == names.end())
    found = std::ranges::find(names, lower(name), [](const std::string& one) { return lower(one); });
  return found == names.end() ? nullptr : &*found;
}

// A format such as TIPSY has room for these whether or not the run filled it, and starlight is made from them.
bool can_be_replaced(std::string_view stored) { return stored == "age" || stored == "metals"; }

std::string served_as(const Term& term) {
  if (!term.name.empty()) return term.name;
  const auto is_too_long = [](std::string_view step) {
    const double size = std::abs(parse_number(step).value_or(0));
    return size >= 0x1p53 && size <= 0x1p64;
  };
  if (std::ranges::count(expression::inputs_of(term.formula), "id") > 0 &&
      std::ranges::any_of(lines(term.formula), is_too_long)) {
    throw usage_error(
        "'{}' cannot tell ids above 2^53 apart; compare those in a cut of their own, such as id==N, or use mark-ids",
        term.label);
  }
  return name_of_expression(term);
}

ResolvedQuantity resolved(const Term& term) {
  return {served_as(term), term.label, term.dimension, term.is_signed, term.constant};
}

Cut cut_of(const Term& clause) {
  constexpr std::array<std::pair<Operation, Comparison>, 6> comparisons{
      {{Operation::less, Comparison::less},
       {Operation::less_equal, Comparison::less_equal},
       {Operation::greater, Comparison::greater},
       {Operation::greater_equal, Comparison::greater_equal},
       {Operation::equal, Comparison::equal},
       {Operation::not_equal, Comparison::not_equal}}};
  const Term::Limit& limit = clause.limit;
  const auto* same = std::ranges::find(comparisons, limit.comparison, &std::pair<Operation, Comparison>::first);
  return {served_as(clause), same->second, limit.value, excess_of(limit.digits)};
}

// One clause that holds where both do.
Term merged(const Term& first, const Term& second, const Units& units) {
  const auto condition = [&](const Term& clause) {
    return combine(clause.limit.comparison,
                   {clause, expression::term_of_constant(clause.limit.value, clause.dimension)}, units);
  };
  Term both = combine(Operation::both, {condition(first), condition(second)}, units);
  both.limit = {Operation::greater, 0.5};
  both.label = label_of(cut_of(first)) + " and " + label_of(cut_of(second));
  return both;
}

}  // namespace

Vocabulary::Vocabulary(const SnapshotInfo& info, const Units& units, UnitSystem system, const Bearings& bearings,
                       std::span<const Definition> definitions, const Population* population)
    : info_(info),
      bearings_(bearings),
      definitions_(definitions),
      population_(population),
      visible_(definitions.size()),
      scope_{stored_names(info), [this](const std::string& name) { return find(name); },
             [this](const std::string& name) { return unknown(name); }, units, system} {}

std::optional<Term> Vocabulary::find(const std::string& name) {
  const std::string* stored = in_any_case(scope_.stored_names, name);
  const auto visible = definitions_.first(visible_);
  const auto own = std::ranges::find(visible, stored != nullptr ? *stored : name, &Definition::name);
  if (own != visible.end() && (stored == nullptr || can_be_replaced(*stored))) return defined(own - visible.begin());
  if (stored != nullptr) return term_of_stored(info_, *stored);
  if (name == "r200" && bearings_.r200) {
    // Flags name their cuts before their halo, so what has just been typed needs no value yet.
    Term radius = expression::term_of_constant(is_strict_ ? 1 : bearings_.r200(), dimensions::length);
    radius.label = name;
    radius.follows_view = true;
    return radius;
  }
  if (unit_of_starlight(name))
    return starlight_quantity(name, info_, scope_, population_ != nullptr ? *population_ : Population::built_in());
  std::optional<Term> built_in = built_in_quantity(name, info_, scope_.units, bearings_);
  for (const std::string& input :
       is_strict_&& built_in ? expression::inputs_of(built_in->formula) : std::vector<std::string>{}) {
    if (std::ranges::count(scope_.stored_names, input) == 0)
      throw usage_error("{} is made from {}, which {} does not have", name, input, info_.path);
  }
  return built_in;
}

Term Vocabulary::unknown(const std::string& name) const {
  const std::vector<const Part*> parts = is_strict_ ? parts_in(info_, {}) : std::vector<const Part*>{};
  if (parts.empty()) {
    Term absent = expression::term_of_input(name, {});
    absent.unknown.clear();  // It has no values whose unit could be guessed wrong.
    return absent;
  }
  if (name == halo_name)
    throw usage_error("the quantity halo needs haloes with members; give halos fof, or a catalogue that lists them");
  if (std::ranges::count(definitions_, name, &Definition::name) > 0)
    throw usage_error("a definition can use only those before it, and '{}' is not one of them", name);
  std::vector<std::string> known = quantity_names(parts);
  std::ranges::move(built_in_names(info_, parts), std::back_inserter(known));
  for (const Definition& definition : definitions_.first(visible_)) known.push_back(definition.name);
  std::vector<std::string> near = known;
  std::ranges::move(expression::reserved_names(), std::back_inserter(near));
  const std::string nearest =
      name == "T" && in_any_case(known, "temperature") != nullptr ? "temperature" : nearest_name(name, near);
  throw usage_error("{} has no quantity '{}'{} It has {}", info_.path, name,
                    nearest.empty() || nearest == name ? "." : "; did you mean '" + nearest + "'?", join(known));
}

Term Vocabulary::defined(size_t index) {
  if (const auto known = defined_.find(index); known != defined_.end()) return known->second;
  const Definition& definition = definitions_[index];
  const size_t visible = std::exchange(visible_, index);
  std::vector<Dimension> shown_units;  // Of the quantities that the definition names.
  expression::Scope scope = scope_;
  scope.find = [&](const std::string& name) {
    std::optional<Term> found = find(name);
    if (found && found->form == Term::Form::single && !found->hides_unit) shown_units.push_back(found->dimension);
    return found;
  };
  Term term;
  try {
    term = meaning_of(definition.text, scope);
  } catch (const Error& error) {
    visible_ = visible;
    throw Error(error.fault(), fmt::format("in the definition of {}: {}", definition.name, error.what()));
  }
  visible_ = visible;
  if (!term.constant && term.form != Term::Form::condition) {
    const std::optional<Term> replacement = like_built_in(definition.name, term);
    term = replacement ? *replacement : without_idle_lengths(term, scope_.units);
    term.form = Term::Form::single;
    const bool needs_no_unit = definition.name.starts_with(box_name_prefix) ||
                               !can_convert(scope_.units, term.dimension, UnitSystem::physical);
    term.hides_unit = !replacement && !needs_no_unit && std::ranges::count(shown_units, term.dimension) == 0;
  }
  if (term.form != Term::Form::bare) term.label = definition.name;
  return defined_[index] = term;
}

// The term in the unit of the built-in quantity whose place it takes, if the two are of one kind.
std::optional<Term> Vocabulary::like_built_in(const std::string& name, const Term& term) const {
  const std::optional<Dimension> unit = unit_of_built_in(name);
  std::optional<Term> alike = unit ? converted_if_alike(term, *unit, scope_.units) : std::nullopt;
  if (alike) alike->is_signed = term.is_signed;
  return alike;
}

ResolvedQuantity Vocabulary::quantity(std::string_view text) {
  const Term term = without_idle_lengths(meaning_of(text, scope_), scope_.units);
  if (term.name.empty() && !term.unknown.empty() && term.dimension.has_powers() && scope_.system != UnitSystem::file)
    warn("the file gives no unit for {}, so it keeps its stored values; only the other factors are converted",
         term.unknown);
  return resolved(term);
}

ResolvedQuantity Vocabulary::quantity_in(std::string_view text, const Dimension& unit) {
  const Term typed = meaning_of(text, scope_);
  Term term = in_unit_of(typed, unit, scope_.units);
  term.label = typed.label;
  return resolved(term);
}

std::vector<Cut> Vocabulary::cuts(std::span<const std::string> texts, Cuts which, size_t most) {
  std::vector<Term> clauses;
  for (const std::string& text : texts) {
    Term condition = meaning_of(text, scope_);
    if (condition.form != Term::Form::condition) {
      throw usage_error("'{}' is not a cut such as \"temperature<3e4\"; compare with <, <=, >, >=, == or !=", text);
    }
    for (Term& clause : condition.clauses) {
      if (which == Cuts::all || !clause.follows_view) clauses.push_back(std::move(clause));
    }
  }
  if (clauses.size() > most)
    std::ranges::stable_partition(clauses, [](const Term& clause) { return clause.name == "id"; });
  for (; clauses.size() > most; clauses.pop_back())
    clauses.end()[-2] = merged(clauses.end()[-2], clauses.back(), scope_.units);
  std::vector<Cut> cuts;
  std::ranges::transform(clauses, std::back_inserter(cuts), cut_of);
  return cuts;
}

Term Vocabulary::checked(std::string_view text) {
  is_strict_ = true;
  defined_.clear();
  return meaning_of(text, scope_);
}

std::string Vocabulary::checked_quantity(std::string_view text) {
  const Term term = checked(text);
  served_as(term);
  return lower(term.name) == lower(trim(text)) ? term.name : std::string(trim(text));
}

std::string Vocabulary::checked_cut(std::string_view text) {
  const std::string typed(trim(text));
  const Term term = checked(typed);
  const std::vector<Cut> found = cuts({&typed, 1}, Cuts::all, Selection::most_cuts);
  std::vector<expression::Step> steps = parse(typed, expression::Dialect::quantities, scope_.stored_names);
  std::erase_if(steps, [](const expression::Step& step) {
    return step.kind == expression::Step::Kind::sign && step.operands == 1;
  });
  const Term& clause = term.clauses.front();
  const bool is_plain = steps.size() == 3 && steps[0].text == clause.name && steps[0].position == 0 &&
                        steps[1].kind == expression::Step::Kind::number && steps[1].unit.empty();
  return is_plain ? fmt::format("{}{}{}", clause.name, symbol_of(found[0].comparison), limit_text(found[0])) : typed;
}

void Vocabulary::check_definitions() {
  is_strict_ = true;
  defined_.clear();
  for (size_t i = 0; i < definitions_.size(); ++i) {
    const std::string& name = definitions_[i].name;
    if (!expression::is_plain_name(name))
      throw usage_error("'{}' cannot be a name; use letters, digits and _, beginning with a letter", name);
    const std::vector<std::string> reserved = expression::reserved_names();
    const std::string* stored = in_any_case(scope_.stored_names, name);
    const bool is_word = std::ranges::count(words("and or not none off no false"), lower(name)) > 0;
    if ((stored != nullptr && !(*stored == name && can_be_replaced(name))) || is_word ||
        std::ranges::count(reserved, name) > 0)
      throw usage_error("'{}' has a meaning already; choose another name", stored != nullptr ? *stored : name);
    defined(i);
  }
}

}  // namespace hubble
