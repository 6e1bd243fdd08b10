// Rows in which a label has a comment mark, as the name "#2" has. pandas and spreadsheets write those without quotes.
#pragma once

#include <span>
#include <string_view>

#include "io/text/column.hpp"

namespace hubble::io::text {

enum class Marked {
  other,          // Its marks, if it has any, begin comments.
  row,            // It has a cell for each column, and its marks are in labels.
  doubtful,       // Likewise, but it begins as "#b" does, and so may be a row that was commented out.
  commented_out,  // It would be a row without the mark before its first number.
};

// Labels are the cells of the columns that are not numeric.
Marked judge_marks(std::string_view line, char separator, std::span<const Column> columns);

}  // namespace hubble::io::text
