#include "render/absorption/placing.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/radix_sort.hpp"
#include "core/threads.hpp"
#include "render/absorption/tilt.hpp"
#include "render/camera/in_doubles.hpp"
#include "render/kernels/depths-inl.hpp"

namespace hubble {
namespace {

// A coarse grid over the light, on which the samples tell what hides what.
class Columns {
 public:
  static constexpr int side = 12, count = side * side;

  Columns(std::span<const Speck> specks, const KernelCamera& camera)
      : across_(specks, &Speck::x, camera.width), along_(specks, &Speck::y, camera.height) {}

  uint8_t of(const Speck& speck) const { return along_.cell_of(speck.y) * side + across_.cell_of(speck.x); }
  double area_under(const Speck& speck) const { return (across_.step + 2 * speck.h) * (along_.step + 2 * speck.h); }

 private:
  struct Axis {
    Axis(std::span<const Speck> specks, float Speck::* place, int pixels) {
      double total = 0, sum = 0, squares = 0;
      for (const Speck& speck : specks) {
        const double at = std::clamp<double>(speck.*place, 0, pixels);
        total += speck.amount;
        sum += speck.amount * at;
        squares += speck.amount * at * at;
      }
      const double mean = sum / total, reach = 2.5 * std::sqrt(std::max(squares / total - mean * mean, 1.0));
      low = std::max(mean - reach, 0.0);
      step = (std::min<double>(mean + reach, pixels) - low) / side;
    }
    int cell_of(double at) const { return static_cast<int>(std::clamp((at - low) / step, 0.0, side - 1.0)); }

    double low, step;
  };

  Axis across_, along_;
};

// A particle on the way from the front to the back.
struct Stop {
  float height = 0;
  uint8_t column = 0;
  bool is_dust = false;
  double amount = 0;  // Of dust, it is the optical depth of its column.
  double effect = 0;  // On a clear ray: the light's amount, or the share that the dust stops.
};

using Stops = std::vector<Stop>;

// Each stop's *need* is its share of the planes. Those of the light add up to 1.
//
// Light needs planes as far as it gets out. Dust needs them as far as light from behind it does, and also where a ray
// first meets it, or else it would share a plane with the light in front.
std::vector<double> needs_of(const Stops& stops) {
  std::array<double, Columns::count> clear, seen{};
  clear.fill(1);
  std::vector<double> shown(stops.size()), seen_before(stops.size());  // For dust, the share of a ray that it stops.
  for (size_t i = 0; i < stops.size(); ++i) {
    const Stop& stop = stops[i];
    const double of_dust = static_cast<double>(stop.is_dust);  // A branch on it would be mispredicted half of the time.
    shown[i] = clear[stop.column] * stop.effect;
    seen_before[i] = seen[stop.column];
    clear[stop.column] -= of_dust * shown[i];
    seen[stop.column] += (1 - of_dust) * shown[i];
  }
  // Pictures are stretched, so a faint column counts for more than its light.
  std::array<double, Columns::count> boost;
  std::ranges::transform(seen, boost.begin(), [](double light) { return light > 0 ? std::pow(light, -0.2) : 0; });

  // Each reason for planes has a share of them, which the stops divide by their weights for it.
  using Reasons = std::array<double, 5>;
  constexpr Reasons shares{0.98, 0.02, 0.6, 0.12, 0.03};
  const auto weights_of = [&](size_t i) -> Reasons {
    const auto [height, column, is_dust, amount, effect] = stops[i];
    const double of_dust = static_cast<double>(is_dust), of_light = 1 - of_dust;
    return {of_light * boost[column] * shown[i], of_light * amount,
            of_dust * boost[column] * std::min(amount, 1.0) * (seen[column] - seen_before[i]),
            of_dust * boost[column] * shown[i] * seen[column], of_dust * amount};
  };
  Reasons totals{}, factors;
  for (size_t i = 0; i < stops.size(); ++i) std::ranges::transform(totals, weights_of(i), totals.begin(), std::plus());
  std::ranges::transform(shares, totals, factors.begin(),
                         [](double share, double total) { return std::isnormal(total) ? share / total : 0; });
  std::vector<double> needs(stops.size());
  for (size_t i = 0; i < stops.size(); ++i)
    needs[i] = std::inner_product(factors.begin(), factors.end(), weights_of(i).begin(), 0.0);
  return needs;
}

// The way from the front to the back, in steps of equal need.
struct Way {
  static constexpr int steps = 512;

