#include "io/units.hpp"

#include <cmath>

#include "io/constants.hpp"
#include "io/readable_units.hpp"
#include "support/gadget_units.hpp"
#include "support/support.hpp"

namespace hubble {
namespace {

using doctest::Approx;

using test::gadget;

TEST_CASE("values convert with their powers of a and h") {
  const auto factor = [](const Dimension& d, UnitSystem system) { return conversion(gadget, d, system).factor; };
  CHECK(factor(dimensions::density, UnitSystem::physical) == Approx(1e10 * 0.49 * 64));
  CHECK(factor(dimensions::density, UnitSystem::comoving) == Approx(1e10 * 0.49));
  CHECK(factor(dimensions::velocity, UnitSystem::comoving) == Approx(0.5));
  CHECK(factor(dimensions::potential, UnitSystem::physical) == Approx(4));
  CHECK(factor(dimensions::time, UnitSystem::physical) == Approx(0.977792 / 0.7));
  CHECK(test::contains(test::error_of([] { conversion({}, dimensions::mass, UnitSystem::physical); }), "--mass-unit"));
}

TEST_CASE("labels spell the file's units") {
  CHECK(conversion(gadget, dimensions::mass, UnitSystem::file).label == "10¹⁰ M☉/h");
  CHECK(conversion(gadget, dimensions::surface_density, UnitSystem::physical).fits_label == "solMass kpc-2");
  const Units cgs{1 / io::cm_per_kpc, 1 / io::grams_per_msun, 1e-5};
  CHECK(conversion(cgs, dimensions::surface_density, UnitSystem::file).label == "g/cm²");
  CHECK(time_label(cgs, 0.1, UnitSystem::physical) == "t = 0.1 s");
  CHECK(time_label(gadget, 0.25, UnitSystem::file) == "z = 3.00");
}

TEST_CASE("a product has the product's factor, and is unknown if a factor is") {
  const Dimension field{.fixed_unit = "G", .expansion_power = -2, .scale = 3e-6};
  const std::vector all{dimensions::density,
                        dimensions::velocity,
                        dimensions::potential,
                        dimensions::time,
                        dimensions::mass_rate,
                        dimensions::number,
                        field,
                        Dimension{}};
  for (const Dimension& a : all) {
    for (const Dimension& b : all) {
      const double product = physical_factor(gadget, a) * physical_factor(gadget, b);
      CHECK(physical_factor(gadget, a * b * dimensions::velocity) == Approx(0.5 * product).scale(0));
      CHECK((a * b).is_known() == (a.is_known() && b.is_known()));
    }
  }
  const auto weighted = [](const Dimension& weight) {
    return conversion(gadget, dimensions::surface_density * weight, UnitSystem::physical);
  };
  CHECK(weighted(dimensions::number).fits_label == "solMass kpc-2");
  CHECK(weighted(dimensions::mass_rate).fits_label == "solMass2 yr-1 kpc-2");
  CHECK(weighted(dimensions::mass_rate).label == "M☉²/yr/kpc²");
  CHECK(weighted({}).fits_label == "");
  CHECK(weighted({}).label == "M☉/kpc² × unknown unit");
}

TEST_CASE("a data set's own unit is spelled, and FITS names only what is exact") {
  const Dimension rate{.fixed_unit = "solMass yr-1", .scale = 10.22};
  CHECK(conversion(gadget, rate, UnitSystem::file).label == "10.2 M☉/yr");
  CHECK(conversion(gadget, rate, UnitSystem::file).fits_label == "");
  CHECK(conversion(gadget, dimensions::mass_rate, UnitSystem::file).fits_label == "solMass yr-1");
  const Conversion entropy = conversion(gadget, {.fixed_unit = "g(-2/3) cm4 s-2"}, UnitSystem::physical);
  CHECK(entropy.label == "cm⁴/g^(2/3)/s²");
  CHECK(entropy.fits_label == "g(-2/3) cm4 s-2");
  CHECK(conversion(gadget, dimensions::length, UnitSystem::comoving).comoving);
  CHECK(!conversion(gadget, dimensions::length, UnitSystem::physical).comoving);
}

TEST_CASE("a guess is warned of only when a result depends on it") {
  Units guessed = gadget;
  guessed.guesses.push_back({.text = "lengths are a guess", .length = true});
  const test::Messages messages;
  conversion(guessed, dimensions::length, UnitSystem::file);
  conversion(guessed, dimensions::mass, UnitSystem::physical);
  in_file_units(parse_length("5"), guessed, UnitSystem::physical);
  CHECK(messages.text == "");
  in_file_units(parse_length("5kpc"), guessed, UnitSystem::file);
  CHECK(test::contains(messages.text, "lengths are a guess"));
}

TEST_CASE("values read as an astronomer writes them") {
  const Units isolated{1, 1e10, 1}, cgs{1 / io::cm_per_kpc, 1 / io::grams_per_msun, 1e-5};
  const auto text = [](const Units& units, const Dimension& d, double value, double extent = 0) {
    return readable_value(units, d, UnitSystem::file, value, extent);
  };
  CHECK(text(isolated, dimensions::surface_density, 8.082e-5) == "8.08×10⁵ M☉/kpc²");
  CHECK(text(isolated, dimensions::surface_density, 8.082e-5, 0.1) == "0.808 M☉/pc²");
  CHECK(text(isolated, dimensions::time, 0.01) == "9.78 Myr");
  CHECK(text(isolated, {.length = 1, .velocity = -1}, 0.01) == "9.78 Myr");
  CHECK(text(isolated, dimensions::velocity, -220) == "-220 km/s");
  CHECK(text(isolated, dimensions::potential, -4e4) == "-4×10⁴ (km/s)²");
  CHECK(text(isolated, {.length = -3, .mass = 1, .velocity = 2}, 1) == "6.77×10⁻¹² erg/cm³");
  CHECK(text(isolated, {.mass = 1, .time = -1}, 1) == "10.2 M☉/yr");
  CHECK(text(isolated, dimensions::temperature, 1e4) == "10⁴ K");
  CHECK(text(isolated, {.length = -3}, std::pow(io::cm_per_kpc, 3)) == "1 cm⁻³");
  CHECK(text(isolated, {.length = -3}, 5) == "5 kpc⁻³");
  CHECK(text(isolated, {.length = 1, .fixed_unit = "cm-3"}, 1) == "3.09×10²¹ cm⁻²");
  CHECK(text(isolated, {.fixed_unit = "g cm-1 s-3"}, 2) == "2 erg/s/cm³");
  CHECK(text(isolated, {.length = -2, .fixed_unit = "solLum"}, 2) == "2 L☉/kpc²");
  CHECK(text(isolated, {.fixed_unit = "keV"}, 2) == "2 keV");
  CHECK(text(isolated, dimensions::length, 0) == "0 kpc");
  for (const auto& [cm, expected] : {std::pair{0.5, "0.5 cm"},
                                     {7e8, "7×10³ km"},
                                     {1.496e15, "100 au"},
                                     {6.171e17, "0.2 pc"},
                                     {3.0856e24, "1 Mpc"},
                                     {6.171e27, "2 Gpc"}}) {
    CHECK(text(cgs, dimensions::length, cm) == expected);
  }
  CHECK(text(cgs, dimensions::surface_density, 100, 1.5e15) == "100 g/cm²");
  CHECK(text(cgs, dimensions::mass, 1.988e33) == "1 M☉");

  CHECK(text(gadget, dimensions::length, 2e4) == "20 cMpc/h");
  CHECK(text(gadget, dimensions::mass, 100) == "10¹² M☉/h");
  CHECK(text(gadget, dimensions::velocity, 100) == "50 km/s");
  CHECK(text(gadget, dimensions::time, 1) == "1.4 Gyr");
  CHECK(readable_value(gadget, dimensions::length, UnitSystem::physical, 2800) == "1 Mpc");
  CHECK(readable_value(gadget, dimensions::length, UnitSystem::comoving, 2800) == "4 cMpc");
  CHECK(readable_value({}, dimensions::length, UnitSystem::physical, 2) == "2 (the file's units)");
  CHECK(readable_value(gadget, {}, UnitSystem::physical, 2) == "2 (unknown unit)");
  CHECK(readable_suffix(isolated, dimensions::time, UnitSystem::file, 9.2) == " (9 Gyr)");
  CHECK(readable_suffix(isolated, dimensions::length, UnitSystem::file, 9.2) == "");
}

TEST_CASE("typed lengths come into the file's units") {
  const auto length = [](const char* text) { return in_file_units(parse_length(text), gadget, UnitSystem::physical); };
  CHECK(length("5") == 5);
  CHECK(length("10kpc") == Approx(28));
  CHECK(length("2 cMpc/h") == Approx(2000));
  CHECK(test::contains(test::error_of([] { parse_length("3 miles"); }), "3 miles"));
}

TEST_CASE("the age of a flat universe is the analytic one") {
  const Cosmology model{2, 0.3, 0.7};
  for (const double a : {0.01, 0.5, 1.0}) {
    CHECK(model.time_at(a) ==
          Approx(std::asinh(std::sqrt(0.7 / 0.3 * a * a * a)) / (3 * std::sqrt(0.7))).epsilon(1e-8).scale(0));
  }
}

TEST_CASE("radiation and dark energy change the age as their power laws say") {
  // A universe of one fluid has the age 2 / (3 (1 + w) H0) today.
  CHECK(Cosmology{.hubble0 = 2, .omega_radiation = 1}.time_at(1) == Approx(0.25));
  CHECK(Cosmology{.hubble0 = 2, .omega_lambda = 1, .w0 = -1.0 / 3}.time_at(1) == Approx(0.5));
}

}  // namespace
}  // namespace hubble
