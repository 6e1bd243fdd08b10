#include "live/halo_list.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/local_context.hpp"
#include "core/text.hpp"
#include "image/ticks.hpp"
#include "io/readable_units.hpp"

namespace hubble {
namespace {

// The first value above 0, or 0 if there is none.
double typical_of(const ListedColumn& column, std::span<const Halo> rows) {
  if (column.of == nullptr) return 1;
  const auto known = std::ranges::find_if(rows, [&](const Halo& halo) { return column.of(halo) > 0; });
  return known == rows.end() ? 0 : column.of(*known);
}

std::string cell_of(const Halo& halo, const ListedColumn& column, double factor) {
  if (column.of == nullptr) return std::to_string(halo.number);
  const double value = column.of(halo);
  if (std::isnan(value)) return "";
  return column.dimension ? format_number(value * factor, 3) : format_count(static_cast<uint64_t>(value));
}

}  // namespace

HaloList::HaloList(const Facts& facts, UnitSystem system, const std::string& order)
    : catalog_(facts.halos),
      system_(system),
      order_text_(order),
      order_(order),
      serial_(std::chrono::steady_clock::now().time_since_epoch().count()) {
  const Hush hush;  // Any guess about the units is warned of when a map is drawn.
  for (const ListedColumn& column : listed_columns()) {
    const double typical = typical_of(column, catalog_->halos.rows);
    if (typical == 0) continue;
    const bool has_unit = column.dimension && !column.dimension->is_number;
    const Conversion unit =
        has_unit ? readable_unit(facts.units, *column.dimension, system, typical / 4) : Conversion{};
    const int direction = &column != &order_.column() ? 0 : order_.falls() ? -1 : 1;
    const bool falls_next = direction == 0 ? column.of != nullptr : direction > 0;  // The largest come first.
    headings_.push_back({std::string(column.name), unit.label, direction,
                         fmt::format("sort-halos {}{}", falls_next ? "-" : "", column.name)});
    columns_.emplace_back(&column, unit.factor);
  }
}

bool HaloList::is_of(const Facts& facts, UnitSystem system, const std::string& order) const {
  return catalog_ == facts.halos && system_ == system && order_text_ == order;
}

std::shared_ptr<const HaloList> HaloList::renewed(std::shared_ptr<const HaloList> earlier, const Facts& facts,
                                                  UnitSystem system, const std::string& order) {
  if (!facts.halos) return nullptr;
  if (earlier && earlier->is_of(facts, system, order)) return earlier;
  return std::make_shared<const HaloList>(facts, system, order);
}

const std::vector<HaloOrder::Key>& HaloList::sorted() const {
  std::call_once(sorting_, [&] {
    sorted_.resize(size());
    for (size_t row = 0; row < size(); ++row) sorted_[row] = order_.key_of(catalog_->halos.rows, row);
    if (!std::ranges::is_sorted(sorted_)) std::ranges::sort(sorted_);
  });
  return sorted_;
}

std::vector<HaloList::Row> HaloList::rows(size_t first, size_t count) const {
  std::vector<Row> rows;
  for (size_t place = first; place < size() && rows.size() < count; ++place) {
    const Halo& halo = catalog_->halos.rows[sorted()[place].second];
    Row& row = rows.emplace_back(Row{halo.number, {}, fmt::format("fly-to {}", halo.number)});
    for (const auto& [column, factor] : columns_) row.cells.push_back(cell_of(halo, *column, factor));
  }
  return rows;
}

std::optional<size_t> HaloList::place_of(int64_t number) const {
  const std::vector<Halo>& rows = catalog_->halos.rows;
  const Halo* halo = catalog_->halos.find(number);
  if (halo == nullptr) return std::nullopt;
  return std::ranges::lower_bound(sorted(), order_.key_of(rows, halo - rows.data())) - sorted().begin();
}

}  // namespace hubble
