#include "jobs/panels.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/log.hpp"
#include "dataset/quantities.hpp"
#include "image/figure.hpp"
#include "jobs/draw.hpp"
#include "jobs/finding.hpp"
#include "scene/develop.hpp"
#include "scene/overlays.hpp"
#include "session/framing.hpp"
#include "session/light.hpp"
#include "session/phase.hpp"
#include "session/shown.hpp"

namespace hubble {
namespace {

bool is_axis(const std::string& view) { return std::ranges::count(axis_names, view) > 0; }
bool needs_spin(const std::string& view) { return view.ends_with("-on"); }

Viewpoint camera_for(const Master& master, Settings settings, const std::string& view) {
  if (needs_spin(view)) orient(master, settings, view == "face-on" ? Attitude::face_on : Attitude::edge_on);
  if (is_axis(view)) settings.camera.rotation = looking_along(std::ranges::find(axis_names, view) - axis_names.begin());
  return settings.camera;
}

// Finding a galaxy's axis also finds its centre, unless one is given, and the width should frame that.
void choose_common_view(const Master& master, Settings& settings) {
  const Quat current = settings.camera.rotation;
  const bool finds_galaxy = std::ranges::any_of(settings.panels.views, needs_spin) && !has_chosen_center(settings);
  if (finds_galaxy) orient(master, settings, Attitude::face_on);
  choose_view(settings, master.source);
  if (finds_galaxy) settings.camera.rotation = current;
}

// The file's axis that points this way on the screen, such as "−y", or else `oblique`.
std::string axis_along(Vec3 on_screen, Quat rotation, const std::string& oblique) {
  const Vec3 direction = glm::conjugate(rotation) * on_screen;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(direction[axis]) > 1 - 1e-9) return (direction[axis] < 0 ? "−" : "") + axis_names.at(axis);
  }
  return oblique;
}

// A galaxy has axes of its own, with z along its spin. They get primes where the figure has others too.
AxisNames axes_of(const std::string& view, Quat rotation, const std::vector<std::string>& views) {
  if (!needs_spin(view)) return {axis_along(screen_right, rotation, "x′"), axis_along(screen_up, rotation, "y′")};
  const std::string prime = std::ranges::all_of(views, needs_spin) ? "" : "′";
  return {"x" + prime, (view == "face-on" ? "y" : "z") + prime};
}

std::string title_for(const std::string& family, const std::string& view) {
  const std::string from = view == "current" ? "" : is_axis(view) ? "along " + view : view;
  return family.empty() || from.empty() ? family + from : family + ", " + from;
}

// A range, a scale and a unit that were set for one quantity would not suit another.
Settings settings_for(const PanelPlan::Subject& subject, Settings settings) {
  Style& style = settings.style;
  style.bare = false;
  if (!subject.family.empty()) show_families(settings, subject.families);
  // Beside the starlight, other families and other quantities are plain maps.
  const bool has_other_quantity = !subject.quantity.value_or("").empty() && settings.light.bands.size() > 1;
  if (has_other_quantity || (!subject.family.empty() && !subject.families.families.contains(Family::star)))
    switch_off_light(settings);
  if (subject.quantity && *subject.quantity != settings.quantity) {
    settings.quantity = *subject.quantity;
    if (settings.quantity.empty() && settings.plugins.empty()) settings.statistic = Statistic::mean;
    style.range.reset();
    style.scale.reset();
    style.map_unit.clear();
  }
  if (!subject.colormap.empty()) style.colormap = subject.colormap;
  if (subject.range) style.range = subject.range;
  return settings;
}

// The views of one subject. They get one range from all their maps.
FigureRow row_of(std::vector<Shot>& shots, const std::string& family, const std::vector<std::string>& views) {
  std::vector<MapSample> shared;
  for (size_t layer = 0; layer < shots[0].frame.layers.size(); ++layer) {
    std::vector<MapSample> samples;
    samples.reserve(shots.size());
    for (const Shot& shot : shots) samples.push_back(shot.frame.layers[layer].sample);
    shared.push_back(merge_samples(samples));
  }
  FigureRow row;
  for (size_t column = 0; column < shots.size(); ++column) {
    restyle(shots[column].frame, shots[column].scene, shared);
    warn_of_guessed_labels(shots[column].scene);
    Panel& panel = row.panels.emplace_back(Panel{.title = title_for(family, views[column])});
    paint_maps(shots[column].frame, panel.picture);
    panel.overlays = shots[column].frame.decorations.overlays;
  }
  row.bars = shots[0].frame.decorations.bars;
  return row;
}

