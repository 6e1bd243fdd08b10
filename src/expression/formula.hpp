// A formula is an expression with its units and definitions worked out, so that only plain numbers and named inputs are
// left. It is text, with a line for each step in postfix order, so it can be compared, sent and used as a key.
#pragma once

#include <array>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expression/lookup.hpp"
#include "expression/operation.hpp"

namespace hubble::expression {

std::string formula_of_number(double value);
std::string formula_of_input(std::string_view name);
std::string formula_of(Operation operation, std::initializer_list<std::string_view> operands);
std::string formula_of_lookup(std::string_view table, std::string_view x, std::string_view y);  // See Lookup::text_of.

bool has_lookup(std::string_view formula);
std::vector<std::string> inputs_of(std::string_view formula);  // Each once, in the order of their first use.
// Whether it subtracts, adds or compares, so that the last digits of its inputs can matter.
bool can_cancel(std::string_view formula);

// A formula, ready to run. What occurs twice in it is worked out once.
class Program {
 public:
  // Fills `values` with those of inputs()[input] from the index `first` on.
  using Reader = std::function<void(size_t input, size_t first, std::span<double> values)>;

  // A number that one of the `rounded` inputs is compared with is rounded to a float too. So "metals>=0.02" holds
  // where a file of floats says 0.02.
  explicit Program(std::string_view formula, std::span<const std::string> rounded = {});

  const std::vector<std::string>& inputs() const { return inputs_; }

  // Gives the results from the index `first` on. Many threads may call it at once.
  void run(size_t first, std::span<double> results, const Reader& read) const;
  double constant() const;  // The result of a formula that has no inputs.

 private:
  // Values are numbered as they are found. Each then gets a register, which holds it for a block of indices.
  struct Instruction {
    Operation operation;
    std::array<size_t, 3> operands;
    size_t result;
    std::optional<size_t> lookup;  // One of lookups_, in place of the operation.
  };

  std::optional<double> number_at(size_t value) const;
  size_t value_of_number(double number);
  size_t value_of(Operation operation, const std::array<size_t, 3>& operands);
  size_t value_of_power(size_t base, size_t exponent);
  void assign_registers();

  std::vector<std::string> inputs_;  // These have the first values and registers.
  std::vector<std::pair<size_t, double>> numbers_;
  std::vector<Lookup> lookups_;
  std::vector<Instruction> instructions_;
  size_t count_ = 0;  // Of values, and later of registers.
  size_t result_ = 0;
};

}  // namespace hubble::expression
