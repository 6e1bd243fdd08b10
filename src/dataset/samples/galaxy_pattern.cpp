#include "dataset/samples/galaxy_pattern.hpp"

#include <glm/ext/vector_double2.hpp>
#include <numeric>

#include "core/threads.hpp"
#include "dataset/samples/galaxy_orbits.hpp"

namespace hubble::galaxy {
namespace {

using Vec2 = glm::dvec2;

constexpr double extent = 23;  // The table's half side, in kpc.

double square(double x) { return x * x; }

// A fixed random point of the unit square for each point of the integer lattice.
Vec2 lattice_point(Vec2 corner, uint32_t seed) {
  uint32_t bits = static_cast<uint32_t>(static_cast<int>(corner.x)) * 0x9e3779b1U +
                  static_cast<uint32_t>(static_cast<int>(corner.y)) * 0x85ebca77U + seed * 0xc2b2ae3dU;
  bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
  bits = (bits ^ (bits >> 12)) * 0x297a2d39U;
  bits ^= bits >> 15;
  return Vec2(bits & 0xffffU, bits >> 16) / 65536.0;
}

// Two smooth random fields in [-1, 1], with features one unit across.
Vec2 noise(Vec2 point, uint32_t seed) {
  const Vec2 corner = glm::floor(point), inside = point - corner, ease = inside * inside * (3.0 - 2.0 * inside);
  const auto row = [&](double y) {
    return glm::mix(lattice_point(corner + Vec2{0, y}, seed), lattice_point(corner + Vec2{1, y}, seed), ease.x);
  };
  return 2.0 * glm::mix(row(0), row(1), ease.y) - 1.0;
}

// Each octave is turned, so that the lattice does not show.
Vec2 fractal(Vec2 point, int octaves, double decay, uint32_t seed) {
  Vec2 sum{0};
  double amplitude = 1;
  for (int octave = 0; octave < octaves; ++octave) {
    sum += amplitude * noise(point, seed + octave);
    point = {1.6 * point.x - 1.2 * point.y, 1.2 * point.x + 1.6 * point.y};
    amplitude *= decay;
  }
  return sum;
}

// Bubbles about one unit across that have swept their gas into thin walls: near 0 inside, 1 on a wall.
double foam(Vec2 point, uint32_t seed) {
  const Vec2 cell = glm::floor(point);
  double nearest = infinity, second = infinity;
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) {
      const Vec2 corner = cell + Vec2(x, y), offset = corner + lattice_point(corner, seed) - point;
      const double distance = glm::dot(offset, offset);
      second = std::min(second, std::max(nearest, distance));
      nearest = std::min(nearest, distance);
    }
  }
  return square(nearest / second);
}

// 1 on a crest, where the phase is an odd multiple of pi.
double crest(double phase, double sharpness) { return std::exp(-sharpness * (1 + std::cos(phase))); }

double fade_out(double radius, double from) { return 1 - glm::smoothstep(from, extent - 0.5, radius); }

// Every second bit of a Morton code.
uint32_t even_bits(uint32_t code) {
  code &= 0x55555555U;
  code = (code | code >> 1) & 0x33333333U;
  code = (code | code >> 2) & 0x0f0f0f0fU;
  code = (code | code >> 4) & 0x00ff00ffU;
  return (code | code >> 8) & 0xffffU;
}

Vec2 middle_of(uint32_t cell, int side) {
  return (Vec2(even_bits(cell), even_bits(cell >> 1)) + 0.5) * (2 * extent / side) - extent;
}

// The ragged arms at a point, and the random fields that make them so.
struct Arms {
  Vec2 broad, fine;
  Vec2 stirred;  // The point, in the frame in which clouds are laid out.
  double main = 0, branches = 0;
};

// The frame is finer towards the centre and twisted, so that clouds trail as shear leaves them. A lower `sharpness`
// than 1 widens the arms.
Arms arms_at(double radius, double azimuth, double sharpness) {
  const double twist = azimuth + 0.7 * std::log(radius + 0.6);
  const Vec2 sheared = 9 * std::log(1 + radius / 6) * Vec2{std::cos(twist), std::sin(twist)};
  const Vec2 broad = fractal(0.33 * sheared, 3, 0.5, 10), fine = fractal(1.5 * sheared, 4, 0.62, 20);
  const double phase = spiral_phase(radius, azimuth) + 0.5 * broad.x + 0.22 * fine.x;
  const double branch_phase = 1.5 * phase + azimuth * 2 - 2.4 * std::log(radius + 0.6) + broad.y;
  return {broad, fine, sheared + 0.35 * broad + 0.11 * fine, crest(phase, 5 * sharpness) * (1 + 0.45 * broad.y),
          crest(branch_phase, 4 * sharpness) * glm::smoothstep(3.0, 9.0, radius)};
}

}  // namespace

