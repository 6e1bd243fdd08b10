#include "reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/error.hpp"

namespace hubble::test {
namespace {

double spline(double q) {
  const double outer = std::max(2 - q, 0.0), inner = std::max(1 - q, 0.0);
  return (outer * outer * outer - 4 * inner * inner * inner) / (4 * std::numbers::pi);
}

// The spline's integral along a line that passes at the squared distance q2.
double column_of_spline(double q2) {
  constexpr int steps = 4000, samples = 200;
  static const std::vector<double> table = [] {
    std::vector<double> columns(steps + 2);
    for (int i = 0; i < steps; ++i) {
      const double miss2 = 4.0 * i / steps, dz = std::sqrt(4 - miss2) / samples;
      for (int k = 0; k < samples; ++k)
        columns[i] += 2 * dz * spline(std::sqrt(miss2 + (k + 0.5) * (k + 0.5) * dz * dz));
    }
    return columns;
  }();
  const double at = std::min(q2, 4.0) * steps / 4;
  const int i = static_cast<int>(at);
  return table[i] + (at - i) * (table[i + 1] - table[i]);
}

// One periodic copy of a body: lengths in pixels, from the picture's lower left corner.
struct Seen {
  double x, y, z, h, mass, value;
  bool absorbs = false;
};

// The periods along the screen's axes where kernels come back through the faces of the box, and else zeros.
Vec3 wrapping_periods(const View& view, Mode mode) {
  if (!info_of(mode).is_smooth || view.tile || (view.perspective > 0 && mode != Mode::slice)) return Vec3{0};
  Vec3 periods{0};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 unit{0};
    unit[axis] = 1;
    const Vec3 turned = glm::abs(view.rotation * unit);
    if (turned.x + turned.y + turned.z > 1 + 1e-9) return Vec3{0};
    periods += glm::round(turned) * view.period[axis];
  }
  return periods;
}

std::vector<Vec3> multiples_of(Vec3 period, double reach) {
  std::array<int, 3> last{};
  for (int axis = 0; axis < 3; ++axis) last[axis] = period[axis] > 0 ? static_cast<int>(reach / period[axis] + 1) : 0;
  std::vector<Vec3> shifts;
  for (int i = -last[0]; i <= last[0]; ++i) {
    for (int j = -last[1]; j <= last[1]; ++j) {
      for (int k = -last[2]; k <= last[2]; ++k) shifts.push_back(Vec3{i, j, k} * period);
    }
  }
  return shifts;
}

// What moves a body to each of its copies, in the screen's axes.
std::vector<Vec3> shifts_of(const Bodies& bodies, const View& view, Mode mode) {
  if (!view.tile) {
    Vec3 periods = wrapping_periods(view, mode);
    if (mode != Mode::slice) periods.z = 0;
    if (periods.z > 0 && std::abs(view.z_shift) > periods.z / 2) return {};
    double support = 0;
    for (const Body& body : bodies) support = std::max(support, 2 * body.h);
    return multiples_of(periods, support);
  }
  const double spread = view.perspective > 0 ? 1 + view.slab() / (2 * view.perspective) : 1;
  const double reach =
      glm::length(Vec3{spread * view.width, spread * view.height(), view.slab() + 2 * std::abs(view.z_shift)}) / 2;
  std::vector<Vec3> shifts = multiples_of(view.period, reach);
  for (Vec3& shift : shifts) shift = view.rotation * shift;
  return shifts;
}

std::vector<Seen> seen_in(const Bodies& bodies, const View& view, Mode mode) {
  std::vector<Seen> seen;
  const std::vector<Vec3> shifts = shifts_of(bodies, view, mode);
  for (const Body& body : bodies) {
    const Vec3 offset = wrap(body.position - view.center, view.period);
    for (const Vec3& shift : shifts) {
      const Vec3 p = view.rotation * offset + shift - Vec3{0, 0, view.z_shift};
      if (mode == Mode::slice ? std::abs(p.z) >= 2 * body.h : p.z < -view.slab() / 2 || p.z >= view.slab() / 2)
        continue;
      const bool in_perspective = view.perspective > 0 && mode != Mode::slice;
      if (in_perspective && p.z >= 0.99 * view.perspective) continue;
      const double s = in_perspective ? view.perspective / (view.perspective - p.z) : 1, pixel = view.pixel();
      seen.push_back({s * p.x / pixel + view.size.width / 2.0, s * p.y / pixel + view.size.height / 2.0, p.z / pixel,
                      s * body.h / pixel, s * s * body.mass, body.value});
    }
  }
  return seen;
}

// Along one axis, the pixels that a kernel reaches, each cut into steps where both the kernel and the box cover it.
struct Sample {
  int pixel;
  double offset, width;
};

void sample_axis(double center, double reach, int pixels, double period, std::vector<Sample>& samples) {
  samples.clear();
  const double margin = period > 0 ? std::max((pixels - period) / 2, 0.0) : 0;
  const double from = std::max(center - reach, margin), to = std::min(center + reach, pixels - margin);
  for (int pixel = static_cast<int>(std::min(from, 1e6)); pixel < to; ++pixel) {
    const double low = std::max<double>(from, pixel), width = std::min<double>(to, pixel + 1) - low;
    const int steps = static_cast<int>(std::ceil(12 * width / reach));
    for (int i = 0; i < steps; ++i) samples.push_back({pixel, low + (i + 0.5) * width / steps - center, width / steps});
  }
}

// Calls add(body, pixel, value) for one body after another.
template <class Add>
void draw_kernels(const std::vector<Seen>& seen, const View& view, Mode mode, Add add) {
  std::vector<Sample> across, along;
  const Vec3 periods = wrapping_periods(view, mode) / view.pixel();
  for (const Seen& body : seen) {
    const double h = std::max(body.h, 1e-6), z = mode == Mode::slice ? body.z : 0, reach = std::sqrt(4 * h * h - z * z);
    sample_axis(body.x, reach, view.size.width, periods.x, across);
    sample_axis(body.y, reach, view.size.height, periods.y, along);
    const double peak = body.mass / std::pow(h * view.pixel(), mode == Mode::slice ? 3 : 2), per_h2 = 1 / (h * h);
    for (const Sample& y : along) {
      for (const Sample& x : across) {
        const double q2 = (x.offset * x.offset + y.offset * y.offset + z * z) * per_h2;
        add(body, y.pixel * view.size.width + x.pixel,
            peak * x.width * y.width * (mode == Mode::slice ? spline(std::sqrt(q2)) : column_of_spline(q2)));
      }
    }
  }
}

}  // namespace

