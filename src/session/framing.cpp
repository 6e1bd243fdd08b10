#include "session/framing.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/center.hpp"
#include "session/resolve.hpp"
#include "session/shown.hpp"
#include "session/view_samples.hpp"

namespace hubble {
namespace {

constexpr double bulk = 0.8;  // The share of the particles that says where they are.

double quantile(const std::vector<double>& sorted, double fraction) {
  return sorted[static_cast<size_t>(std::lround(fraction * static_cast<double>(sorted.size() - 1)))];
}

// Where the bulk of the points lie along one axis.
struct Spread {
  double middle = 0;
  double length = 0;
  double median = 0;
  bool fills_period = false;
};

Spread spread_along(const std::vector<Vec3>& points, int axis, double period, double box_middle) {
  std::vector<double> values;
  values.reserve(points.size());
  for (const Vec3& point : points) {
    values.push_back(period > 0 ? box_middle + wrap(Vec3{point[axis] - box_middle}, Vec3{period}).x : point[axis]);
  }
  std::ranges::sort(values);
  const size_t count = values.size(), span = static_cast<size_t>(std::ceil(bulk * static_cast<double>(count - 1)));
  const auto at = [&](size_t i) { return i < count ? values[i] : values[i - count] + period; };
  // An open axis loses a tenth from each end. A periodic one has no ends, so it takes its shortest arc.
  size_t first = (count - 1 - span) / 2;
  for (size_t i = 0; period > 0 && i < count; ++i) {
    if (at(i + span) - at(i) < at(first + span) - at(first)) first = i;
  }
  const double length = at(first + span) - at(first);
  // What is spread evenly up to two edges has its middle between them, however its clumps lie.
  const double low = quantile(values, 0.001), high = quantile(values, 0.999);
  if (period <= 0 && high - low < 1.45 * length) return {(low + high) / 2, length, (low + high) / 2};
  return {at(first) + length / 2, length, at(first + span / 2), period > 0 && length > 0.45 * period};
}

// What the sample says of the shown particles.
struct Survey {
  std::vector<Vec3> points;
  Vec3 period{0};
  Vec3 box_middle{0};
};

Survey survey(const Settings& settings, Source& source) {
  const Facts facts = source.facts_of_sample(settings);
  return {points_to_frame(settings, facts, source), facts.period,
          middle_of_box(facts.info(), facts.period, facts.bounds)};
}

struct Bulk {
  std::array<Spread, 3> axes;
  double length = 0;  // The longest.
  bool fills_box = false;
};

Bulk extent_of(const std::vector<Vec3>& points, Vec3 period, Vec3 box_middle) {
  Bulk extent;
  int filled = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const Spread& spread = extent.axes.at(axis) = spread_along(points, axis, period[axis], box_middle[axis]);
    extent.length = std::max(extent.length, spread.length);
    filled += spread.fills_period ? 1 : 0;
  }
  extent.fills_box = filled >= 2;  // A run in two dimensions fills two.
  return extent;
}

// Rounds to a decimal place below `precision`, so that the view reads well and can be typed again.
double rounded(double value, double precision) {
  const double scale = std::pow(10.0, -std::floor(std::log10(precision)));
  if (!std::isnormal(scale)) return value;
  return scale >= 1 ? std::round(value * scale) / scale : std::round(value * scale) * std::round(1 / scale);
}

Vec3 default_center(const Settings& settings, Source& source) {
  if (settings.region) return settings.region->center;
  const auto [points, period, box_middle] = survey(settings, source);
  if (points.empty()) return box_middle;
  const Bulk extent = extent_of(points, period, box_middle);
  Vec3 center;
  for (int axis = 0; axis < 3; ++axis) {
    const Spread& spread = extent.axes.at(axis);
    // The median marks a single object well; between two objects it falls on the edge of either.
    const bool single = std::abs(spread.median - spread.middle) < 0.15 * spread.length;
    center[axis] = rounded(single ? spread.median : spread.middle, 1e-3 * extent.length);
    if (period[axis] > 0 && center[axis] >= box_middle[axis] + period[axis] / 2) center[axis] -= period[axis];
    if (extent.fills_box && spread.fills_period) center[axis] = box_middle[axis];
  }
  return center;
}

// A run in two dimensions that the default rotation would show edge-on is turned to face the viewer, with z up.
void face_flat_run(Settings& settings, const Survey& found) {
  constexpr size_t fewest_points = 16;
  constexpr double flat = 0.02;  // Its thickness over its height.
  Quat& rotation = settings.camera.rotation;
  if (settings.has_chosen_rotation || rotation != Viewpoint{}.rotation || found.points.size() < fewest_points) return;
  const auto [x, y, z] = extent_of(found.points, found.period, found.box_middle).axes;
  if (std::min(x.length, y.length) >= flat * z.length) return;
  rotation = looking_along(std::ranges::find(axis_names, x.length <= y.length ? "x" : "-y") - axis_names.begin());
}

// It may also turn the view, since that decides what has to fit.
double default_width(Settings& settings, Source& source) {
  // A grid is as high as it is wide, whatever the picture's shape.
  const double aspect = settings.grid.cells > 0 ? 1 : static_cast<double>(settings.size.width) / settings.size.height;
  if (settings.region) return 2 * settings.region->radius * std::max(1.0, aspect);
  const Viewpoint& camera = settings.camera;
  if (const double radius = camera.r200.value_or(camera.halo ? camera.halo->radius : 0); radius > 0)
    return 4 * radius * std::max(1.0, aspect);
  const Survey found = survey(settings, source);
  face_flat_run(settings, found);
  const auto& [points, period, box_middle] = found;
  const View view{.center = *settings.camera.center, .rotation = settings.camera.rotation, .period = period};
  Vec3 outline{0};  // Of the periodic box, on the screen.
  for (const Vec3 axis : {screen_right, screen_up, screen_out})
    outline += glm::abs(view.rotation * (axis * view.period));
  if (settings.tile) outline = view.period;
  const double whole_box = std::max(outline.x, outline.y * aspect);
  if (points.empty()) return whole_box > 0 ? whole_box : 1;
  if (whole_box > 0 && extent_of(points, view.period, box_middle).fills_box) return whole_box;

  std::vector<double> widths;  // That would just hold each point.
  for (const Vec3& point : points) {
    const Vec3 screen = view.to_screen(point);
    widths.push_back(2 * std::max(std::abs(screen.x), std::abs(screen.y) * aspect));
  }
  std::ranges::sort(widths);
  double width = 1.25 * std::min(quantile(widths, 0.9), 6 * quantile(widths, 0.5));
  // What has an edge is shown whole.
  if (width == 0 || quantile(widths, 0.995) < 1.3 * width) width = 1.1 * quantile(widths, width == 0 ? 1 : 0.995);
  if (quantile(widths, 0.9) > 0.92 * quantile(widths, 0.995)) width = quantile(widths, 0.999);  // A box fills it.
  if (whole_box > 0) width = std::min(width, whole_box);
  return width > 0 ? rounded(width, 0.01 * width) : 1;
}

}  // namespace

Vec3 choose_center(Settings& settings, Source& source) {
  if (!settings.camera.center) settings.camera.center = settings.default_center = default_center(settings, source);
  return *settings.camera.center;
}

Selection selection_of(const Settings& settings, Source& source) {
  const Facts facts = source.facts(settings);
  Selection selection = selection_of(settings, facts);
  if (settings.camera.center || selection == selection_of(settings, facts, Cuts::without_the_view)) return selection;
  Settings centred = settings;
  choose_center(centred, source);
  return selection_of(centred, source.facts(centred));
}

View choose_view(Settings& settings, Source& source) {
  choose_center(settings, source);
  if (!settings.camera.width) settings.camera.width = default_width(settings, source);
  return view_of(settings, source.facts(settings));
}

View choose_drawable_view(Settings& settings, Source& source) {
  check_drawable(settings, source.facts(settings));
  return choose_view(settings, source);
}

}  // namespace hubble
