#include "ga/conformal/versors.hpp"

#include <cmath>

#include "generated/conformal_kernels.hpp"

namespace hubble::ga::conformal {
namespace {

constexpr double tolerance = 1e-9;  // Of the largest coefficient: far above rounding, and below what a picture shows.

// The sum of the sizes of the terms in the scalar a reverse(a), which pair each blade with its e0 and einf swapped.
double norm_without_signs(const Multivector& a) {
  double sum = 0;
  for (Blade blade = 0; blade < a.size(); ++blade) {
    const Blade partner = is_odd(blade & (e0 | einf)) ? blade ^ (e0 | einf) : blade;
    sum += std::abs(a[blade] * a[partner]);
  }
  return sum;
}

}  // namespace

const Algebra& algebra() {
  static const Algebra instance(Metric::conformal());
  return instance;
}

Multivector element(double weight, Blade blade) { return Multivector(algebra(), weight, blade); }

Multivector direction(Vec3 v) { return element(v.x, 1) + element(v.y, 2) + element(v.z, 4); }

Multivector sphere(Vec3 center, double radius) {
  return direction(center) + element(1, e0) + element(0.5 * (glm::dot(center, center) - radius * radius), einf);
}

Multivector plane(Vec3 normal, double distance) { return direction(normal) + element(distance, einf); }

Multivector translation(Vec3 offset) { return element(1) - direction(offset) * element(0.5, einf); }

Multivector rotation(Vec3 axis, double radians) {
  return element(std::cos(radians / 2)) - direction(axis) * element(std::sin(radians / 2), e123);
}

Multivector dilation(double factor) {
  const double half = 0.5 * std::log(factor);
  return element(std::cosh(half)) + element(std::sinh(half), e0 | einf);
}

Multivector special_conformal(Vec3 b) { return element(1) + element(1, e0) * direction(b); }

Multivector ball_lens(Vec3 focus) {
  const Multivector minus = element(1, e0) + element(0.5, einf);
  return 1 / std::sqrt(1 - glm::dot(focus, focus)) * (element(1) + direction(focus) * minus);
}

Multivector about(Vec3 point, const Multivector& versor) { return translation(point) * versor * translation(-point); }

Multivector in_units_of(double unit, Multivector a) {
  for (Blade blade = 0; blade < a.size(); ++blade) {
    if ((blade & (e0 | einf)) == e0) a[blade] *= unit;
    if ((blade & (e0 | einf)) == einf) a[blade] /= unit;
  }
  return a;
}

const char* why_no_versor(const Multivector& given) {
  const double size = given.largest();
  if (!std::isfinite(size)) return "it is not finite";
  if (size == 0) return "it is zero";
  const Multivector a = 1 / size * given, reversed = reverse(a), flipped = involute(a);
  if (std::min((a + flipped).largest(), (a - flipped).largest()) > tolerance) return "it mixes even and odd grades";
  const Multivector norm = a * reversed;
  if ((norm - norm.part(0)).largest() > tolerance) return "its product with its reverse is no scalar";
  if (std::abs(norm[0]) <= 1e-13 * norm_without_signs(a)) return null_reason;
  for (Blade vector = 1; vector <= einf; vector *= 2) {
    const Multivector image = a * element(1, vector) * reversed;
    if ((image - image.part(1)).largest() > tolerance) return "it does not map spheres to spheres";
  }
  return nullptr;
}

Vector coordinates(const Multivector& vector) { return {vector[1], vector[2], vector[4], vector[e0], vector[einf]}; }

Matrix matrix_of(const Multivector& versor) {
  const bool odd = is_odd(versor);
  std::vector<double> packed;
  for (const Blade blade : grade_order(5)) {
    if (ga::is_odd(blade) == odd) packed.push_back(versor[blade]);
  }
  const double norm = (versor * reverse(versor))[0];
  Matrix matrix{};
  for (size_t column = 0; column < 5; ++column) {
    Vector basis{}, image{};
    basis[column] = 1 / norm;
    (odd ? generated::odd_sandwich<double> : generated::even_sandwich<double>)(packed.data(), basis.data(),
                                                                               image.data());
    for (size_t row = 0; row < 5; ++row) matrix[row][column] = image[row];
  }
  return matrix;
}

}  // namespace hubble::ga::conformal
