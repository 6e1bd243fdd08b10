#include "viewer/panels.hpp"

#include <algorithm>

#include "core/log.hpp"
#include "core/text.hpp"
#include "image/figure.hpp"
#include "viewer/arguments.hpp"
#include "viewer/draw.hpp"
#include "viewer/quantities.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

constexpr size_t most_a_side = 4;

bool is_axis(const std::string& word) { return std::ranges::count(find_option("look")->choices, word) > 0; }

bool is_view(const std::string& word) {
  return word == "face-on" || word == "edge-on" || word == "current" || is_axis(word);
}

std::vector<Viewpoint> cameras_for(Viewer& viewer, const std::vector<std::string>& views) {
  // Finding a galaxy's axis also finds its centre, unless one is given, and the width should frame that.
  const auto spun = std::ranges::find_if(views, [](const std::string& view) { return view.ends_with("-on"); });
  Viewpoint& camera = viewer.settings().camera;
  const Quat current = camera.rotation;
  if (spun != views.end() && !viewer.has_chosen_center()) viewer.run(compile({"face-on"}));
  viewer.view();
  camera.rotation = current;

  std::vector<Viewpoint> cameras;
  for (const std::string& view : views) {
    const Interlude interlude(viewer.settings());
    if (view != "current") viewer.run(compile(is_axis(view) ? Command{"look", view} : Command{view}));
    cameras.push_back(camera);
  }
  return cameras;
}

std::string title_for(const std::string& family, const std::string& view) {
  const std::string from = view == "current" ? "" : is_axis(view) ? "along " + view : view;
  return family.empty() || from.empty() ? family + from : family + ", " + from;
}

// One range for the row, from all its maps.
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
    Panel& panel = row.panels.emplace_back(Panel{.title = title_for(family, views[column])});
    paint_maps(shots[column].frame, panel.picture);
  }
  row.bars = shots[0].frame.decorations.bars;
  return row;
}

}  // namespace

PanelPlan parse_panels(std::string_view text) {
  PanelPlan plan;
  for (const std::string_view piece : words(text, ", \t")) {
    const std::string word = lower(piece);
    if (word == "by") continue;
    try {
      if (!is_view(word)) arguments::families(word);
    } catch (const Error&) {
      throw usage_error("'{}' is neither a view (face-on, edge-on, x, y, z, current) nor a family", piece);
    }
    (is_view(word) ? plan.views : plan.families).push_back(word);
  }
  if (std::max(plan.views.size(), plan.families.size()) > most_a_side) {
    throw usage_error("a figure has at most {0} views and {0} families", most_a_side);
  }
  if (plan.views.empty()) plan.views = {"current"};
  return plan;
}

void check_panels(const Settings& settings, int largest_side) {
  if (settings.style.panels.empty()) return;
  const PanelPlan plan = parse_panels(settings.style.panels);
  const auto width = std::ssize(plan.views) * settings.size.width,
             height = std::ssize(plan.families) * settings.size.height;
  if (std::max(width, height) <= largest_side) return;
  throw usage_error("the panels would be {} pixels across, and may be {}; size is that of one panel",
                    std::max(width, height), largest_side);
}

Drawing draw_panels(Viewer& viewer) {
  Settings& settings = viewer.settings();
  PanelPlan plan = parse_panels(settings.style.panels);
  const size_t lacking = std::erase_if(plan.families, [&](const std::string& family) {
    return count_in(viewer.info(), arguments::families(family)) == 0;
  });
  if (lacking > 0) note("{} lacks {} of the figure's families", viewer.info().path, lacking);
  if (plan.families.empty()) plan.families = {""};
  const std::vector<Viewpoint> cameras = cameras_for(viewer, plan.views);

  const Interlude interlude(settings);
  Figure figure{.background = settings.style.background == Background::black ? black : white};
  settings.style.bare = false;
  for (const std::string& family : plan.families) {
    if (!family.empty()) viewer.run(compile({"family", family}));
    std::vector<Shot> shots;
    for (const Viewpoint& camera : cameras) {
      settings.camera = camera;
      shots.push_back(shoot(viewer));
    }
    const Scene& scene = shots[0].scene;
    figure.width = scene.interaction.view.width * scene.length.factor;
    figure.length_unit = scene.length.label;
    figure.caption = settings.style.caption ? scene.caption : "";
    figure.rows.push_back(row_of(shots, family, plan.views));
  }
  return lay_out(std::move(figure));
}

}  // namespace hubble
