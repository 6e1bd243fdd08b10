#include "expression/formula.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"

namespace hubble::expression {
namespace {

constexpr char input_mark = '$', lookup_mark = '@';
constexpr size_t longest_block = 256;  // A dozen registers then fit in the first-level cache.

std::vector<std::string_view> steps_of(std::string_view formula) { return words(formula, "\n"); }

}  // namespace

std::string formula_of_number(double value) { return fmt::format("{}", value); }

std::string formula_of_input(std::string_view name) {
  if (name.find('\n') != std::string_view::npos) throw usage_error("a name in an expression cannot have two lines");
  return input_mark + std::string(name);
}

std::string formula_of(Operation operation, std::initializer_list<std::string_view> operands) {
  std::string formula;
  for (const std::string_view operand : operands) formula.append(operand) += '\n';
  return formula.append(info_of(operation).name);
}

std::string formula_of_lookup(std::string_view table, std::string_view x, std::string_view y) {
  return fmt::format("{}\n{}\n{}{}", x, y, lookup_mark, table);
}

bool has_lookup(std::string_view formula) {
  return formula.find(std::string{'\n', lookup_mark}) != std::string_view::npos;
}

std::vector<std::string> inputs_of(std::string_view formula) {
  std::vector<std::string> inputs;
  for (const std::string_view step : steps_of(formula)) {
    if (step[0] == input_mark && std::ranges::count(inputs, step.substr(1)) == 0) inputs.emplace_back(step.substr(1));
  }
  return inputs;
}

bool can_cancel(std::string_view formula) {
  return std::ranges::any_of(steps_of(formula), [](std::string_view step) {
    const std::optional<Operation> operation = operation_named(step);
    return operation && (operation == Operation::add || operation == Operation::subtract || is_comparison(*operation));
  });
}

Program::Program(std::string_view formula, std::span<const std::string> rounded)
    : inputs_(inputs_of(formula)), count_(inputs_.size()) {
  std::vector<size_t> stack;
  for (const std::string_view step : steps_of(formula)) {
    const std::optional<Operation> operation = operation_named(step);
    if (step[0] == input_mark) {
      stack.push_back(std::ranges::find(inputs_, step.substr(1)) - inputs_.begin());
    } else if (step[0] == lookup_mark) {
      HUBBLE_CHECK(stack.size() >= 2, "{} operands for a lookup", stack.size());
      const size_t y = stack.back();
      stack.pop_back();
      instructions_.push_back({.operands = {stack.back(), y, y}, .result = count_, .lookup = lookups_.size()});
      lookups_.emplace_back(step.substr(1));
      stack.back() = count_++;
    } else if (!operation) {
      const std::optional<double> number = parse_number(step);
      HUBBLE_CHECK(number, "the step '{}'", step);
      stack.push_back(value_of_number(*number));
    } else {
      HUBBLE_CHECK(stack.size() >= info_of(*operation).operands, "{} operands for {}", stack.size(), step);
      const size_t first = stack.size() - info_of(*operation).operands;
      const auto operand = [&](size_t k) { return stack[std::min(first + k, stack.size() - 1)]; };
      const bool is_rounded = operand(0) < inputs_.size() && std::ranges::count(rounded, inputs_[operand(0)]) > 0;
      const double limit = is_rounded && is_comparison(*operation) ? number_at(operand(1)).value_or(0) : 0;
      if (std::isnormal(static_cast<float>(limit))) stack.back() = value_of_number(static_cast<float>(limit));
      stack[first] = operation == Operation::power ? value_of_power(operand(0), operand(1))
                                                   : value_of(*operation, {operand(0), operand(1), operand(2)});
      stack.resize(first + 1);
    }
  }
  HUBBLE_CHECK(stack.size() == 1, "{} results", stack.size());
  result_ = stack[0];
  assign_registers();
}

std::optional<double> Program::number_at(size_t value) const {
  const auto found = std::ranges::find(numbers_, value, &std::pair<size_t, double>::first);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

size_t Program::value_of_number(double number) {
  for (const auto& [value, known] : numbers_) {
    if (known == number && std::signbit(known) == std::signbit(number)) return value;
  }
  return numbers_.emplace_back(count_++, number).first;
}

size_t Program::value_of(Operation operation, const std::array<size_t, 3>& operands) {
  for (const Instruction& known : instructions_) {
    if (!known.lookup && known.operation == operation && known.operands == operands) return known.result;
  }
  return instructions_.emplace_back(Instruction{operation, operands, count_++}).result;
}

// Small whole and half powers are products, which cost a twentieth of std::pow.
size_t Program::value_of_power(size_t base, size_t exponent) {
  const double halves = 2 * number_at(exponent).value_or(0);
  if (inputs_.empty() || halves == 0 || halves != std::round(halves) || std::abs(halves) > 16)
    return value_of(Operation::power, {base, exponent, exponent});
  const auto whole = static_cast<int>(std::abs(halves)) / 2;
  const bool has_root = std::fmod(halves, 2) != 0;
  size_t power = has_root ? value_of(Operation::sqrt, {base, base, base}) : base;
  for (int k = has_root ? 0 : 1; k < whole; ++k) power = value_of(Operation::multiply, {power, base, base});
  return halves > 0 ? power : value_of(Operation::divide, {value_of_number(1), power, power});
}

// Numbers keep their registers. Any other is free again once its value has been used for the last time.
void Program::assign_registers() {
  std::vector<size_t> last_use(count_), place(count_), free;
  for (size_t i = 0; i < instructions_.size(); ++i) {
    for (const size_t operand : instructions_[i].operands) last_use[operand] = i;
  }
  last_use[result_] = instructions_.size();
  for (count_ = 0; count_ < inputs_.size(); ++count_) place[count_] = count_;
  for (auto& [value, number] : numbers_) {
    last_use[value] = instructions_.size();
    value = place[value] = count_++;
  }
  for (size_t i = 0; i < instructions_.size(); ++i) {
    Instruction& instruction = instructions_[i];
    for (const size_t operand : std::set(instruction.operands.begin(), instruction.operands.end())) {
      if (last_use[operand] == i) free.push_back(place[operand]);
    }
    for (size_t& operand : instruction.operands) operand = place[operand];
    if (free.empty()) free.push_back(count_++);
    instruction.result = place[instruction.result] = free.back();
    free.pop_back();
  }
  result_ = place[result_];
}

void Program::run(size_t first, std::span<double> results, const Reader& read) const {
  const auto in_vectors = [](size_t count) { return (count + widest_vector - 1) / widest_vector * widest_vector; };
  const size_t block = std::min(longest_block, in_vectors(results.size()));
  const auto registers = std::make_unique_for_overwrite<double[]>(count_ * block);
  const auto at = [&](size_t place) { return registers.get() + place * block; };
  for (const auto& [place, number] : numbers_) std::fill_n(at(place), block, number);

  for (size_t done = 0; done < results.size(); done += block) {
    const size_t count = std::min(block, results.size() - done), padded = in_vectors(count);
    for (size_t input = 0; input < inputs_.size(); ++input) {
      read(input, first + done, {at(input), count});
      std::fill(at(input) + count, at(input) + padded, 1.0);
    }
    // The last step writes whole vectors straight to the results.
    const Instruction* last = count == padded && !instructions_.empty() ? &instructions_.back() : nullptr;
    for (const Instruction& step : instructions_) {
      const auto& [operation, operands, result, lookup] = step;
      double* into = &step == last && result == result_ ? &results[done] : at(result);
      if (lookup) {
        lookups_[*lookup].apply(at(operands[0]), at(operands[1]), into, padded);
      } else {
        apply(operation, {at(operands[0]), at(operands[1]), at(operands[2])}, into, padded);
      }
    }
    if (last == nullptr || last->result != result_) std::copy_n(at(result_), count, &results[done]);
  }
}

double Program::constant() const {
  HUBBLE_CHECK(inputs_.empty(), "{} inputs", inputs_.size());
  double value = 0;
  run(0, {&value, 1}, {});
  return value;
}

}  // namespace hubble::expression