  explicit Way(const Stops& stops) {
    const std::vector<double> needs = needs_of(stops);
    const double total = std::reduce(needs.begin(), needs.end());
    // Each stop lies in the middle of its need, and the way runs straight from one to the next.
    size_t next = 0;
    double passed = 0, light_passed = 0;
    for (int step = 0; step <= steps; ++step) {
      const double goal = total * step / steps;
      for (; next + 1 < stops.size() && passed + needs[next] < goal; ++next) {
        passed += needs[next];
        light_passed += static_cast<double>(!stops[next].is_dust) * needs[next];
      }
      const Stop& stop = stops[next];
      light[step] = (light_passed + (stop.is_dust ? 0 : goal - passed)) / total;
      const double beyond = goal - passed - needs[next] / 2;
      const size_t other = beyond < 0 ? std::max<size_t>(next, 1) - 1 : std::min(next + 1, stops.size() - 1);
      const double apart = (needs[next] + needs[other]) / 2;
      height[step] = std::lerp(double{stop.height}, double{stops[other].height},
                               apart > 0 ? std::min(std::abs(beyond) / apart, 1.0) : 0);
    }
  }

  std::array<double, steps + 1> height, light;  // The second is the share of all need that the light in front has.
};

// How many planes each step of the way deserves, up to a factor. Where the mix of light and dust changes, as at a
// screen, one plane of both would do the most harm.
std::array<double, Way::steps> densities_along(const Way& way, int planes) {
  constexpr double for_a_screen = 0.15;  // Beside 1 for the rest of the way.
  const int window = std::max(Way::steps / (2 * planes), 1);
  std::array<double, Way::steps> densities;
  for (int step = 0; step < Way::steps; ++step) {
    const bool is_inside = step >= window && step + window <= Way::steps;
    const double bend = is_inside ? way.light[step + window] - 2 * way.light[step] + way.light[step - window] : 0;
    densities[step] = 1 + for_a_screen * std::abs(bend) * std::pow(1.0 * Way::steps / window, 2);
  }
  return densities;
}

std::vector<double> edges_along(const Way& way, int planes) {
  const std::array<double, Way::steps> densities = densities_along(way, planes);
  const double total = std::accumulate(densities.begin(), densities.end(), 0.0);
  std::vector<double> edges;
  double passed = 0;
  for (int edge = 0, step = 0; edge <= planes; ++edge) {
    const double goal = total * edge / planes;
    for (; step + 1 < Way::steps && passed + densities[step] < goal; ++step) passed += densities[step];
    edges.push_back(std::lerp(way.height[step], way.height[step + 1], (goal - passed) / densities[step]));
  }
  return edges;
}

}  // namespace

DepthPlanes place_planes(std::span<const Speck> light, std::span<const Speck> dust, const KernelCamera& camera,
                         int count) {
  const int stretches = std::min(count, DepthPlanes::most_stretches);
  DepthPlanes planes{.count = count, .stretches = stretches};
  std::ranges::copy(tilt_for(dust, count), planes.tilt);

  const Columns columns(light.empty() ? dust : light, camera);
  Stops stops(light.size() + dust.size());
  parallel_ranges(stops.size(), 2048, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i) {
      const bool is_dust = i >= light.size();
      const Speck& speck = is_dust ? dust[i - light.size()] : light[i];
      const double amount = is_dust ? speck.amount / columns.area_under(speck) : speck.amount;
      stops[i] = {scalar::height_of(scalar::OneLane<float>(), planes, camera, {speck.x, speck.y, speck.z}),
                  columns.of(speck), is_dust, amount, is_dust ? -std::expm1(-amount) : amount};
    }
  });
  radix_sort(stops, [](const Stop& stop) { return -stop.height; });  // At one height, the light stays in front.
  const std::vector<double> edges = edges_along(Way(stops), stretches);

  // Particles that lie in one plane but for rounding must not be told apart.
  const double rounding = 0x1p-17 * (std::abs(edges[stretches / 2]) + camera.width + camera.height);
  const auto edge = [&](int number) { return edges[number] + rounding * (0.5 * stretches - number); };
  for (int number = 0; number < stretches; ++number) {
    planes.front[number] = static_cast<float>(edge(number));
    planes.per_thickness[number] = static_cast<float>(1 / std::max(edge(number) - edge(number + 1), rounding));
  }
  return planes;
}

}  // namespace hubble
