#include "io/gadget/run_units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/text.hpp"
#include "io/constants.hpp"
#include "io/gadget/run_epoch.hpp"
#include "io/unit_spelling.hpp"

namespace hubble::io::gadget {
namespace {

// One of the three units that all others are made of.
struct Base {
  std::string_view name;
  std::string_view arrays;  // Those that define it.
  double Units::* unit;
  double CodeUnits::* cgs;
  bool Guess::* flag;
  double cgs_per_unit;
  double usual;  // In Gadget's examples, and so in most runs.
  std::string_view usual_text;
};

constexpr std::array<Base, 3> bases{
    {{"length", "x", &Units::length_kpc, &CodeUnits::length_cm, &Guess::length, cm_per_kpc, 1, "kpc"},
     {"mass", mass_names, &Units::mass_msun, &CodeUnits::mass_grams, &Guess::mass, grams_per_msun, 1e10, "10¹⁰ M☉"},
     {"velocity", "vx", &Units::velocity_kms, &CodeUnits::velocity_cm_per_s, &Guess::velocity, 1e5, 1, "km/s"}}};
constexpr const Base &length = bases[0], &mass = bases[1], &velocity = bases[2];

Stated stated_by(const Run& run, const Base& base) {
  for (const auto& [key, stated] : run.stated) {
    if (std::ranges::count(words(base.arrays), key.second) > 0 && (stated.to_cgs || stated.a_power || stated.h_power))
      return stated;
  }
  return {};
}

// From the mass table and from samples. It is 0 if some type's masses are unknown or damaged.
double estimate_total_mass(const Assembly& assembly, const Run& run) {
  double total = 0;
  for (const SourcedPart& part : assembly.parts) {
    const auto type = static_cast<size_t>(part.about.type);
    const Quantity* masses = part.find_any(mass_names);
    std::vector<double> some{type < run.masses.size() ? run.masses[type] : 0};
    try {
      if (masses != nullptr) some = sample(part.at(masses->name), part.about.count);
    } catch (const Error& error) {
      if (error.fault() != Fault::data) throw;
      return 0;
    }
    total += std::accumulate(some.begin(), some.end(), 0.0) / some.size() * part.about.count;
  }
  return total;
}

// The density of a cosmological box over the one that its matter density implies, which is 1 if the box is whole and
// the units are right. It is 0 where that cannot be told.
double overdensity(const Assembly& assembly, const Run& run, const Units& units) {
  if (!units.cosmological || !(run.omega_matter > 0) || !(run.box.x > 0 && run.box.y > 0 && run.box.z > 0)) return 0;
  const double hubble0 = 0.1 * (units.little_h > 0 ? units.little_h : 1);  // km/s/kpc.
  const double mean = run.omega_matter * 3 * hubble0 * hubble0 / (8 * std::numbers::pi * gravity);
  const double volume = run.box.x * run.box.y * run.box.z * std::pow(units.length_kpc / units.h_divisor(), 3);
  return estimate_total_mass(assembly, run) * physical_factor(units, dimensions::mass) / volume / mean;
}

bool is_whole_box(double overdensity) { return overdensity > 0.75 && overdensity < 1.25; }

// "a, b and c".
std::string listed(std::span<const std::string> items, std::string_view conjunction) {
  if (items.size() == 1) return items[0];
  return fmt::format("{} {} {}", join(items.first(items.size() - 1)), conjunction, items.back());
}

// Works out the three units from what the file says, then checks or replaces those that it had to guess.
class UnitFinder {
 public:
  UnitFinder(Assembly& assembly, const Run& run, const OpenOptions& options)
      : assembly_(assembly), run_(run), options_(options), units_(assembly.info.units) {}

  UnitBasis find() {
    const std::optional<double> h_power = stated_by(run_, length).h_power;
    units_.little_h = run_.little_h > 0 && run_.little_h < 10 ? run_.little_h : 0;
    units_.per_h = units_.little_h > 0 && (h_power ? *h_power != 0 : run_.has_factors_of_h());
    units_.velocity_power = run_.code == Code::swift ? 0 : run_.code == Code::pkdgrav ? 1 : 0.5;
    basis_.header = units_;
    units_.velocity_power = stated_by(run_, velocity).a_power.value_or(units_.velocity_power);
    basis_.file = units_;
    for (const Base& base : bases) take(base);
    if (unknown_.length && !is_given(length)) check_density();
    for (const Base& base : bases) units_.*base.unit = basis_.file.*base.unit;
    units_.source = join(sources_, " and ");

    if (units_.little_h == 0 && run_.has_factors_of_h() && (h_power ? *h_power != 0 : units_.cosmological)) {
      assembly_.guess(
          {.text = "the snapshot's units have factors of h, but it does not give h, which is taken as 1; a file given "
                   "by --param can say HubbleParam",
           .length = true,
           .mass = true,
           .time = true});
    }
    if (units_.cosmological && stated_by(run_, mass).a_power.value_or(0) != 0) {
      assembly_.guess({.text = "the masses say that they scale with the expansion factor, which is applied, although "
                               "some versions of SWIFT wrote that by mistake; check their attributes",
                       .mass = true});
    }
    take_hubble_parameter();
    take_given_units();
    guess_unknown_units();
    return basis_;
  }

