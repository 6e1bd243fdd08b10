// The list of haloes that the window and the page show. They ask only for the rows in sight.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "session/facts.hpp"
#include "session/halo_order.hpp"

namespace hubble {

// It never changes, and is safe on any thread. It is sorted when somebody first needs that.
class HaloList {
 public:
  struct Heading {
    std::string name;
    std::string unit;
    int direction = 0;    // 1 or -1 if the list rises or falls by this column.
    std::string command;  // For a click on it, which sorts by it, or turns the order round.
  };
  struct Row {
    int64_t number = 0;
    std::vector<std::string> cells;  // One for each heading.
    std::string command;             // For a click on it, which flies there.
  };

  HaloList(const Facts& facts, UnitSystem system, const std::string& order);  // The facts must have haloes.

  uint64_t serial() const { return serial_; }  // It differs from that of the list before.
  size_t size() const { return catalog_->halos.rows.size(); }
  const std::vector<Heading>& headings() const { return headings_; }  // Of the columns that hold anything.
  std::vector<Row> rows(size_t first, size_t count) const;            // As many of those as there are.
  std::optional<size_t> place_of(int64_t number) const;

  // The list for these facts: the earlier one if that still serves, and null if there are no haloes.
  static std::shared_ptr<const HaloList> renewed(std::shared_ptr<const HaloList> earlier, const Facts& facts,
                                                 UnitSystem system, const std::string& order);

 private:
  bool is_of(const Facts& facts, UnitSystem system, const std::string& order) const;
  const std::vector<HaloOrder::Key>& sorted() const;

  std::shared_ptr<const HaloCatalog> catalog_;
  UnitSystem system_;
  std::string order_text_;
  HaloOrder order_;
  uint64_t serial_ = 0;
  std::vector<Heading> headings_;
  std::vector<std::pair<const ListedColumn*, double>> columns_;  // With the factors to their units.
  mutable std::once_flag sorting_;
  mutable std::vector<HaloOrder::Key> sorted_;
};

}  // namespace hubble