Bodies bodies_of(const Snapshot& snapshot) {
  Bodies bodies;
  for (size_t part = 0; part < snapshot.info().parts.size(); ++part) {
    const size_t count = snapshot.info().parts[part].count;
    Values x(count), y(count), z(count), mass(count), h(count), density(count);
    const std::array<Destination, 6> destinations{{{"x", x.data()},
                                                   {"y", y.data()},
                                                   {"z", z.data()},
                                                   {"mass", mass.data()},
                                                   {"h", h.data()},
                                                   {"density", density.data()}}};
    snapshot.read(part, 0, count, destinations);
    for (size_t i = 0; i < count; ++i) bodies.push_back({{x[i], y[i], z[i]}, mass[i], h[i], density[i]});
  }
  return bodies;
}

Values exact_map(const Bodies& bodies, const View& view, Mode mode) {
  const std::vector<Seen> seen = seen_in(bodies, view, mode);
  Values map(view.size.area()), front(map.size(), -infinity);
  if (mode == Mode::project || mode == Mode::slice) {
    draw_kernels(seen, view, mode, [&](const Seen&, int pixel, double value) { map[pixel] += value; });
    return map;
  }
  HUBBLE_CHECK(mode == Mode::los || mode == Mode::max || mode == Mode::nearest, "{} has no brute force yet",
               info_of(mode).name);
  for (const Seen& body : seen) {
    if (!(body.x >= 0 && body.x < view.size.width && body.y >= 0 && body.y < view.size.height)) continue;
    const size_t pixel = static_cast<size_t>(body.y) * view.size.width + static_cast<size_t>(body.x);
    const double rank = mode == Mode::max ? 0 : body.z;
    if (mode == Mode::los) {
      map[pixel] += body.mass / (view.pixel() * view.pixel());
    } else if (rank > front[pixel] || (rank == front[pixel] && body.value > map[pixel])) {
      front[pixel] = rank;
      map[pixel] = body.value;
    }
  }
  return map;
}

Values exact_dimmed_map(const Bodies& light, const Bodies& dust, const View& view) {
  std::vector<Seen> seen = seen_in(light, view, Mode::project);
  for (const Seen& grain : seen_in(dust, view, Mode::project)) seen.emplace_back(grain).absorbs = true;
  std::ranges::sort(seen, std::greater(), &Seen::z);
  Values map(view.size.area()), depth(map.size()), clear(map.size(), 1);
  draw_kernels(seen, view, Mode::project, [&](const Seen& body, int pixel, double value) {
    if (body.absorbs) {
      depth[pixel] += value;
      clear[pixel] = -1;
    } else {
      if (clear[pixel] < 0) clear[pixel] = std::exp(-depth[pixel]);
      map[pixel] += value * clear[pixel];
    }
  });
  return map;
}

Errors errors_of(const Map& map, const Values& exact) {
  Values lit, dex;
  double sum = 0, size = 0, excess = 0, distance = 0, unequal = 0;
  for (size_t i = 0; i < exact.size(); ++i) {
    const double value = map.empty_is_nan && std::isnan(map.values.at(i)) ? 0 : map.values.at(i),
                 difference = value - exact[i];
    sum += exact[i];
    size += std::abs(exact[i]);
    excess += difference;
    distance += std::abs(difference);
    unequal += std::abs(difference) <= 1e-6 * std::abs(exact[i]) ? 0 : 1;
    if (exact[i] != 0) lit.push_back(std::abs(exact[i]));
  }
  if (lit.empty()) return {infinity, infinity, infinity, infinity};  // A view of nothing tests nothing.
  std::ranges::sort(lit);
  for (size_t i = 0; i < exact.size(); ++i) {
    if (exact[i] <= 0.01 * lit[lit.size() / 2]) continue;
    dex.push_back(map.values[i] > 0 ? std::abs(std::log10(map.values[i] / exact[i])) : infinity);
  }
  std::ranges::sort(dex);
  return {std::abs(excess / sum), distance / size, dex.empty() ? infinity : dex[dex.size() * 99 / 100],
          unequal / static_cast<double>(lit.size())};
}

}  // namespace hubble::test