 private:
  bool is_in_given_param(const Base& base) const {
    return !options_.param_file.empty() && run_.param_units.*base.cgs > 0;
  }
  bool is_given(const Base& base) const {
    return is_in_given_param(base) || (&base == &length && !options_.length_unit.empty()) ||
           (&base == &mass && !options_.mass_unit.empty());
  }

  // SWIFT takes cgs where it is told nothing, but a cut-out that states some other unit was not made that way.
  bool falls_back_on_cgs() const { return run_.code == Code::swift && stated_by(run_, length).to_cgs.value_or(1) == 1; }

  void add_source(const std::string& source) {
    if (std::ranges::count(sources_, source) == 0) sources_.push_back(source);
  }

  void take(const Base& base) {
    const Stated stated = stated_by(run_, base);
    const double in_header = run_.header_units.*base.cgs;
    double cgs = 0;
    if (in_header > 0 && is_same_unit(stated.to_cgs.value_or(in_header), in_header)) {
      cgs = in_header;
      add_source(run_.header_units.source);
    } else if (stated.to_cgs) {
      cgs = *stated.to_cgs;
      add_source("the data sets' attributes");
    } else if (run_.param_units.*base.cgs > 0) {
      cgs = run_.param_units.*base.cgs;
      add_source(run_.param_units.source);
    } else if (run_.code != Code::pkdgrav) {
      cgs = falls_back_on_cgs() ? 1 : base.usual * base.cgs_per_unit;
      unknown_.*base.flag = true;
      add_source(fmt::format("{}'s defaults, as the file names none", falls_back_on_cgs() ? "SWIFT" : "Gadget"));
    }

    // Units has one convention for a and h, so whatever an array does otherwise becomes part of its unit's size.
    const bool is_velocity = &base == &velocity;
    const double h = units_.little_h > 0 ? units_.little_h : 1,
                 usual_h = run_.has_factors_of_h() && !is_velocity ? -1 : 0;
    const double file_h = units_.per_h && !is_velocity ? -1 : 0;
    const double usual_a = &base == &length ? 1 : 0,
                 extra_a = is_velocity ? 0 : stated.a_power.value_or(usual_a) - usual_a;
    const auto unit = [&](double size, double h_power) {
      return size / base.cgs_per_unit * std::pow(h, h_power - file_h);
    };
    basis_.file.*base.unit = unit(cgs, stated.h_power.value_or(usual_h)) * std::pow(units_.expansion, extra_a);
    if (unknown_.*base.flag && !falls_back_on_cgs() && is_same_unit(basis_.file.*base.unit, base.usual))
      basis_.file.*base.unit = base.usual;  // Without the rounding of the way through cgs.
    basis_.header.*base.unit = in_header > 0 ? unit(in_header, usual_h) : basis_.file.*base.unit;
    basis_.cgs.*base.cgs = in_header > 0 ? in_header : cgs;
  }

  void rescale_guess(const Base& base, double factor) {
    basis_.file.*base.unit *= factor;
    basis_.header.*base.unit *= factor;
    basis_.cgs.*base.cgs *= factor;
  }

  // Lengths are in kpc or in Mpc, and the wrong choice changes the box's density by a factor of 10^9.
  void check_density() {
    if (falls_back_on_cgs() || is_given(mass)) return;
    const double ratio = overdensity(assembly_, run_, basis_.file);
    if (is_whole_box(ratio)) {
      assembly_.note("The usual units give the box the mean density that its Ωm implies");
      unknown_ = {};
    } else if (is_whole_box(ratio / 1e9)) {
      rescale_guess(length, 1e3);
      sources_.insert(sources_.begin(), "the box's mean density");
      assembly_.guess({.text =
                           "the snapshot names no unit of length, and Mpc is assumed, since in kpc the box would be "
                           "10⁹ times too dense; give --param FILE or --length-unit",
                       .length = true});
      unknown_ = {};
    } else if (ratio > 2) {
      objection_ = fmt::format(", although the box is then {} times as dense as its Ωm allows", spell_number(ratio));
      // A subsample or a cut-out makes a box lighter. Any share would fit, so this is no proof, and is only told.
      if (ratio > 1e4 && ratio < 1e9)
        objection_ += fmt::format(" (in Mpc, which is likelier, it holds {:.2g}% of its mass)", ratio / 1e7);
    }
  }