// A key to contours or arrows holds until the next one.
void drop_repeated_keys(Figure& figure) {
  Overlays last;
  for (FigureRow& row : figure.rows) {
    for (Panel& panel : row.panels) {
      Overlays& own = panel.overlays;
      if (own.contour_key == std::exchange(last.contour_key, own.contour_key)) own.contour_key.clear();
      const bool is_as_long = own.key_length == std::exchange(last.key_length, own.key_length);
      if (own.arrow_key == std::exchange(last.arrow_key, own.arrow_key) && is_as_long) own.arrow_key.clear();
    }
  }
}

void put_views_in_rows(Figure& figure) {
  std::vector<FigureRow> rows(figure.axes.size());
  for (FigureRow& subject : figure.rows) {
    for (size_t view = 0; view < rows.size(); ++view) rows[view].panels.push_back(std::move(subject.panels[view]));
    figure.column_bars.push_back(std::move(subject.bars));
  }
  figure.rows = std::move(rows);
  figure.row_axes = std::exchange(figure.axes, {});
}

}  // namespace

void check_panels(const Settings& settings, OutputFormat format, int largest_side) {
  const PanelPlan& plan = settings.panels;
  if (has_phase(settings)) return;  // The diagram takes the place of the figure.
  if (!plan.text.empty() && (format == OutputFormat::npy || format == OutputFormat::fits)) {
    throw usage_error(
        "panels make a figure, and a .npy or .fits file holds one map; give no-panels and choose its view");
  }
  auto columns = std::ssize(plan.views), rows = std::ssize(plan.subjects);
  if (plan.has_views_in_rows) std::swap(columns, rows);
  const auto width = columns * settings.size.width, height = rows * settings.size.height;
  if (std::max(width, height) <= largest_side) return;
  throw usage_error("the panels would be {} pixels across, and may be {}; size is that of one panel",
                    std::max(width, height), largest_side);
}

Drawing draw_panels(const Master& master, Settings& settings) {
  const Facts facts = master.source.facts(settings);
  PanelPlan plan = settings.panels;
  const size_t lacking = std::erase_if(
      plan.subjects, [&](const PanelPlan::Subject& subject) { return count_in(facts.info(), subject.families) == 0; });
  if (lacking > 0) note("{} lacks {} of the figure's families", facts.info().path, lacking);
  if (plan.subjects.empty()) plan.subjects.emplace_back();
  for (const PanelPlan::Subject& subject : plan.subjects) check_drawable(settings_for(subject, settings), facts);
  choose_common_view(master, settings);
  std::vector<Viewpoint> cameras;
  cameras.reserve(plan.views.size());
  for (const std::string& view : plan.views) cameras.push_back(camera_for(master, settings, view));

  Figure figure{.background = settings.style.background == Background::black ? black : white};
  for (size_t column = 0; column < cameras.size(); ++column) {
    figure.axes.push_back(axes_of(plan.views[column], cameras[column].rotation, plan.views));
  }
  for (const PanelPlan::Subject& subject : plan.subjects) {
    Settings panel = settings_for(subject, settings);
    if (settings.style.bare) {
      panel.contour = panel.arrows = {};
      panel.style.circles = 0;
    }
    std::vector<Shot> shots;
    for (const Viewpoint& camera : cameras) {
      panel.camera = camera;
      shots.push_back(shoot(master, panel));
      hold(panel.style.overlays, shots.back().frame.decorations.overlays);
    }
    const Scene& scene = shots[0].scene;
    figure.width = scene.interaction.view.width * scene.axes_length.factor;
    figure.length_unit = scene.axes_length.label;
    figure.caption = settings.style.caption ? scene.caption : "";
    figure.rows.push_back(row_of(shots, subject.family, plan.views));
  }
  drop_repeated_keys(figure);
  if (plan.has_views_in_rows) put_views_in_rows(figure);
  return lay_out(std::move(figure));
}

}  // namespace hubble
