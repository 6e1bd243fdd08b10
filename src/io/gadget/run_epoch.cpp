#include "io/gadget/run_epoch.hpp"

#include <algorithm>
#include <cmath>

namespace hubble::io::gadget {
namespace {

void guess_epoch(Assembly& assembly, const std::string& text) {
  assembly.guess({.text = text + "; a file given by --param can say ComovingIntegrationOn 0 or 1",
                  .length = true,
                  .velocity = true,
                  .time = true});
}

bool has_powers_of_a(const Run& run) {
  return std::ranges::any_of(run.stated, [](const auto& entry) { return entry.second.a_power.value_or(0) != 0; });
}

// The expansion factor of a cosmological run, and nothing for any other.
std::optional<double> expansion_of(Assembly& assembly, const Run& run) {
  if (run.comoving == false) return std::nullopt;
  const std::optional<double> by_redshift = run.redshift > -1.0 ? std::optional(1 / (1 + *run.redshift)) : std::nullopt;
  const auto fits_redshift = [&](double a) { return !by_redshift || std::abs(a / *by_redshift - 1) < 1e-3; };
  const bool is_in_the_past = by_redshift && std::abs(*run.redshift) > 1e-6, has_matter = run.omega_matter > 0;

  if (run.expansion > 0.0 && fits_redshift(*run.expansion)) {
    return run.comoving || has_matter || *run.expansion != 1 ? run.expansion : std::nullopt;
  }
  // The time of SWIFT and pkdgrav3 is always a time.
  const bool may_be_expansion = run.time > 0 && run.code != Code::swift && run.code != Code::pkdgrav;
  if (run.comoving && may_be_expansion && (fits_redshift(run.time) || !is_in_the_past)) return run.time;
  if (run.comoving && by_redshift) return by_redshift;

  if (by_redshift && fits_redshift(run.time)) {
    if (is_in_the_past || (has_matter && run.box.x > 0)) return run.time;
    // An isolated run passes through t = 1 too. Only ages differ between the two readings.
    if (has_matter) {
      assembly.guess({.text = "the snapshot has a time of 1 and a redshift of 0 but no box, so it is taken as not "
                              "cosmological; a file given by --param can say ComovingIntegrationOn 1",
                      .time = true});
    }
    return std::nullopt;
  }
  if (is_in_the_past) {
    if (run.time == 0 && (has_matter || has_powers_of_a(run))) return by_redshift;
    guess_epoch(
        assembly,
        fmt::format("the snapshot's time of {:.7g} does not fit its redshift of {:.7g}; it is taken as {}", run.time,
                    *run.redshift, has_matter ? "cosmological, at that redshift" : "not cosmological"));
    return has_matter ? by_redshift : std::nullopt;
  }
  if (by_redshift) return std::nullopt;

  if (may_be_expansion && run.time < 1.001 && has_matter) {
    guess_epoch(assembly,
                "the snapshot has a matter density but no redshift, so it is taken as cosmological, with its "
                "time as the expansion factor");
    return run.time;
  }
  if (run.comoving || (has_powers_of_a(run) && !(may_be_expansion && run.time >= 1))) {
    guess_epoch(assembly, "the snapshot gives no redshift, so it is taken as not cosmological");
  }
  return std::nullopt;
}

}  // namespace

bool may_be_today_or_isolated(const Run& run) {
  return !run.comoving && !run.expansion && run.redshift == 0.0 && std::abs(run.time - 1) < 1e-3 &&
         run.omega_matter > 0 && run.box.x > 0;
}

void set_epoch(Assembly& assembly, const Run& run) {
  const std::optional<double> expansion = expansion_of(assembly, run);
  assembly.info.units.cosmological = expansion.has_value();
  assembly.info.units.expansion = expansion.value_or(1);
  assembly.info.time = expansion.value_or(run.time);
  if (run.time != 0 && std::abs(assembly.info.time / run.time - 1) > 1e-6)
    assembly.note(fmt::format("The time shown is the expansion factor; the header's Time is {:.7g}", run.time));
}

void set_cosmology(Assembly& assembly, const Run& run) {
  Units& units = assembly.info.units;
  if (!units.cosmological) return;
  // H0 is 0.1 h km/s/kpc. Where Gadget's h is unknown, its units are those of h = 1.
  const double h = units.per_h || (run.has_factors_of_h() && units.little_h == 0) ? 1 : units.little_h;
  const bool is_stated = run.code == Code::pkdgrav && run.hubble > 0;
  const double hubble0 = units.velocity_kms > 0 ? 0.1 * h * units.length_kpc / units.velocity_kms : 0;
  units.cosmology = {is_stated ? run.hubble : hubble0,
                     run.omega_matter,
                     run.omega_lambda.value_or(1 - run.omega_matter - run.omega_radiation),
                     run.omega_radiation,
                     run.w0,
                     run.wa};
  if (run.omega_matter > 0 && !run.omega_lambda) {
    assembly.guess({.text = "the snapshot gives no ΩΛ, so the universe is taken as flat; a file given by --param can "
                            "say OmegaLambda",
                    .time = true});
  }
}

}  // namespace hubble::io::gadget