  // Gadget-4 has H0 = Hubble x HubbleParam. A run whose units are free of h sets the second to 1.
  void take_hubble_parameter() {
    if (!units_.cosmological || !run_.has_factors_of_h() || !(run_.hubble > 0) || unknown_.length) return;
    const double kms_per_kpc = run_.hubble * basis_.cgs.velocity_cm_per_s / 1e5 / (basis_.cgs.length_cm / cm_per_kpc);
    if (units_.little_h == 0 || is_same_unit(kms_per_kpc, 0.1)) return;
    units_.length_kpc /= units_.h_divisor();
    units_.mass_msun /= units_.h_divisor();
    units_.per_h = false;
    units_.little_h *= 10 * kms_per_kpc;
  }

  void take_given_units() {
    const Units before = units_;
    for (const Base& base : bases) {
      if (!is_in_given_param(base)) continue;
      const double by_h = &base == &velocity
                              ? 1
                              : units_.h_divisor() / (run_.little_h > 0 && run_.has_factors_of_h() ? run_.little_h : 1);
      units_.*base.unit = run_.param_units.*base.cgs / base.cgs_per_unit * by_h;
      units_.source = run_.param_units.source;
    }
    const bool is_replaced = apply_given_units(units_, options_);
    if (is_replaced && run_.code == Code::pkdgrav) set_velocity_for_unit_gravity(units_);
    // An array that states its own unit must not change with a unit that was only a guess.
    for (const Base& base : bases) {
      if (!(unknown_.*base.flag) || !is_given(base)) continue;
      rescale_guess(base, units_.*base.unit / before.*base.unit);
      unknown_.*base.flag = false;
    }
  }

  void guess_unknown_units() {
    std::vector<std::string> names, assumed;
    for (const Base& base : bases) {
      if (!(unknown_.*base.flag)) continue;
      names.emplace_back(base.name);
      assumed.push_back(fmt::format("{}{}", base.usual_text, units_.per_h && &base != &velocity ? "/h" : ""));
    }
    if (names.empty()) return;
    unknown_.time = !units_.cosmological && (unknown_.length || unknown_.velocity);
    unknown_.temperature = unknown_.velocity;
    unknown_.text = fmt::format(
        "the snapshot names no unit of {}, so Hubble assumes {}{}; give {}", listed(names, "or"),
        falls_back_on_cgs() ? "cgs" : listed(assumed, "and"), objection_,
        unknown_.length || unknown_.mass ? "--param FILE, or --length-unit and --mass-unit" : "--param FILE");
    assembly_.guess(unknown_);
  }

  Assembly& assembly_;
  const Run& run_;
  const OpenOptions& options_;
  Units& units_;
  UnitBasis basis_;
  Guess unknown_;  // The units that nothing states or confirms.
  std::string objection_;
  std::vector<std::string> sources_;
};

// Where the positions have a unit of their own, the header's box may be in either. It is the smaller that holds them.
double box_factor(const Assembly& assembly, const Run& run, const UnitBasis& basis) {
  const double converted = basis.header.length_kpc / basis.file.length_kpc;
  if (!std::isnormal(converted) || is_same_unit(converted, 1) || assembly.parts.empty()) return 1;
  const SourcedPart& part = assembly.parts[0];
  const double farthest = std::ranges::max(sample(part.at("x"), part.about.count));
  return farthest <= 1.01 * run.box.x * std::min(converted, 1.0) ? std::min(converted, 1.0) : std::max(converted, 1.0);
}

}  // namespace

UnitBasis set_units(Assembly& assembly, const Run& run, const OpenOptions& options) {
  const UnitBasis basis = UnitFinder(assembly, run, options).find();
  SnapshotInfo& info = assembly.info;
  const double factor = box_factor(assembly, run, basis);
  for (int axis = 0; axis < 3; ++axis)
    info.period[axis] = std::isfinite(run.box[axis]) ? std::max(0.0, factor * run.box[axis]) : 0;
  info.box_center = run.code == Code::pkdgrav ? Vec3{0} : 0.5 * info.period;
  const double slower = basis.header.time_gyr() / basis.file.time_gyr();
  if (!info.units.cosmological && std::isnormal(slower) && !is_same_unit(slower, 1)) info.time *= slower;
  set_cosmology(assembly, run);
  return basis;
}

bool has_mean_density(Assembly trial, const Run& run, const OpenOptions& options) {
  set_epoch(trial, run);
  set_units(trial, run, options);
  return is_whole_box(overdensity(trial, run, trial.info.units));
}

}  // namespace hubble::io::gadget
