#include "session/halo_order.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace hubble {
namespace {

template <Family family>
double mass_of_family(const Halo& halo) {
  return halo.family_mass[static_cast<size_t>(family)];
}

}  // namespace

std::span<const ListedColumn> listed_columns() {
  static const std::vector<ListedColumn> columns{
      {"halo", std::nullopt, nullptr},
      {"count", std::nullopt, [](const Halo& halo) { return static_cast<double>(halo.count); }},
      {"mass", dimensions::mass, [](const Halo& halo) { return halo.mass; }},
      {"r200c", dimensions::length, [](const Halo& halo) { return halo.r200c; }},
      {"m200c", dimensions::mass, [](const Halo& halo) { return halo.m200c; }},
      {"mass_gas", dimensions::mass, mass_of_family<Family::gas>},
      {"mass_star", dimensions::mass, mass_of_family<Family::star>},
      {"radius", dimensions::length, [](const Halo& halo) { return halo.radius; }},
      {"heavy_share", dimensions::number, [](const Halo& halo) { return halo.heavy_share; }}};
  return columns;
}

HaloOrder::HaloOrder(std::string_view text) : column_(listed_columns().data()), falls_(text.starts_with('-')) {
  if (text.empty()) return;
  std::vector<std::string> names;
  for (const ListedColumn& column : listed_columns()) {
    column_ = &column;
    if (column.name == text.substr(falls_ ? 1 : 0)) return;
    names.emplace_back(column.name);
  }
  throw usage_error("'{}' is none of {}, with or without - before it", text, join(names));
}

HaloOrder::Key HaloOrder::key_of(std::span<const Halo> rows, size_t row) const {
  const double value = column_->of != nullptr ? column_->of(rows[row]) : static_cast<double>(row);
  return {std::isnan(value) ? infinity : falls_ ? -value : value, row};
}

const Halo* HaloOrder::beside(std::span<const Halo> rows, const Halo* other, bool after) const {
  const auto leads = [&](const Key& a, const Key& b) { return after || other == nullptr ? a < b : b < a; };
  const Key start = other != nullptr ? key_of(rows, other - rows.data()) : Key{};
  std::optional<Key> nearest;
  for (size_t row = 0; row < rows.size(); ++row) {
    const Key key = key_of(rows, row);
    if ((other == nullptr || leads(start, key)) && (!nearest || leads(key, *nearest))) nearest = key;
  }
  return nearest ? &rows[nearest->second] : nullptr;
}

}  // namespace hubble
