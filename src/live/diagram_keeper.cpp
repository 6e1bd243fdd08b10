#include "live/diagram_keeper.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"
#include "dataset/quantities.hpp"
#include "image/raster.hpp"
#include "jobs/draw.hpp"
#include "jobs/phase.hpp"
#include "session/phase_box.hpp"
#include "session/shown.hpp"
#include "session/typed.hpp"

namespace hubble {
namespace {

constexpr int side = 768;  // Pixels. The front ends shrink it, which keeps its text sharp on a dense screen.

// Few particles in fine bins would be faint specks.
Size bins_for(const Settings& settings, const Facts& facts) {
  uint64_t count = 0;
  for (const Part* part : parts_on_show(facts.info(), settings)) count += part->count;
  const int bins = count < 300'000 ? side / 6 : side / 3;
  return {bins, bins};
}

bool follows_sight(Settings& settings, const Facts& facts) {
  std::vector<std::string> served;
  for (const std::string* typed : typed_quantities(settings))
    served.push_back(resolve_quantity(*typed, settings, facts).served);
  return std::ranges::any_of(with_cut_quantities(served, selection_of(settings, facts)), [](const std::string& name) {
    return relative_to(name) == Relative::to_velocity_and_sight;
  });
}

// What has no bearing on the diagram is put back to its default, so that a change to it costs nothing.
Settings for_diagram(Settings settings, const Facts& facts) {
  const Viewpoint& camera = settings.camera;
  settings.camera = {.center = camera.center,
                     .width = 1,
                     .rotation = follows_sight(settings, facts) ? camera.rotation : Viewpoint{}.rotation,
                     .rest_velocity = camera.rest_velocity,
                     .spin_axis = camera.spin_axis};
  settings.style = {
      .colormap = settings.style.colormap, .units = settings.style.units, .background = Background::black};
  settings.size = bins_for(settings, facts);
  settings.mode = Mode::los;
  settings.least_h = 0;
  settings.most_h = infinity;
  settings.plugins.clear();
  settings.line_width.clear();
  settings.channel.reset();
  settings.cube = {};
  if (has_light(settings)) show_families(settings, families_on_show(settings));
  settings.light.bands.clear();
  settings.light.dust = 0;
  settings.absorber = {};
  settings.grid = {};
  settings.panels = {};
  return settings;
}

auto diagram_inputs(const Settings& s) {
  return std::tie(s.phase, s.selection, s.layers, s.cuts, s.mask, s.definitions, s.mark_style, s.style.units);
}

void outline(Painter& painter, const PhaseBox& box, const std::array<Stretch, 2>& axes) {
  const auto x = [&](double value) { return side * axes[0].level(value); };
  const auto y = [&](double value) { return side * (1 - axes[1].level(value)); };
  const double left = x(box[0].low), right = x(box[0].high), top = y(box[1].high), bottom = y(box[1].low);
  const std::array<Point, 5> path{{{left, top}, {right, top}, {right, bottom}, {left, bottom}, {left, top}}};
  painter.stroke(path, 3, {{120, 210, 255}, {0, 0, 0, 160}});
}

// The value at a level, with no more digits than a pointer can tell apart.
std::string text_at(const Stretch& axis, double level) {
  for (int digits = 1;; ++digits) {
    std::string text = fmt::format("{:.{}g}", axis.value(level), digits);
    if (digits == 17 || std::abs(axis.level(parse_number(text).value_or(0)) - level) < 0.5 / side) return text;
  }
}

}  // namespace

void DiagramKeeper::renew(const Master& master, Settings settings) {
  const std::optional<Settings> last = std::exchange(asked_, settings);
  const bool is_later = last && diagram_inputs(*last) == diagram_inputs(settings) &&
                        (last->position != settings.position || last->sample_time != settings.sample_time);
  if (!is_later) spread_ = {};
  frame_.reset();
  try {
    settle(master, settings);
    survey_phase(master, settings, spread_);
    settings.phase.axes = choose_axes(settings, master.source.facts(settings), spread_);
    frame_ = shoot(master, settings).frame;
  } catch (const Error& error) {
    if (error.fault() == Fault::cancelled) asked_.reset();
    throw;
  }
}

Picture DiagramKeeper::draw(const Master& master, Settings settings) {
  const Facts facts = master.source.facts(settings);
  const std::optional<PhaseBox> box = take_box(settings, facts);
  settings = for_diagram(std::move(settings), facts);
  if (asked_ != settings) renew(master, settings);
  if (!frame_) return {};

  const std::array axes{frame_->axes.at(0).stretch, frame_->axes.at(1).stretch};
  Picture map;
  paint_maps(*frame_, map);
  const auto enlarge = [&](Painter& painter) {
    painter.picture({0, 0, side, side}, map);
    if (box) outline(painter, *box, axes);
  };
  Figure figure = figure_of(*frame_, rasterize({{side, side}, enlarge}));
  const Rect area = area_of_first_panel(figure);
  Picture picture = rasterize(lay_out(std::move(figure)));
  const std::scoped_lock lock(mutex_);
  chart_ = {picture.size, area, axes};
  return picture;
}

std::string DiagramKeeper::command_for(Cursor from, Cursor to, Selecting selecting) const {
  const std::scoped_lock lock(mutex_);
  if (!chart_) return {};
  const Chart& chart = *chart_;
  const auto levels_of = [&](Cursor cursor) {
    return std::array{(cursor.x * chart.size.width - chart.area.left) / chart.area.width,
                      (chart.area.bottom() - (1 - cursor.y) * chart.size.height) / chart.area.height};
  };
  const std::array first = levels_of(from), second = levels_of(to);
  std::vector<std::string> limits;
  for (size_t i = 0; i < chart.axes.size(); ++i) {
    const double low = std::max(std::min(first.at(i), second.at(i)), 0.0);
    const double high = std::min(std::max(first.at(i), second.at(i)), 1.0);
    if (high - low < 2.0 / side) return {};
    for (const double level : {low, high}) limits.push_back(text_at(chart.axes.at(i), level));
  }
  return (selecting == Selecting::as_marks ? "phase-mark " : "phase-cut ") + join(limits, ",");
}

}  // namespace hubble
