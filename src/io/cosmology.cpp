#include "io/cosmology.hpp"

#include <cmath>

namespace hubble {

double Cosmology::hubble_at(double expansion) const {
  const double curvature = 1 - omega_matter - omega_lambda;
  return hubble0 * std::sqrt((omega_matter / expansion + curvature) / (expansion * expansion) + omega_lambda);
}

// With a = s^2 the integrand of dt = da / (a H) is smooth at 0, and Simpson's rule gives about ten digits.
double Cosmology::time_at(double expansion) const {
  constexpr int intervals = 256;
  if (expansion <= 0) return 0;
  const double step = std::sqrt(expansion) / intervals;
  double sum = 0;
  for (int i = 1; i <= intervals; ++i) {
    const double s = i * step;
    const int weight = i == intervals ? 1 : 2 + 2 * (i % 2);
    sum += weight * 2 / (s * hubble_at(s * s));
  }
  return sum * step / 3;
}

}  // namespace hubble
