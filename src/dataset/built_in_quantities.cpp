#include "dataset/built_in_quantities.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "core/error.hpp"
#include "dataset/quantities.hpp"
#include "dataset/starlight.hpp"
#include "expression/meaning.hpp"

namespace hubble {
namespace {

using expression::Term;

enum class Needs { positions, velocities, gas, heat, temperature };

struct BuiltIn {
  std::string_view name;
  std::string_view text;
  std::string_view spoken;  // It is empty for a mere part of the others, which users cannot name.
  Needs needs = Needs::positions;
  std::string_view fixed_unit;  // For one that is always physical.
  bool is_signed = false;
};

// The offset from the centre is (dx, dy, dz), and the axis (ax, ay, az). X is the hydrogen's share of the mass, x_e the
// electrons for each hydrogen atom, and w the pressure over the density.
constexpr std::array<BuiltIn, 14> table{{
    {"r", "sqrt(dx^2 + dy^2 + dz^2)", "radius"},
    {"v_r", "if(r == 0, 0, (dx*vx + dy*vy + dz*vz) / r)", "radial velocity", Needs::velocities, "", true},
    {"R", "sqrt(cx^2 + cy^2 + cz^2)", "cylindrical radius"},
    {"height", "dx*ax + dy*ay + dz*az", "height", Needs::positions, "", true},
    {"v_R", "if(R == 0, 0, ((dx - height*ax)*vx + (dy - height*ay)*vy + (dz - height*az)*vz) / R)",
     "cylindrical radial velocity", Needs::velocities, "", true},
    {"v_phi", "if(R == 0, 0, j_z / R)", "azimuthal velocity", Needs::velocities},
    {"j_z", "cx*vx + cy*vy + cz*vz", "specific angular momentum", Needs::velocities},
    {"sound_speed", "sqrt(gamma * w)", "sound speed", Needs::heat},
    {"n_H", "X * density / m_p", "hydrogen number density", Needs::gas, "cm-3"},
    {"pressure", "density * w / k_B", "pressure/k", Needs::heat, "K cm-3"},
    {"entropy", "k_B * temperature / (x_e * n_H)^(2/3)", "entropy", Needs::temperature, "keV cm2"},
    {"cx", "ay*dz - az*dy"},
    {"cy", "az*dx - ax*dz"},
    {"cz", "ax*dy - ay*dx"},
}};

class Builder {
 public:
  Builder(const SnapshotInfo& info, const Units& units, const Bearings& bearings)
      : info_(info),
        bearings_(bearings),
        scope_{.find = [this](const std::string& name) { return find(name); },
               .unknown = [this](const std::string& name) { return source(name); },
               .units = units} {}
  Builder(const Builder&) = delete;

  Term build(const BuiltIn& entry) const {
    Term term = meaning_of(entry.text, scope_);
    const std::optional<Dimension> unit = unit_of_built_in(std::string(entry.name));
    // The dimension is unknown where the file lacks a source, which is told later.
    if (unit && term.dimension.is_known()) term = converted(term, *unit, scope_.units);
    term.form = Term::Form::single;
    term.label = entry.spoken;
    term.is_signed = entry.is_signed;
    term.is_of_gas = entry.needs >= Needs::gas;
    return term;
  }

 private:
  std::optional<Term> find(const std::string& name) const {
    const auto* entry = std::ranges::find(table, name, &BuiltIn::name);
    if (entry != table.end()) return build(*entry);
    for (int axis = 0; axis < 3; ++axis) {
      if (name == std::string("d") + position_names.at(axis)) return offset(axis);
      if (name == std::string("a") + position_names.at(axis))
        return expression::term_of_number(glm::normalize(bearings_.axis)[axis]);
    }
    const Gas& gas = info_.gas;
    if (name == "gamma") return expression::term_of_number(gas.adiabatic_index);
    if (name == "X") return expression::term_of_number(gas.hydrogen_fraction);
    if (name == "u") return term_of_stored(info_, gas.energy);
    if (name == "x_e") {
      return gas.electrons.empty() ? meaning_of("(1 + X) / (2*X)", scope_)
                                   : expression::term_of_input(gas.electrons, dimensions::number);
    }
    if (name != "w") return std::nullopt;
    return meaning_of(gas.energy.empty() ? "k_B * temperature * (1 + 3*X + 4*X*x_e) / (4*m_p)" : "(gamma - 1) * u",
                      scope_);
  }

  Term source(const std::string& name) const {
    Term term = term_of_stored(info_, name);
    term.unknown.clear();  // It has no unit only if it is missing, which is told later.
    return term;
  }

  Term offset(int axis) const {
    const auto with = [&](expression::Operation operation, const Term& term, double length) {
      return combine(operation, {term, expression::term_of_constant(length, dimensions::length)}, scope_.units);
    };
    Term offset = with(expression::Operation::subtract,
                       expression::term_of_input(position_names.at(axis), dimensions::length), bearings_.center[axis]);
    if (bearings_.period[axis] > 0) offset = with(expression::Operation::wrap, offset, bearings_.period[axis]);
    offset.follows_view = true;
    return offset;
  }

  const SnapshotInfo& info_;
  Bearings bearings_;
  expression::Scope scope_;
};

bool meets(const SnapshotInfo& info, const Part& part, const BuiltIn& entry) {
  if (entry.needs == Needs::positions) return true;
  if (entry.needs == Needs::velocities) return part.has("vx") && part.has("vy") && part.has("vz");
  if (part.family != Family::gas) return false;
  const bool has_energy = entry.needs == Needs::heat && part.has(info.gas.energy);
  if (has_energy && entry.fixed_unit.empty()) return true;
  const Dimension& converted = entry.fixed_unit.empty() ? dimensions::velocity : dimensions::density;
  return can_convert(info.units, converted, UnitSystem::physical) &&
         (entry.needs == Needs::gas || has_energy || part.has("temperature"));
}

}  // namespace

std::optional<Term> built_in_quantity(const std::string& name, const SnapshotInfo& info, const Units& units,
                                      const Bearings& bearings) {
  const auto* entry = std::ranges::find(table, name, &BuiltIn::name);
  if (entry == table.end() || entry->spoken.empty()) return std::nullopt;
  const bool is_physical = !entry->fixed_unit.empty();
  if (is_physical || (entry->needs == Needs::heat && info.gas.energy.empty()))  // This fails with the plainest message.
    conversion(units, is_physical ? dimensions::density : dimensions::velocity, UnitSystem::physical);
  return Builder(info, units, bearings).build(*entry);
}

std::optional<Dimension> unit_of_built_in(const std::string& name) {
  const auto* entry = std::ranges::find(table, name, &BuiltIn::name);
  if (entry == table.end() || entry->spoken.empty()) return unit_of_starlight(name);
  if (!entry->fixed_unit.empty()) return Dimension{.fixed_unit = std::string(entry->fixed_unit)};
  if (entry->name == "j_z") return dimensions::length * dimensions::velocity;
  return entry->needs == Needs::positions ? dimensions::length : dimensions::velocity;
}

std::vector<std::string> built_in_names(const SnapshotInfo& info, std::span<const Part* const> parts) {
  std::vector<std::string> names;
  for (const BuiltIn& entry : table) {
    if (!entry.spoken.empty() &&
        std::ranges::any_of(parts, [&](const Part* part) { return meets(info, *part, entry); }))
      names.emplace_back(entry.name);
  }
  std::ranges::move(starlight_names(info, parts), std::back_inserter(names));
  return names;
}

}  // namespace hubble
