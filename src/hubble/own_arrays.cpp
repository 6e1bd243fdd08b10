#include "hubble/own_arrays.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace hubble {
namespace {

Family family_named(const std::string& name) {
  const auto* found = std::ranges::find(all_families, name, [](Family family) { return name_of(family); });
  if (found == all_families.end()) throw usage_error("'{}' is not a family; give gas, dark, star or bh", name);
  return *found;
}

Vec3 vector_of(const std::array<double, 3>& v) { return {v[0], v[1], v[2]}; }

Numbers numbers_at(const Numbers& first) { return first; }
template <class T>
Numbers numbers_at(const T* first) {
  return {first, number_type_of<T>()};
}

OwnValues values_of(const ArrayView& column) {
  const Numbers first = std::visit([](const auto& given) { return numbers_at(given); }, column.first);
  return {{first, column.stride.value_or(size_of(first.type)), column.factor}, column.owner};
}

std::function<OwnValues()> fetch_of(const ArrayView& column) {
  if (!column.fetch) return {};
  return [fetch = column.fetch] { return values_of(fetch()); };
}

}  // namespace

OwnArrays own_arrays_of(const std::vector<ParticleArrays>& particles, const ArrayHeader& header) {
  for (const double unit : {header.length_kpc, header.mass_msun, header.velocity_kms}) {
    if (!std::isfinite(unit) || unit < 0)
      throw usage_error("{} is no unit; give one above 0, or 0 if it is unknown", unit);
  }
  OwnArrays arrays{.period = vector_of(header.period),
                   .box_center = vector_of(header.box_center),
                   .time = header.time,
                   .units = {.length_kpc = header.length_kpc,
                             .mass_msun = header.mass_msun,
                             .velocity_kms = header.velocity_kms,
                             .source = "the caller"}};
  for (const ParticleArrays& some : particles) {
    OwnSet& set = arrays.sets.emplace_back(OwnSet{family_named(some.family), some.count});
    for (const ArrayView& column : some.columns) {
      set.columns.push_back({column.name, values_of(column), {.fixed_unit = column.unit}, fetch_of(column)});
    }
  }
  return arrays;
}

}  // namespace hubble
