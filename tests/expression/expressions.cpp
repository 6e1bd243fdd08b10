#include <cmath>
#include <map>

#include "core/text.hpp"
#include "expression/formula.hpp"
#include "expression/meaning.hpp"
#include "expression/syntax.hpp"
#include "io/named_unit.hpp"
#include "support/gadget_units.hpp"
#include "support/support.hpp"

namespace hubble::expression {
namespace {

auto near(double value) { return doctest::Approx(value).epsilon(1e-9).scale(0); }

using test::gadget;

// One particle of that run.
const std::map<std::string, std::pair<double, Dimension>> stored{{"x", {28, dimensions::length}},  // 10 kpc.
                                                                 {"h", {7, dimensions::length}},
                                                                 {"H", {0.75, dimensions::number}},
                                                                 {"mass", {7, dimensions::mass}},  // 1e11 solar masses.
                                                                 {"vx", {400, dimensions::velocity}},  // 200 km/s.
                                                                 {"potential", {-1e4, dimensions::potential}},
                                                                 {"age", {0.07, dimensions::time}},
                                                                 {"T", {1e4, dimensions::temperature}},
                                                                 {"n", {0.1, {.fixed_unit = "cm-3"}}},
                                                                 {"lost", {NAN, dimensions::number}},
                                                                 {"odd", {3, {}}},
                                                                 {"my", {100, {}}},
                                                                 {"my-col", {5, {}}},
                                                                 {"Fe/H", {-1, {}}},
                                                                 {"amiga.grp", {2, {}}},
                                                                 {"5", {9, {}}}};

Term meaning(std::string_view text, const Units& units = gadget, UnitSystem system = UnitSystem::file) {
  Scope scope{.find =
                  [](const std::string& name) {
                    return stored.contains(name) ? std::optional(term_of_input(name, stored.at(name).second))
                                                 : std::nullopt;
                  },
              .unknown = [](const std::string& name) -> Term { throw usage_error("no quantity '{}'", name); },
              .units = units,
              .system = system};
  for (const auto& [name, unused] : stored) scope.stored_names.push_back(name);
  return meaning_of(text, scope);
}

double value_of(const Term& term) {
  const Program program(term.formula);
  double value = 0;
  program.run(0, {&value, 1}, [&](size_t input, size_t, std::span<double> values) {
    values[0] = stored.at(program.inputs()[input]).first;
  });
  return value;
}

double value_in(std::string_view text, std::string_view unit) {
  const Term term = meaning(text);
  return value_of(term) * conversion(gadget, term.dimension, parse_unit(unit), UnitSystem::physical).factor;
}

TEST_CASE("operators bind as in mathematics") {
  const std::pair<const char*, double> cases[] = {{"1+2*3", 7},
                                                  {"-2^2", -4},
                                                  {"2^3^2", 512},
                                                  {"2**-1", 0.5},
                                                  {"8/2/2", 2},
                                                  {"1-2-3", -4},
                                                  {"1.5D+00", 1.5},
                                                  {" ( .5 + 1. ) * + 2 ", 3},
                                                  {"1<2<3", 1},
                                                  {"1<3<2", 0},
                                                  {"0<1<2<=2<3", 1},
                                                  {"0<1<2<2<3", 0},
                                                  {"1=1", 1},
                                                  {"not 1<2 or 2<3 and 3<4", 1},
                                                  {"NOT (1<2 OR 2<1)", 0},
                                                  {"(1<2)&~(2<1)|(1>2)", 1},
                                                  {"min(3,1,2)+max(1,4)", 5},
                                                  {"if(odd>2, 10, 20)", 10},
                                                  {"log10(T)>=4", 1},
                                                  {"odd^2.5/sqrt(odd)/odd^-1", 27},
                                                  {"ln(exp(odd))", 3},
                                                  {"abs(-odd)", 3},
                                                  {"odd<1.0-100", 0},
                                                  {"odd>1.0-100", 1},
                                                  {"odd>4.0-10", 1},
                                                  {"odd*odd-odd*odd+odd", 3}};
  for (const auto& [text, value] : cases) CHECK_MESSAGE(value_of(meaning(text)) == doctest::Approx(value), text);
}

TEST_CASE("logarithms are the standard library's, and exact at powers of ten") {
  std::vector<double> numbers{0, -0.0, -1, INFINITY, -INFINITY, NAN, 5e-324, 1.7e308};
  for (int power = -300; power <= 300; ++power) {
    const double round = *parse_number(fmt::format("1e{}", power));
    numbers.insert(numbers.end(), {round, round * (1 + 1e-9), round * (5.5 + 4 * std::sin(power))});
  }
  const auto results_of = [&](Operation operation) {
    std::vector<double> results(numbers.size());
    Program(formula_of(operation, {formula_of_input("x")}))
        .run(0, results, [&](size_t, size_t first, std::span<double> values) {
          std::copy_n(&numbers[first], values.size(), values.begin());
        });
    return results;
  };
  const auto is_close = [](double found, double exact) {
    return std::isfinite(exact) ? std::abs(found - exact) <= 0x1p-50 * std::abs(exact)
                                : found == exact || (std::isnan(found) && std::isnan(exact));
  };
  const std::vector<double> natural = results_of(Operation::ln), common = results_of(Operation::log10);
  for (size_t i = 0; i < numbers.size(); ++i) {
    CHECK_MESSAGE(is_close(natural[i], std::log(numbers[i])), numbers[i]);
    CHECK_MESSAGE(is_close(common[i], std::log10(numbers[i])), numbers[i]);
  }
  for (int power = -300; power <= 300; ++power) CHECK(common[8 + 3 * (power + 300)] == power);
}

TEST_CASE("the longest stored name wins") {
  const std::pair<const char*, double> cases[] = {
      {"my-col", 5}, {"MY-COL*2", 10}, {"my-odd", 97}, {"fe/h", -1}, {"{Fe/H}/odd*3", -1}, {"amiga.grp==2", 1},
      {"H", 0.75},   {"h", 7},         {"t", 1e4},     {"5", 9},     {"odd+5", 8}};
  for (const auto& [text, value] : cases) CHECK_MESSAGE(value_of(meaning(text)) == value, text);
}

TEST_CASE("what has no value meets no condition, nor its opposite") {
  for (const char* text : {"lost<1", "lost!=1", "not lost<1", "lost<1 and odd>0", "if(lost<1,1,2)", "max(lost,1)"})
    CHECK_MESSAGE(std::isnan(value_of(meaning(text))), text);
  CHECK(value_of(meaning("lost<1 or odd>0")) == 1);
  CHECK(value_of(meaning("not (lost<1 and odd<0)")) == 1);
}

TEST_CASE("units come out of the algebra, with their a and h") {
  CHECK(value_in("x+5kpc", "kpc") == near(15));
  CHECK(value_in("x+7ckpc/h", "kpc") == near(12.5));
  CHECK(value_in("x+28", "kpc") == near(20));
  CHECK(value_in("x/2kpc", "") == near(5));
  CHECK(value_in("10kpc/h", "kpc") == near(10 / 0.7));
  CHECK(value_in("10kpc /h", "") == near(4));
  CHECK(value_in("sqrt(G*mass/x)", "km/s") == near(std::sqrt(4.30091727e-6 * 1e10)));
  CHECK(value_in("vx^2/2+potential", "(km/s)^2") == near(2e4 - 4e4));
  CHECK(value_in("x+vx*age", "kpc") == near(10 + 200 * 0.1));
  CHECK(value_in("k_B*T", "eV") == near(0.86173332621));
  CHECK(value_in("n*m_p*x", "g/cm^2") == near(0.1 * 1.67262192595e-24 * 3.0856775814913673e22));
  CHECK(value_in("mass/100Myr", "Msun/yr") == near(1e3));
  CHECK(value_of(meaning("sqrt(G*mass/x)")) == near(2 * std::sqrt(4.30091727e-6 * 1e10)));  // In the unit of vx.
  CHECK(value_of(meaning("x/40kpc", gadget, UnitSystem::comoving)) == near(1));
  CHECK(value_of(meaning("n/1cm^-3", gadget, UnitSystem::comoving)) == near(0.1));
  CHECK(conversion(gadget, meaning("n*x").dimension, UnitSystem::file).fits_label == "cm-2");
  CHECK(conversion(gadget, meaning("n^2*sqrt(T)").dimension, UnitSystem::physical).fits_label == "cm-6 K(1/2)");
}

TEST_CASE("a quantity of unknown dimension is in the file's units") {
  CHECK(value_of(meaning("odd+10kpc")) == near(31));
  CHECK(value_of(meaning("odd/10kpc")) == near(3.0 / 28));
  CHECK(meaning("odd+mass").dimension == dimensions::mass);
  CHECK(!meaning("odd*mass").dimension.is_known());
  CHECK(!meaning("odd/my").dimension.is_known());
  CHECK(value_of(meaning("odd*mass>20")) == 1);
}

TEST_CASE("a unit that is typed beside a quantity of unknown dimension is not converted again") {
  for (const char* text : {"odd/1uG", "odd^2/k_B", "odd/sqrt(mass)/1km/s"})
    CHECK(meaning(text).dimension == Dimension{});
  CHECK(value_of(meaning("odd*mass/1Msun")) == near(3e11));
  CHECK(value_of(meaning("odd*n/1m^-3")) == near(3e5));
  CHECK(value_of(meaning("0.29cm^-3<odd*n<0.31cm^-3")) == 1);
  CHECK(value_in("odd*n+1/x^3", "cm^-3") == near(0.3));
  CHECK(meaning("odd*mass/m_p").dimension == meaning("odd*(mass/m_p)").dimension);
}

TEST_CASE("a file without units allows what needs none") {
  CHECK(value_of(meaning("x+vx*age", {})) == near(56));
  CHECK(value_of(meaning("k_B*T<1eV", {})) == 1);
  for (const char* text : {"x<1kpc", "G*mass/x"})
    CHECK(test::contains(test::error_of([&] { meaning(text, {}); }), "units are unknown"));
}

TEST_CASE("ranges of single quantities are clauses of their own") {
  const Term cut = meaning("1e3<T<=1e5 and x<5kpc and (odd<1 or odd>2)");
  REQUIRE(cut.clauses.size() == 4);
  CHECK((cut.clauses[0].name == "T" && cut.clauses[0].limit.comparison == Operation::greater));
  CHECK((cut.clauses[1].limit.value == 1e5 && cut.clauses[1].limit.digits == "1e5"));
  CHECK((cut.clauses[2].name == "x" && cut.clauses[2].limit.value == near(14)));
  CHECK((cut.clauses[3].name.empty() && value_of(cut.clauses[3]) == 1));
}

TEST_CASE("a mistake gets its place and a hint") {
  const std::pair<std::string, const char*> cases[] = {
      {"x+mass", "at character 2 of 'x+mass': cannot add a length and a mass"},
      {"x*2<5", "as in 5kpc"},
      {"x<5Myr", "cannot compare a length and a time"},
      {"x+", "at the end of"},
      {"(x", "expected ')'"},
      {"{x", "expected '}'"},
      {"x<10 kpc", "with no space"},
      {"2x", "put * before it"},
      {"x<10kpcs", "did you mean 'kpc'"},
      {"n>1cm3", "with ^"},
      {"1keV cm^2", "with * or /"},
      {"sqr(x)", "did you mean 'sqrt'"},
      {"log(T)", "log10 or ln"},
      {"if(x<1,2)", "takes 3 arguments"},
      {"exp(T)", "/1K"},
      {"log10(n*T)", "/1K/cm^3"},
      {"x^odd", "varying power"},
      {"2^x", "an exponent"},
      {"x and odd", "needs a condition"},
      {"é+y", "at character 1"},
      {"{é}*1e999", "at character 5"},
      {"1/0", "no number"},
      {"m_p^9", "no number"},
      {"x^1e9", "too large"},
      {"wrap(x,1)", "no function"},
      {std::string(200, '('), "nests more than 100"},
      {std::string(2001, '1'), "2000 characters"}};
  for (const auto& one : cases) {
    const std::string error = test::error_of([&] { meaning(one.first); });
    CHECK_MESSAGE(test::contains(error, one.second), error);
  }
  std::string chain = "x";
  for (int i = 0; i < 40; ++i) chain.insert(0, "0<(").append(")<1");
  CHECK(test::contains(test::error_of([&] { meaning(chain); }), "steps"));
  CHECK(value_of(meaning("x*2>0")) == 1);
}

TEST_CASE("a program gives every index its own result, at any length") {
  const Program program(meaning("if(odd>7, odd^2*my, sqrt(odd)-odd^2)").formula);
  for (const size_t count : {0, 1, 7, 8, 9, 255, 256, 257, 1000}) {
    std::vector<double> results(count);
    program.run(3, results, [](size_t input, size_t first, std::span<double> values) {
      for (size_t i = 0; i < values.size(); ++i) values[i] = input == 0 ? static_cast<double>(first + i) : 2;
    });
    size_t wrong = 0;
    for (size_t i = 0; i < count; ++i) {
      const auto x = static_cast<double>(i + 3);
      wrong += results[i] == (x > 7 ? x * x * 2 : std::sqrt(x) - x * x) ? 0 : 1;
    }
    CHECK(wrong == 0);
  }
}

}  // namespace
}  // namespace hubble::expression
