// The conformal model of space: spheres and planes are vectors, and every map that keeps angles is a versor.
#pragma once

#include <array>

#include "core/geometry.hpp"
#include "ga/multivector.hpp"

namespace hubble::ga::conformal {

inline constexpr Blade e0 = 1U << 3, einf = 1U << 4, e123 = 7;

const Algebra& algebra();
Multivector element(double weight, Blade blade = 0);
Multivector direction(Vec3 v);

// As versors, these two are the inversion and the mirror.
Multivector sphere(Vec3 center, double radius);   // x + e0 + (x^2 - r^2) einf / 2; a point has radius 0.
Multivector plane(Vec3 normal, double distance);  // The normal has length 1.

Multivector translation(Vec3 offset);
Multivector rotation(Vec3 axis, double radians);  // Right-handed. The axis has length 1.
Multivector dilation(double factor);
Multivector special_conformal(Vec3 b);
// Maps the unit ball onto itself, takes `focus` to its centre and magnifies there by 1 / (1 - focus^2).
Multivector ball_lens(Vec3 focus);
Multivector about(Vec3 point, const Multivector& versor);  // The same map, with its origin at the point.

// The same element, with lengths measured in `unit`.
Multivector in_units_of(double unit, Multivector a);

// Null if `a` is a versor, else the reason. The lengths in it should be of order 1.
const char* why_no_versor(const Multivector& a);
inline constexpr char null_reason[] = "it is null, and has no inverse";

// Coordinates e1, e2, e3, e0, einf.
using Vector = std::array<double, 5>;
Vector coordinates(const Multivector& vector);

// A versor's sandwich is linear on vectors: it takes a sphere to w times another, whose radius is r / |w|.
using Matrix = std::array<Vector, 5>;  // Rows.
Matrix matrix_of(const Multivector& versor);

}  // namespace hubble::ga::conformal
