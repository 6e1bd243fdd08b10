// What can be done with numbers, one array at a time.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace hubble::expression {

// A condition is 1 or 0, or NaN where it cannot be told. So "a or b" holds if one of them does, whatever the other is.
enum class Operation {
  add,
  subtract,
  multiply,
  divide,
  power,
  negate,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  both,
  either,
  opposite,
  sqrt,
  abs,
  exp,
  ln,
  log10,
  min,
  max,
  choose,
  wrap,  // The offset to the nearest periodic image: wrap(offset, period).
};

struct OperationInfo {
  std::string_view name;
  size_t operands;
  bool is_function = false;  // Users can call it.
};

// In the order of the enum.
inline constexpr std::array<OperationInfo, 24> operations{
    {{"+", 2},        {"-", 2},           {"*", 2},         {"/", 2},          {"^", 2},         {"negate", 1},
     {"<", 2},        {"<=", 2},          {">", 2},         {">=", 2},         {"==", 2},        {"!=", 2},
     {"and", 2},      {"or", 2},          {"not", 1},       {"sqrt", 1, true}, {"abs", 1, true}, {"exp", 1, true},
     {"ln", 1, true}, {"log10", 1, true}, {"min", 2, true}, {"max", 2, true},  {"if", 3, true},  {"wrap", 2}}};

constexpr const OperationInfo& info_of(Operation operation) { return operations.at(static_cast<size_t>(operation)); }
constexpr std::optional<Operation> operation_named(std::string_view name) {
  for (size_t i = 0; i < operations.size(); ++i) {
    if (operations[i].name == name) return static_cast<Operation>(i);
  }
  return std::nullopt;
}
constexpr bool is_comparison(Operation operation) {
  return operation >= Operation::less && operation <= Operation::not_equal;
}

// Arrays are worked on in whole vectors, so their lengths must be multiples of this.
inline constexpr size_t widest_vector = 8;

// The result may be one of the operands.
void apply(Operation operation, const std::array<const double*, 3>& operands, double* result, size_t count);

}  // namespace hubble::expression
