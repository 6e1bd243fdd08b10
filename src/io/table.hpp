// What readers build snapshots from: columns of numbers that are read when they are asked for.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "core/error.hpp"
#include "core/narrow.hpp"

namespace hubble::io {

using Values = std::variant<float*, double*, int64_t*>;

inline Values advanced(Values values, size_t count) {
  return std::visit([&](auto* pointer) { return Values(pointer + count); }, values);
}

// A cast that is defined for every value. As an integer, an id from 2^63 on keeps its 64 bits, and what does not fit in
// those becomes 0.
template <class To, class From>
To converted(From value) {
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    if (value >= 0x1p63 && value < 0x1p64) return static_cast<To>(static_cast<uint64_t>(value));
    return value >= -0x1p63 && value < 0x1p63 ? static_cast<To>(value) : 0;
  } else if constexpr (std::is_same_v<To, float> && std::is_same_v<From, double>) {
    return narrowed(value);
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): an int8_t is a number here.
  }
}

// Rows whose columns are stored together, so that one pass serves several. Safe on any thread.
class Table {
 public:
  struct Wanted {
    size_t column = 0;
    Values values;
  };

  virtual ~Table() = default;
  virtual void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const = 0;
  virtual bool is_single(size_t /*column*/) const { return false; }  // See Snapshot::is_single().
};

using TablePtr = std::shared_ptr<const Table>;

// One column of a table, from one of its rows on.
struct Source {
  TablePtr table;
  size_t column = 0;
  uint64_t first_row = 0;

  bool operator==(const Source&) const = default;
  Source from(uint64_t row) const { return {table, column, first_row + row}; }
  void read(uint64_t first, size_t count, Values values) const;
  bool is_single() const { return table->is_single(column); }
};

struct Request {
  const Source* source = nullptr;
  Values values;
};

// Reads each table once.
void read_together(uint64_t first, size_t count, std::span<const Request> requests);

Source constant(double value, bool is_single = false);
// Throws when it is read: a damaged array then stops only those who ask for it.
Source failing(const Error& error);
// A function of the inputs' values in the same row.
Source derived(std::vector<Source> inputs, std::function<double(std::span<const double>)> formula);
Source scaled(Source source, double factor);
// What scaled() was given, or else the source itself and 1.
std::pair<Source, double> unscaled(const Source& source);

// The rows of one piece after another. All pieces have the same columns.
struct Piece {
  uint64_t rows = 0;
  std::vector<Source> columns;
};
TablePtr concatenated(std::vector<Piece> pieces);

// Runs of 64 rows, evenly spread from the first row to the last; all rows if those are no more.
std::vector<double> sample(const Source& source, uint64_t rows, size_t runs = 32);
bool any_positive(std::span<const double> values);

}  // namespace hubble::io
