// The one grammar of typed expressions. It turns text into steps in postfix order, so "2*(a+b)" becomes 2 a b + *.
// Whoever gives them a meaning needs only a stack, and no recursion.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace hubble::expression {

inline constexpr size_t most_characters = 2000;
inline constexpr int most_depth = 100;      // Of brackets and operators within each other.
inline constexpr size_t most_steps = 4000;  // With all definitions written out.

enum class Dialect {
  quantities,  // ^ is a power, and numbers may have units.
  algebra,     // Geometric algebra: ^ is the outer product, | the inner one, and ~ the reverse.
};

struct Step {
  enum class Kind {
    number,
    name,  // A stored one has its own spelling here, and a quoted one has no braces.
    sign,  // An operator, such as "+", "<=" or "and". A minus with one operand is "-" too.
    call,
  };

  Kind kind = Kind::number;
  std::string text;     // A number's digits, a name, or an operator.
  size_t position = 0;  // In bytes from the start of the expression.
  size_t operands = 0;
  double value = 0;
  std::string unit;  // The suffix of a number.
};

// The longest of `stored_names` that matches, in any letter case, is taken before any other reading, so that
// "ElementAbundance/Iron" and "my-col" can be names. A chain such as a<b<c becomes a<b and b<c.
std::vector<Step> parse(std::string_view text, Dialect dialect, std::span<const std::string> stored_names = {});

// A usage error that shows the expression and the place in it.
Error mistake(std::string_view text, size_t position, std::string_view what);

bool is_plain_name(std::string_view text);  // A letter or an underscore, and then digits and dots too.

}  // namespace hubble::expression
