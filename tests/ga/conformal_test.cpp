#include "examples.hpp"
#include "ga/conformal/expression.hpp"
#include "support/support.hpp"

namespace hubble::ga::conformal {
namespace {

struct Image {
  Vec3 center;
  double w;
};

Image image_of(const Multivector& versor, Vec3 center, double radius) {
  const Vector image = coordinates(sandwich(versor, sphere(center, radius)));
  return {Vec3{image[0], image[1], image[2]} / image[3], image[3]};
}

void check_image(const Image& found, Vec3 center, double w) {
  CHECK(glm::length(found.center - center) < 1e-9);
  CHECK(found.w == doctest::Approx(w).epsilon(1e-12));
}

TEST_CASE("the null basis has the products worked by hand") {
  const Multivector origin = element(1, e0), far = element(1, einf), plane = element(1, e0 | einf);
  CHECK(difference(origin * far, plane - element(1)) == 0);
  CHECK(difference(far * origin, element(-1) - plane) == 0);
  CHECK(difference(plane * plane, element(1)) == 0);
  CHECK(difference(sphere({1, 0, 0}, 0) * sphere({0, 2, 0}, 0),
                   evaluate("-2.5 + 2*e1^e2 + e1^e0 + 2*e1^einf - 2*e2^e0 - e2^einf + 1.5*e0^einf")) == 0);
}

TEST_CASE("versors move spheres as worked by hand") {
  check_image(image_of(ball_lens({0.5, 0, 0}), {0.6, 0.2, 0}, 0.1), {0.110552764, 0.301507538, 0}, 199. / 300);
  check_image(image_of(sphere({1, 0, 0}, 2), {3, 1, 2}, 1), {2, 0.5, 1}, 2);
  check_image(image_of(special_conformal({0.25, 0, 0}), {1, 2, 0}, 1), {8. / 7, 8. / 7, 0}, 1.75);

  const Matrix thrice = {{{5, 0, 0, -2, -4}, {0, 3, 0, 0, 0}, {0, 0, 3, 0, 0}, {-4, 0, 0, 4, 2}, {-2, 0, 0, 0.5, 4}}};
  const Matrix matrix = matrix_of(ball_lens({0.5, 0, 0}));
  for (size_t i = 0; i < 25; ++i) CHECK(std::abs(3 * matrix[i / 5][i % 5] - thrice[i / 5][i % 5]) < 1e-14);
}

TEST_CASE("the generated sandwiches agree with the definition") {
  Random random(2);
  Multivector versor = element(1);
  for (int factors = 1; factors <= 5; ++factors) {
    versor = versor * random_multivector(algebra(), random).part(1);
    CHECK(why_no_versor(versor) == nullptr);
    const Matrix matrix = matrix_of(versor);
    for (size_t column = 0; column < 5; ++column) {
      const Multivector expected = sandwich(versor, element(1, 1U << column));
      for (size_t row = 0; row < 5; ++row)
        CHECK(std::abs(matrix[row][column] - expected[1U << row]) < 1e-11 * expected.largest());
    }
  }
}

TEST_CASE("expressions mean what they say") {
  const auto moved = [](const char* text) { return image_of(evaluate(text), {1, 2, 3}, 0); };
  check_image(moved("translate(1, -1, 0.5)"), {2, 1, 3.5}, 1);
  check_image(moved("rotate(z, 90)"), {-2, 1, 3}, 1);
  check_image(moved("exp(-pi/4 * e12)"), {-2, 1, 3}, 1);
  check_image(moved("rotate(0,0,2, 180, 1,0,0)"), {1, -2, 3}, 1);
  check_image(moved("screw(z, 90, 0.5)"), {-2, 1, 3.5}, 1);
  check_image(moved("translate(x) * dilate(2)"), {3, 4, 6}, 0.5);
  check_image(moved("dilate(2) * translate(x)"), {4, 4, 6}, 0.5);
  check_image(moved("mirror(y, 0,1,0)"), {1, 0, 3}, 1);
  check_image(moved("invert(2, 1,2,2)"), {1, 2, 6}, 0.25);
  check_image(moved("~translate(x) / translate(y)"), {0, 1, 3}, 1);
}

TEST_CASE("wrong expressions say what is wrong") {
  const std::pair<std::string, const char*> cases[] = {{"", "expected a number"},
                                                       {"rotate(z, 90", "expected ',' or ')'"},
                                                       {"rotat(z, 90)", "did you mean rotate"},
                                                       {"rotate(z)", "too few"},
                                                       {"dilate(0)", "above 0"},
                                                       {"rotate(0,0,0, 9)", "not 0"},
                                                       {"e1 e2", "expected an operator"},
                                                       {"e4", "unknown"},
                                                       {"1/e0", "null"},
                                                       {std::string(9999, '('), "nests"}};
  for (const auto& one : cases)
    CHECK_MESSAGE(test::contains(test::error_of([&] { evaluate(one.first); }), one.second), one.second);
  for (const char* text : {"0", "1 + e1", "e0", "point(1,2,3)", "1 + e12^e0^einf", "exp(1e9 * e0^einf)"}) {
    CHECK_MESSAGE(why_no_versor(evaluate(text)) != nullptr, std::string(text));
  }
}

}  // namespace
}  // namespace hubble::ga::conformal
