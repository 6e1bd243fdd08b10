#include "io/units.hpp"

#include <cmath>

#include "io/constants.hpp"
#include "support/support.hpp"

namespace hubble {
namespace {

using doctest::Approx;

const Units gadget{.length_kpc = 1,
                   .mass_msun = 1e10,
                   .velocity_kms = 1,
                   .cosmological = true,
                   .expansion = 0.25,
                   .little_h = 0.7,
                   .per_h = true,
                   .velocity_power = 0.5};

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

}  // namespace
}  // namespace hubble
