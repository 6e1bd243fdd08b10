#include "series/unit_changes.hpp"

#include <cmath>

#include "core/error.hpp"

namespace hubble::series {
namespace {

// Codes round their constants differently. A unit of 0 is unknown.
bool differ(double a, double b) { return a > 0 && b > 0 && std::abs(a / b - 1) > 1e-3; }

std::string stored_differently(const SnapshotInfo& first, const SnapshotInfo& second, std::string_view what) {
  return fmt::format("{} and {} store {} in different units", first.path, second.path, what);
}

bool has_other_unit(const SnapshotInfo& first, const SnapshotInfo& second, const std::string& name) {
  for (const Part& part : first.parts) {
    for (const Part& twin : second.parts) {
      const Quantity *a = part.find(name), *b = twin.find(name);
      if (twin.type != part.type || twin.family != part.family || a == nullptr || b == nullptr) continue;
      if (!a->dimension.is_known() || !b->dimension.is_known()) continue;
      if (differ(a->dimension.scale, b->dimension.scale) || a->dimension.fixed_unit != b->dimension.fixed_unit)
        return true;
    }
  }
  return false;
}

}  // namespace

std::string unit_change(const SnapshotInfo& first, const SnapshotInfo& second) {
  const Units &a = first.units, &b = second.units;
  if (a.cosmological != b.cosmological) {
    return fmt::format("{} is cosmological and {} is not", (a.cosmological ? first : second).path,
                       (a.cosmological ? second : first).path);
  }
  const auto changes = [&](double Units::* unit) { return differ(a.*unit / a.h_divisor(), b.*unit / b.h_divisor()); };
  if (changes(&Units::length_kpc)) return stored_differently(first, second, "lengths");
  if (changes(&Units::mass_msun)) return stored_differently(first, second, "masses");
  return differ(a.velocity_kms, b.velocity_kms) ? stored_differently(first, second, "velocities") : "";
}

void require_same_units(const SnapshotInfo& first, const SnapshotInfo& second,
                        std::span<const std::string> quantities) {
  std::string change = unit_change(first, second);
  for (const std::string& name : quantities) {
    if (change.empty() && has_other_unit(first, second, name)) change = stored_differently(first, second, name);
  }
  if (change.empty()) return;
  throw usage_error("{}, so nothing can be shown between them; choose whole outputs, or correct the units with --param",
                    change);
}

}  // namespace hubble::series
