#include "live/refinement.hpp"

#include <algorithm>

#include "core/log.hpp"
#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "dataset/quantities.hpp"
#include "jobs/draw.hpp"
#include "scene/blank.hpp"
#include "scene/develop.hpp"
#include "session/shown.hpp"

namespace hubble {
namespace {

constexpr double moving_ms = 22;  // With the colours and the screen, that makes 30 frames a second.
constexpr double piece_ms = 80;
constexpr double fewest_particles = 50'000;
constexpr double first_guess_a_thread = 500'000;

}  // namespace

Refinement::Demands Refinement::demands_of(const Settings& settings) const {
  const Facts facts = master_.source.facts(settings);
  const Interaction interaction = resolve(settings, facts).interaction;
  Demands demands{setup_of(settings, facts).holding, settings.marks, interaction.layers,
                  plugins_of(interaction).needs()};
  for (Layer& layer : demands.layers) {
    for (Cut& cut : layer.selection.cuts) cut = {cut.quantity};
  }
  return demands;
}

void Refinement::prepare(const Settings& settings) {
  if (prepared_ == demands_of(settings)) return;
  prepared_.reset();
  bounds_ = hubble::prepare(master_, settings).bounds;
  prepared_ = demands_of(settings);  // Loading may have changed the period.
}

void Refinement::start_over() {
  unprepare();
  if (!is_done()) drawn_ = 0;
}

void Refinement::measure_overhead() {
  Overhead wanted{scene_.interaction.view.size};
  for (const Layer& layer : scene_.interaction.layers) wanted.modes.push_back(layer.mode);
  if (wanted.size == overhead_.size && wanted.modes == overhead_.modes) return;
  const Stopwatch watch;
  master_.ranks.ask(setup_, Draw::next_to_nothing(scene_.interaction));
  wanted.milliseconds = watch.milliseconds();
  overhead_ = std::move(wanted);
}

Frame Refinement::start(const Settings& settings, bool is_moving) {
  const Facts facts = master_.source.facts_within(settings, bounds_);
  scene_ = resolve(settings, facts);
  setup_ = setup_of(settings, facts);
  Drawn wanted{setup_, scene_.interaction};
  for (const Legend& legend : scene_.legends) wanted.unit_factors.push_back(legend.unit.factor);
  if (wanted == in_maps_) {
    restyle(frame_, scene_);
    return frame_;
  }
  in_maps_.reset();
  const double count = std::max(1.0, static_cast<double>(count_in(facts.info(), families_on_show(settings))));
  double& fitting = moving_particles_.at(info_of(scene_.interaction.layers[0].mode).is_smooth ? 1 : 0);
  if (fitting == 0) fitting = first_guess_a_thread * thread_count() * master_.ranks.world().size();
  // A frame that follows a single command may take a piece's time, and then often needs no second one.
  const double fraction =
      std::min(scene_.interaction.portion.to, fitting / count * (is_moving ? 1 : piece_ms / moving_ms));
  if (fraction < 1) measure_overhead();

  drawn_ = 0;
  draw_up_to(fraction);
  in_maps_ = std::move(wanted);
  // Where an empty frame already takes most of the time, fewer particles would only make a worse picture.
  const double overhead = fraction < 1 ? std::min(overhead_.milliseconds, 0.9 * last_ms_) : 0;
  const double room = std::max(moving_ms - overhead, overhead / 2) / std::max(last_ms_ - overhead, 0.01);
  const double estimate = std::max(fraction * count * std::min(room, 4.0), fewest_particles);
  fitting = estimate < fitting ? estimate : std::sqrt(estimate * fitting);
  step_ = fraction;
  return frame_;
}

Frame Refinement::advance() {
  step_ *= std::clamp(std::max(piece_ms, 4 * overhead_.milliseconds) / last_ms_, 0.5, 8.0);
  step_ = std::max(step_, 1e-4);
  const double goal = scene_.interaction.portion.to;
  return draw_up_to(drawn_ + 1.3 * step_ >= goal ? goal : drawn_ + step_);
}

void Refinement::explain_blanks() {
  const auto draw = [&](const Interaction& trial) { return master_.ranks.ask(setup_, Draw{trial}).maps; };
  std::vector<std::string> causes = causes_of_blanks(scene_, frame_, draw);
  for (const std::string& cause : causes) {
    if (std::ranges::count(explained_, cause) == 0) report(Severity::warning, cause);
  }
  explained_ = std::move(causes);
}

Frame Refinement::draw_up_to(double fraction) {
  Draw request{scene_.interaction};
  request.interaction.portion = {drawn_, fraction};
  const Stopwatch watch;
  const Draw::Result result = master_.ranks.ask(setup_, request);
  last_ms_ = watch.milliseconds();
  backend_ = result.backend;

  std::optional<Drawn> drawn = std::exchange(in_maps_, std::nullopt);  // Should what follows fail, the maps are spoilt.
  const bool is_first = drawn_ == 0;
  const double total_ms = is_first ? last_ms_ : frame_.draw_ms + last_ms_;
  drawn_ = fraction;
  if (!is_first) {
    for (size_t layer = 0; layer < maps_.size(); ++layer) maps_[layer].merge(result.maps[layer]);
  } else if (!is_done()) {
    maps_.assign(result.maps.begin(), result.maps.end());
  }
  frame_ = develop(scene_, is_first ? result.maps : maps_, drawn_);
  if (is_first) warn_of_guessed_labels(scene_);
  frame_.draw_ms = total_ms;
  in_maps_ = std::move(drawn);
  return frame_;
}

}  // namespace hubble
