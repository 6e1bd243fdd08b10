// The columns that the viewers list haloes with, and the order of such a list.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "io/halos/catalog.hpp"

namespace hubble {

struct ListedColumn {
  std::string_view name;
  std::optional<Dimension> dimension;  // None for a whole number.
  double (*of)(const Halo&);           // Null for the first column, which has the haloes' numbers.
};
std::span<const ListedColumn> listed_columns();

class HaloOrder {
 public:
  // A column's name for rising values, "-" and the name for falling ones, or nothing for the haloes' numbers.
  explicit HaloOrder(std::string_view text);

  const ListedColumn& column() const { return *column_; }
  bool falls() const { return falls_; }

  // Rows are listed by rising keys, which puts unknown values last. The second of the pair is the row.
  using Key = std::pair<double, size_t>;
  Key key_of(std::span<const Halo> rows, size_t row) const;

  // The halo that is listed after another, or before it; null at the list's end. With no other it is the first.
  const Halo* beside(std::span<const Halo> rows, const Halo* other, bool after) const;

 private:
  const ListedColumn* column_;
  bool falls_;
};

}  // namespace hubble
