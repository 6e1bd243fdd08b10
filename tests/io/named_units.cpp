#include <cmath>

#include "io/named_unit.hpp"
#include "support/gadget_units.hpp"
#include "support/support.hpp"

namespace hubble {
namespace {

auto near(double value) { return doctest::Approx(value).epsilon(1e-6).scale(0); }
double ratio(const char* from, const char* to) { return unit_ratio(parse_unit(from), parse_unit(to)); }

using test::gadget;

TEST_CASE("units are parsed in each program's spelling") {
  for (const char* text : {"Msun/pc^3", "solMass / pc3", "Msun pc**-3", "M_sun*pc^{-3}", "1e9 Msun/kpc³",
                           "10^9 solMass.kpc-3", "Msun / (pc2 pc)", "1e+09 solMass kpc-3", "10**9 Msol kpc**(-3)",
                           "10⁹ M☉ kpc⁻³", "(Msun^2/pc^6)^0.5", "solMass pc(-3/2) pc(-3/2)", "msun/PC^3"}) {
    CAPTURE(text);
    CHECK(ratio(text, "Msun/kpc^3") == near(1e9));
  }
  CHECK(parse_unit("Mpccm/h").comoving == 1);
  CHECK(parse_unit("Msun/ckpc^2").comoving == -2);
  for (const char* text : {"H", "dex", "kpc)", "(kpc", "kpc/", "kpc^", "kpc^(1/0)", "0 kpc", "meV", "kpc^99999"})
    CHECK_MESSAGE(!find_unit(text), text);
  CHECK(test::contains(test::error_of([] { parse_unit("Msum/yr"); }), "did you mean 'Msun'"));
}

TEST_CASE("units convert as astropy's do") {
  CHECK(ratio("Msun/pc^2", "g/cm^2") == near(2.0883574e-04));
  CHECK(ratio("km/s", "kpc/Gyr") == near(1.0227122));
  CHECK(ratio("Lsun", "erg/s") == near(3.828e33));
  CHECK(ratio("keV cm^2", "J m2") == near(1.602176634e-20));
  CHECK(ratio("uG^2", "erg/cm^3") == near(1e-12));
  CHECK(ratio("cm^-16", "m^-16") == near(1e32));
  CHECK(ratio("", "m/km") == near(1e3));
  CHECK(test::contains(test::error_of([] { ratio("Msun/pc^2", "cm^-2"); }), "a surface density cannot be given in"));
  CHECK(test::contains(test::error_of([] { ratio("Mpc/h", "kpc"); }), "a or h"));
}

TEST_CASE("a number's suffix ends where the unit does") {
  for (const auto& [text, unit] : {std::pair{"km/s*mass", "km/s"},
                                   {"cm^-3 and", "cm^-3"},
                                   {"kpc/h<r", "kpc/h"},
                                   {"kpc/height", "kpc"},
                                   {"kpc-2", "kpc"},
                                   {"Msun/(yr*kpc^2))", "Msun/(yr*kpc^2)"},
                                   {"kpc/(h)", "kpc"},
                                   {"Msun*G/r", "Msun"},
                                   {"kpc^x", "kpc"},
                                   {"kpc /h", "kpc"},
                                   {"/h", ""},
                                   {"h", ""},
                                   {"kpc/s2", "kpc"},
                                   {"(kpc)", ""}}) {
    CHECK(std::string_view(text).substr(0, unit_suffix_length(text)) == unit);
  }
}

TEST_CASE("stored values convert to a named unit with their a and h") {
  const auto to = [](const char* unit, UnitSystem system) {
    return conversion(gadget, dimensions::surface_density, parse_unit(unit), system);
  };
  CHECK(to("Msun/pc^2", UnitSystem::file).factor == near(1e4 * 0.7 * 16));
  CHECK(to("Msun/pc^2", UnitSystem::comoving).factor == near(1e4 * 0.7));
  CHECK(to("Msun/pc^2", UnitSystem::comoving).label == "M☉/cpc²");
  CHECK(to("g/cm^2", UnitSystem::comoving).factor == near(1e4 * 0.7 * 16 * 2.0883574e-04));
  CHECK(to("1e10 h Msun/ckpc^2", UnitSystem::physical).factor == near(1));
  CHECK(to("1e10 h Msun/ckpc^2", UnitSystem::physical).fits_label == "7000000000 solMass kpc-2");
  CHECK(to("1e10 Msun/kpc^2", UnitSystem::physical).fits_label == "10**10 solMass kpc-2");
  CHECK(test::contains(test::error_of([] { conversion(gadget, {}, parse_unit("K"), UnitSystem::file); }), "unknown"));
}

TEST_CASE("a power of a dimension has that power of its factor") {
  const Dimension field{.fixed_unit = "G", .expansion_power = -2, .scale = 3e-6};
  for (const Dimension& d : {dimensions::density, dimensions::potential * dimensions::velocity, field}) {
    for (const double exponent : {0.5, -2.0 / 3, 3.0}) {
      CHECK(physical_factor(gadget, pow(d, exponent)) == near(std::pow(physical_factor(gadget, d), exponent)));
      CHECK((pow(pow(d, exponent), 1 / exponent) / d).is_number);
    }
  }
  CHECK(!(Dimension{} / Dimension{}).is_known());
  CHECK(!(Dimension{.fixed_unit = "cgs"} / Dimension{.fixed_unit = "cgs"}).is_known());
  const Dimension emission = pow(dimensions::density, 2) * pow(dimensions::temperature, 0.5);
  CHECK(conversion(gadget, emission, UnitSystem::physical).fits_label == "K(1/2) solMass2 kpc-6");
}

}  // namespace
}  // namespace hubble
