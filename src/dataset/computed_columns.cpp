#include "dataset/computed_columns.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

#include "core/memory.hpp"
#include "dataset/quantities.hpp"
#include "dataset/reading.hpp"
#include "dataset/scaled_floats.hpp"
#include "expression/formula.hpp"

namespace hubble {
namespace {

// The layers, measurements and overlays of one view take turns, and none should drive out another's columns.
constexpr size_t spare_columns = 6;

// The observer, with what does not matter to the quantity left at its default. Turning the view then costs no pass.
Observer as_it_matters(const Observer& observer, const std::string& quantity) {
  const Relative relative = relative_to(quantity);
  if (relative == Relative::to_velocity_and_sight) return observer;
  return relative == Relative::to_velocity ? Observer{observer.velocity} : Observer{};
}

bool is_due(const Group& group, const std::string& quantity, const Observer& observer) {
  return !formula_in(quantity).empty() && !group.has_derived(quantity, as_it_matters(observer, quantity));
}

bool is_position(const std::string& name) { return std::ranges::count(position_names, name) > 0; }

// A position's residual is a field of its own, since a field has room for only so many terms.
struct Input {
  std::string name;
  Field field;
  std::optional<Field> residual;
  Buffer<double> in_full;

  void read(size_t first, std::span<double> values) const {
    if (!in_full.empty()) {
      std::copy_n(in_full.data() + first, values.size(), values.data());
      return;
    }
    field.read(first, values);
    if (!residual) return;
    for (size_t i = 0; i < values.size(); ++i) values[i] += (*residual)[first + i];
  }
};

// Sums and comparisons read the file again where it has more digits than a column. A formula of positions may change
// with every frame, so it does that for ids alone.
std::vector<Input> inputs_of(const std::string& quantity, const Group& group, const Observer& observer,
                             const ReadInFull& read_in_full) {
  const std::string_view formula = formula_in(quantity);
  const std::vector<std::string> names = expression::inputs_of(formula);
  const bool wants_digits =
      expression::can_cancel(formula) && !has_rounded_inputs(quantity) && std::ranges::none_of(names, is_position);
  std::vector<Input> inputs;
  for (const std::string& name : names) {
    Input& input = inputs.emplace_back(Input{name, quantity_of(group, name, observer)});
    const KnownQuantity* known = find_known(name);
    if (is_position(name)) {
      if (group.has(name + "_low")) input.residual = group.field(name + "_low");
    } else if (name == "id" || (wants_digits && (known == nullptr || !known->linear))) {
      input.in_full = read_in_full(group, name);
    }
  }
  return inputs;
}

Field compute(const Group& group, const std::string& quantity, const Observer& observer,
              const ReadInFull& read_in_full) {
  const std::vector<Input> inputs = inputs_of(quantity, group, observer, read_in_full);
  std::vector<std::string> rounded;
  for (const Input& input : inputs) {
    if (input.in_full.empty() && !input.residual) rounded.push_back(input.name);
  }
  const expression::Program program(formula_in(quantity), rounded);
  if (inputs.empty()) return Field(program.constant());
  const expression::Program::Reader read = [&](size_t input, size_t first, std::span<double> values) {
    inputs[input].read(first, values);
  };
  return computed_field(group.cells(),
                        [&](size_t first, std::span<double> values) { program.run(first, values, read); });
}

void keep(Group& group, const std::string& quantity, const Observer& observer, Field column) {
  group.set_derived(quantity, std::move(column), sources_of(quantity), as_it_matters(observer, quantity));
}

}  // namespace

Buffer<double> further_digits(const Snapshot& snapshot, const Group& group, const std::string& source) {
  const size_t part = group.origin().part;
  const bool has_more = snapshot.info().parts[part].has(source) && !snapshot.is_single(part, source);
  return has_more ? read_in_full(snapshot, group, source) : Buffer<double>();
}

void compute_columns(Group& group, std::span<const std::string> quantities, const Observer& observer,
                     const ReadInFull& read_in_full) {
  for (const std::string& quantity : quantities) {
    if (is_due(group, quantity, observer))
      keep(group, quantity, observer, compute(group, quantity, observer, read_in_full));
  }
}

// An expression that is spelled as one in use, such as r about an earlier centre, will not be asked for again.
void ComputedColumns::keep_recent(std::span<const std::string> in_use, size_t spare) {
  std::vector<std::string> kept;
  std::ranges::copy_if(in_use, std::back_inserter(kept), is_expression);
  const size_t most = kept.size() + spare;
  for (std::string& old : recent_) {
    if (kept.size() < most && std::ranges::count(kept, spoken_name(old), spoken_name) == 0)
      kept.push_back(std::move(old));
  }
  recent_ = std::move(kept);
}

void ComputedColumns::provide(const World& world, std::span<Group* const> groups,
                              std::span<const std::string> quantities, const Observer& observer,
                              const ReadInFull& read_in_full) {
  keep_recent(quantities, spare_columns);
  double bytes = 0;
  bool has_work = false;
  for (const Group* group : groups) {
    const auto due =
        std::ranges::count_if(quantities, [&](const std::string& name) { return is_due(*group, name, observer); });
    bytes += static_cast<double>(due * group->size() * sizeof(float) * world.ranks_on_node());
    has_work |= due > 0;
  }
  if (!has_work) return;
  if (world.reduced(static_cast<double>(available_memory()) - 4 * bytes, Reduction::min) < 0)
    keep_recent(quantities, 0);

  for (Group* group : groups) {
    group->drop_if(
        [&](std::string_view name) { return is_expression(name) && std::ranges::count(recent_, name) == 0; });
    for (const std::string& quantity : quantities) {
      if (!is_due(*group, quantity, observer)) continue;
      group->drop(quantity);  // The old column's memory is free before the new one takes any.
      Field column;
      world.together([&] { column = compute(*group, quantity, observer, read_in_full); });
      keep(*group, quantity, observer, std::move(column));
    }
  }
}

}  // namespace hubble
