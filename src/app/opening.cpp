#include "app/opening.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "analysis/sample.hpp"
#include "commands/options.hpp"
#include "core/log.hpp"
#include "dataset/quantities.hpp"
#include "session/framing.hpp"
#include "session/shown.hpp"

namespace hubble {
namespace {

constexpr std::string_view portrait_light = "sample spiral\nlight I,V,B\ndust\n";
constexpr std::string_view portrait_view = "center 0,0,0\nrotate z,-20\nrotate x,-50\nrotate z,20\n";
constexpr double portrait_width = 32;          // In kpc, for a square picture.
constexpr double portrait_width_in_page = 42;  // A browser's picture is wider than it is high.

// These say how particles are loaded or how a picture is framed and labelled, and so suit whatever it shows.
constexpr std::array<std::string_view, 14> neutral_options{"define",    "period",   "tile",    "region",   "neighbors",
                                                           "estimator", "resmooth", "size",    "colorbar", "scalebar",
                                                           "caption",   "triad",    "outline", "bare"};

bool says_what_to_draw(const Step& step) {
  const Option& option = *step.option;
  const bool may = option.topic == Topic::particles || option.topic == Topic::picture || option.topic == Topic::measure;
  return may && std::ranges::count(neutral_options, option.name) == 0;
}

bool leaves_picture_open(const Agenda& agenda) {
  return !agenda.has_result && std::ranges::none_of(agenda.steps, says_what_to_draw);
}

Step opening_step(Action action) {
  static const Option row{.name = "the opening view", .traits = Option::unrecorded};
  return {{row.name, "", Caller::flag}, &row, std::move(action)};
}

// A job, so that a viewer is already open while it reads, and shows its notes.
Step opening_job(std::function<void(Settings&, Source&)> job) {
  const auto work = [job = std::move(job)](Settings& settings, const Master& master) {
    job(settings, master.source);
    return Outcome{};
  };
  return opening_step({.work = work});
}

// Whether dark matter outweighs the gas and stars, and these lie together in one part of the volume. In a uniform
// cosmological box they fill it, and the dark matter is as much the subject as they are.
bool is_galaxy_run(const Settings& settings, Source& source) {
  std::vector<analysis::SamplePoint> points;
  source.use_sample(settings, [&](Engine& sample) {
    sample.load(Selection{}, {"mass"});
    const Subject subject = sample.subject({});
    const analysis::Patches patches(subject, {"mass"}, "Choosing the view");
    points = analysis::draw_sample(subject.world(), patches, 16384, StandIns::any);
  });
  Box bounds;
  double excess_of_dark = 0;
  for (const analysis::SamplePoint& point : points) {
    bounds.include(point.position);
    if (point.family != Family::bh) excess_of_dark += point.family == Family::dark ? point.mass : -point.mass;
  }
  std::erase_if(points, [](const auto& point) { return point.family != Family::gas && point.family != Family::star; });
  if (excess_of_dark <= 0 || points.empty()) return false;

  const Vec3 period = source.facts(settings).period;
  int filled_axes = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double side = period[axis] > 0 ? period[axis] : bounds.size()[axis];  // Some files do not state their box.
    if (side > 0 && !analysis::middle_of_arc(points, axis, side)) ++filled_axes;
  }
  return filled_axes < 2;  // A run in two dimensions fills two.
}

// A server has framed all families by now, so the view goes back to the width that the user has `given`, if any.
void hide_dark_matter(Settings& settings, Source& source, std::optional<double> given) {
  const Facts facts = source.facts(settings);
  const auto has = [&](Family family) { return count_in(facts.info(), {.families = {family}}) > 0; };
  const bool has_gas = has(Family::gas);
  if (!has(Family::dark) || (!has_gas && !has(Family::star)) || !is_galaxy_run(settings, source)) return;
  const Selection gas{.families = {Family::gas}}, stars{.families = {Family::star}};
  // In a series, stars may form in a later output.
  const bool shows_both = has_gas && (has(Family::star) || facts.timeline.size() > 1);
  if (shows_both) {
    settings.layers = {{gas}, {stars}};
  } else {
    show_families(settings, has_gas ? gas : stars);
  }
  if (!has_chosen_center(settings)) settings.camera.center.reset();
  settings.camera.width = given;
  choose_drawable_view(settings, source);
  const char* shown = shows_both ? "gas and stars" : has_gas ? "gas" : "stars";
  note("the dark matter is hidden, since it would bury the {}; 'family all' shows everything", shown);
}

bool leaves_particles_open(const Agenda& agenda) {
  const auto names_sample = [](const Step& step) { return step.option->name == "sample"; };
  // A record names no sample, so it is replayed on the default one.
  const bool is_recorded = !agenda.launch.record.empty();
  return agenda.files.empty() && !is_recorded && std::ranges::none_of(agenda.steps, names_sample) &&
         leaves_picture_open(agenda);
}

bool sets_view(const Agenda& agenda) {
  return std::ranges::any_of(agenda.steps, [](const Step& step) { return step.option->topic == Topic::view; });
}

// The `steps` and those that show the spiral in starlight, in the order of flags. With no `width` the view is left
// alone.
std::vector<Step> with_portrait(std::vector<Step> steps, std::optional<double> width) {
  std::string lines(portrait_light);
  if (width) lines += fmt::format("{}width {}\n", portrait_view, *width);
  std::ranges::move(options().compile(parse_commands(lines, Caller::flag, "the opening view")),
                    std::back_inserter(steps));
  steps = options().in_order(steps);
  steps.push_back(opening_job([](Settings&, Source&) {
    note("this is a generated galaxy, '--sample spiral --light I,V,B --dust'; 'hubble FILE' opens your own snapshot");
  }));
  return steps;
}

}  // namespace

bool add_portrait(Agenda& agenda) {
  if (agenda.launch.serve || !leaves_particles_open(agenda)) return false;
  const std::optional<double> width = sets_view(agenda) ? std::nullopt : std::optional(portrait_width);
  agenda.steps = with_portrait(std::move(agenda.steps), width);
  return true;
}

std::vector<Step> opening_steps(const Agenda& agenda, const Settings& checked) {
  const auto as_first_view = [](std::vector<Step> steps) {  // Nobody has seen those before it, to undo back to.
    steps.push_back(opening_step({.change = [](Session& session, Source&) { session.history.undo.clear(); }}));
    return steps;
  };
  if (agenda.launch.serve && leaves_particles_open(agenda) && !sets_view(agenda)) {
    return as_first_view(with_portrait({}, portrait_width_in_page));
  }
  // Whoever gives both the centre's coordinates and the width has a particular picture in mind.
  const bool is_framed = has_chosen_center(checked) && checked.camera.width;
  if (is_framed || !leaves_picture_open(agenda)) return {};
  return as_first_view({opening_job([width = checked.camera.width](Settings& settings, Source& source) {
    hide_dark_matter(settings, source, width);
  })});
}

}  // namespace hubble
