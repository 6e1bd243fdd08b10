#include <numbers>
#include <numeric>

#include "examples.hpp"
#include "ga/emit.hpp"
#include "support/support.hpp"

namespace hubble::ga {
namespace {

using Values = std::vector<double>;
using test::contains;
using test::error_of;

// With A = (1, 2...) and B counting on from there.
Values counted_product(const Metric& metric, Product product, bool swapped = false) {
  const Algebra algebra(metric);
  Values numbers(2 * algebra.size());
  std::iota(numbers.begin(), numbers.end(), 1);
  const Multivector a(algebra, std::span(numbers).first(algebra.size())),
      b(algebra, std::span(numbers).last(algebra.size()));
  return multiply(product, swapped ? b : a, swapped ? a : b).in_grade_order();
}

TEST_CASE("products have the values worked by hand") {
  const Metric plane = Metric::signature(2, 0);
  CHECK(counted_product(plane, Product::geometric) == Values{6, 20, 14, 24});
  CHECK(counted_product(plane, Product::geometric, true) == Values{6, 12, 30, 32});
  CHECK(counted_product(plane, Product::outer) == Values{5, 16, 22, 24});
  CHECK(counted_product(plane, Product::inner) == Values{6, -18, 23, 8});
  CHECK(counted_product({2, {2, 0.5, 0.5, -1}}, Product::geometric) == Values{96, 16, 4, 24});
  CHECK(counted_product(Metric::signature(3, 0), Product::geometric) ==
        Values{-272, -172, 246, -200, 218, -100, 190, 192});
  CHECK(counted_product(Metric::signature(1, 1, 1), Product::geometric) == Values{61, 12, 14, 232, 50, 204, 190, 192});
}

TEST_CASE("blades go by grade, then lexicographically") {
  CHECK(grade_order(4) == std::vector<Blade>{0, 1, 2, 4, 8, 3, 5, 9, 6, 10, 12, 7, 11, 13, 14, 15});
  CHECK(blade_name(0b101, 3) == "e13");
  CHECK(blade_name(1 | 1 << 11, 12) == "e1_12");
}

TEST_CASE("the laws of the algebra hold on random metrics") {
  for (int seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const int n = 1 + seed % 5 + (seed >= 38 ? 2 : 0);
    const Algebra algebra(random_metric(n, random, seed % 2 == 0 ? 0.1 : 0.6));
    const Multivector a = random_multivector(algebra, random), b = random_multivector(algebra, random),
                      c = random_multivector(algebra, random), v = c.part(1);
    double square = 0;
    for (int i = 0; i < n * n; ++i) square += v[1U << i / n] * algebra.metric()(i / n, i % n) * v[1U << i % n];
    CHECK(difference(v * v, Multivector(algebra, square)) < 1e-14);
    CHECK(difference((a * b) * c, a * (b * c)) < 1e-13);
    CHECK(difference(reverse(a * b), reverse(b) * reverse(a)) < 1e-13);
    CHECK(difference(inner(v, a) + outer(v, a), v * a) < 1e-14);
    CHECK(difference(inner(outer(a, b), c), inner(a, inner(b, c))) < 1e-13);
  }
}

TEST_CASE("the exponential of a bivector turns, boosts or shears") {
  const Algebra algebra(Metric::signature(4, 1, 1));
  const auto blade = [&](double weight, Blade mask) { return Multivector(algebra, weight, mask); };
  const auto turn = [&](double angle, Blade plane) {
    return blade(std::cos(angle), 0) + blade(std::sin(angle), plane);
  };
  CHECK(difference(exp(blade(40, 3)), turn(40, 3)) < 1e-13);
  CHECK(difference(exp(blade(2, 17)), blade(std::cosh(2), 0) + blade(std::sinh(2), 17)) < 1e-14);
  CHECK(difference(exp(blade(7, 33)), blade(1, 0) + blade(7, 33)) < 1e-15);
  CHECK(difference(exp(blade(0.7, 3) + blade(1.9, 12)), turn(0.7, 3) * turn(1.9, 12)) < 1e-14);  // Not simple.
  CHECK(difference(sandwich(exp(blade(-std::numbers::pi / 4, 3)), blade(1, 1)), blade(1, 2)) < 1e-15);
  CHECK(difference(sandwich(blade(3, 1), blade(1, 1) + blade(1, 2)), blade(-1, 1) + blade(1, 2)) < 1e-15);  // A mirror.
}

TEST_CASE("the table packs one sum for each coefficient") {
  const Table table = make_table(Metric::signature(2, 0), Product::geometric);
  CHECK(table.offsets == std::vector<uint32_t>{0, 4, 8, 12, 16});
  const uint32_t words[] = {0x0, 0x8001, 0x10002, 0x80018003};
  for (size_t t = 0; t < 4; ++t) CHECK(table.summands[t].word == words[t]);
  CHECK(sum_text(table, 1) == "a[0]*b[1] + a[1]*b[0] - a[2]*b[3] + a[3]*b[2]");

  const Table conformal = make_table(Metric::conformal(), Product::geometric);
  CHECK(conformal.summands.size() == 1024);
  CHECK(conformal.weights.empty());
}

TEST_CASE("the table leaves out what the grades make zero") {
  const auto count = [](Shape shape) {
    return make_table(Metric::signature(4, 1), Product::geometric, shape).summands.size();
  };
  CHECK(count({}) == 1024);
  CHECK(count({even_grades, even_grades}) == 256);
  CHECK(count({4, 4}) == 100);
  CHECK(count({even_grades, 2}) == 80);
  CHECK(count({2, 2}) == 25);
  CHECK(count({2, 2, 1}) == 5);
  CHECK(make_table(Metric::signature(20, 0), Product::outer, {2, 2}).c.size() == 190);
}

TEST_CASE("wrong metrics and hopeless sizes are refused") {
  CHECK(contains(error_of([] { Metric(2, {1, 2, 3, 4}); }), "not symmetric"));
  CHECK(contains(error_of([] { Metric(1, {NAN}); }), "NaN"));
  CHECK(contains(error_of([] { Metric::signature(40, 0); }), "would need 4.4 TB"));
  CHECK(contains(error_of([] { make_table(Metric::signature(20, 0), Product::geometric); }), "would need 4.4 TB"));
}

}  // namespace
}  // namespace hubble::ga