double gas_pattern(double x, double y) {
  const double radius = std::sqrt(x * x + y * y), azimuth = std::atan2(y, x);
  if (radius > extent) return 0;

  const auto [broad, fine, stirred, main_arms, branches] = arms_at(radius, azimuth, 1);
  const double arms = 0.17 + 1.25 * main_arms + 0.65 * branches;
  const double web = (0.1 + foam(0.75 * stirred, 30)) * (0.22 + foam(2.1 * stirred, 31));
  const double filled = glm::mix(web, 0.12 + 0.6 * web, std::min(main_arms, 1.0));
  const double clouds = std::exp(0.75 * fine.y + 0.6 * noise(9.0 * stirred, 40).x);
  return std::exp(-radius / gas_scale) * arms * filled * clouds * fade_out(radius + 4 + 2 * broad.x, 13) *
         fade_out(radius, 19);
}

double old_star_pattern(double x, double y) {
  const double radius = std::sqrt(x * x + y * y);
  const double arms = crest(spiral_phase(radius, std::atan2(y, x)) - 0.3, 1.5) * glm::smoothstep(0.5, 3.0, radius);
  return std::exp(-radius / old_star_scale) * (1 + 0.6 * arms) * fade_out(radius, 15);
}

double arm_star_pattern(double x, double y) {
  const double radius = std::sqrt(x * x + y * y);
  if (radius > extent) return 0;
  const Arms arms = arms_at(radius, std::atan2(y, x) - 0.3, 0.55);
  return std::exp(-radius / gas_scale + 0.3 * arms.fine.y) * (0.24 + 1.2 * arms.main + 0.7 * arms.branches) *
         glm::smoothstep(0.5, 4.5, radius) * fade_out(radius + 4 + 2 * arms.broad.x, 13) * fade_out(radius, 19);
}

std::pair<double, double> ripples_at(double x, double y) {
  const Vec2 ripples = fractal(1.1 * Vec2{x, y}, 3, 0.8, 50);
  return {ripples.x, ripples.y};
}

Pattern::Pattern(const std::function<double(double, double)>& surface_density, int side)
    : side_(side), cumulative_(static_cast<size_t>(side) * side + 1), guide_(cumulative_.size() - 1) {
  parallel_ranges(guide_.size(), 4096, [&](size_t begin, size_t end, int /*thread*/) {
    for (size_t cell = begin; cell < end; ++cell) {
      const Vec2 middle = middle_of(cell, side);
      cumulative_[cell + 1] = surface_density(middle.x, middle.y);
    }
  });
  std::partial_sum(cumulative_.begin(), cumulative_.end(), cumulative_.begin());
  const double total = cumulative_.back();
  for (double& share : cumulative_) share /= total;

  uint32_t cell = 0;
  for (size_t step = 0; step < guide_.size(); ++step) {
    while (cumulative_[cell + 1] <= static_cast<double>(step) / guide_.size()) ++cell;
    guide_[step] = cell;
  }
}

Pattern::Point Pattern::draw(uint64_t index, Random& random) const {
  constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;  // Its multiples, modulo 2^64, are the most even sequence.
  const double share = static_cast<double>((index + 1) * golden_ratio >> 11) * 0x1p-53;
  uint32_t cell = guide_[static_cast<size_t>(share * guide_.size())];
  while (cumulative_[cell + 1] <= share) ++cell;

  // The sum of two deviates spreads a cell as a tent, which hides the table's squares.
  const double width = 2 * extent / side_;
  Vec2 point = middle_of(cell, side_) - width;
  for (int deviate = 0; deviate < 2; ++deviate) point += width * Vec2{random.uniform(), random.uniform()};
  return {glm::length(point), std::atan2(point.y, point.x),
          (cumulative_[cell + 1] - cumulative_[cell]) / square(width)};
}

}  // namespace hubble::galaxy
