#include "live/refinement.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/log.hpp"
#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "dataset/quantities.hpp"
#include "jobs/unlikely_light.hpp"
#include "parallel/travel.hpp"
#include "scene/blank.hpp"
#include "scene/develop.hpp"
#include "session/shown.hpp"

namespace hubble {
namespace {

constexpr double moving_ms = 22;  // With the colours and the screen, that makes 30 frames a second.
constexpr double piece_ms = 80;
constexpr double fewest_particles = 50'000;
constexpr double first_guess_a_thread = 500'000;
constexpr double steady_within = 1.25;

// A frame that absorbs develops a map for each of its planes, so it gets longer. It is drawn coarser where those maps
// alone would take most of that.
constexpr double absorbing_ms = 34;
constexpr double most_unsketched_ms = 42;  // The exact picture is worth a slightly slower frame.
constexpr double most_absorbing_overhead_ms = 24;
constexpr double fewest_a_dimmed_layer = 100'000;  // With fewer, the bands part into coloured specks.

Interaction sketch_of(Interaction interaction) {
  interaction.is_hasty = interaction.absorbs();
  if (interaction.is_hasty) interaction.portion = {};
  return interaction;
}

double particles_in(const Scene& scene, const Settings& settings, const SnapshotInfo& info) {
  if (!scene.interaction.absorbs()) return static_cast<double>(count_in(info, families_on_show(settings)));
  double count = 0;
  for (const Layer& layer : scene.interaction.layers) count += static_cast<double>(count_in(info, layer.selection));
  return count;
}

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
  const Demands demands = demands_of(settings);
  if (prepared_ == demands) return;
  if (std::exchange(last_layers_, demands.layers) != demands.layers) {
    warn_of_unlikely_light(settings, master_.source);
    absorbed_ = {};
  }
  prepared_.reset();
  Settings exact = settings;
  exact.detail = 0;  // Its levels are built in the background.
  bounds_ = hubble::prepare(master_, exact).bounds;
  prepared_ = demands_of(settings);  // Loading may have changed the period.
}

void Refinement::start_over() {
  unprepare();
  if (!is_done()) drawn_ = 0;
}

void Refinement::measure_overhead() {
  Overhead wanted{scene_.interaction.view.size};
  for (const Layer& layer : scene_.interaction.layers) wanted.modes.push_back(layer.mode);
  const bool is_known = wanted.size == overhead_.size && wanted.modes == overhead_.modes;
  // A busy moment must not leave the picture coarse for good.
  if (is_known && (!absorbs() || developing_ms(1) <= most_absorbing_overhead_ms || ++overhead_.uses < 16)) return;
  const Stopwatch watch;
  Draw nothing = Draw::next_to_nothing(scene_.interaction);
  nothing.interaction.detail = {};
  nothing.interaction.layers.back().absorbs = false;
  const double travelled = travel_ms(master_.ranks.world());
  master_.ranks.ask(setup_, nothing);
  wanted.milliseconds = watch.milliseconds() - (travel_ms(master_.ranks.world()) - travelled);
  if (is_known) wanted.milliseconds = std::min(wanted.milliseconds, overhead_.milliseconds);
  overhead_ = std::move(wanted);
}

// The part of the last frame's time that fewer particles would not have saved.
double Refinement::overhead_ms() const { return developing_ms(coarseness_) + travel_ms_; }

double Refinement::developing_ms(int coarseness) const {
  return overhead_.milliseconds * (absorbs() ? sketch_of(scene_.interaction).count_planes() : 1) /
         (coarseness * coarseness);
}

int Refinement::coarseness_in_motion() const {
  const Interaction wanted = sketch_of(scene_.interaction);
  int coarseness = link_.coarseness_for(wanted);
  while (absorbs() && developing_ms(coarseness) > most_absorbing_overhead_ms && can_coarsen(wanted, coarseness + 1))
    ++coarseness;
  return coarseness;
}

Frame Refinement::start(const Settings& settings, bool is_moving) {
  const Facts facts = master_.source.facts_within(settings, bounds_);
  scene_ = resolve(settings, facts);
  setup_ = setup_of(settings, facts);
  Drawn wanted{setup_, scene_.interaction};
  for (const Legend& legend : scene_.legends) wanted.units.emplace_back(legend.unit.factor, legend.in_magnitudes);
  if (wanted == in_maps_) {
    restyle(frame_, scene_);
    return frame_;
  }
  in_maps_.reset();
  count_ = std::max(1.0, particles_in(scene_, settings, facts.info()));
  memory_ = settings.memory;
  Pace& pace = paces_.at(absorbs() ? 2 : info_of(scene_.interaction.layers[0].mode).is_smooth ? 1 : 0);
  if (pace.used == 0) pace.used = pace.estimate = first_guess_a_thread * thread_count() * master_.ranks.world().size();
  // A frame that follows a single command may take a piece's time, and then often needs no second one.
  const double particles = pace.used * (is_moving ? 1 : piece_ms / moving_ms);
  const bool is_whole = is_quick_to_absorb();
  if (particles < count_ || absorbs()) measure_overhead();
  draw_first(particles, is_moving, is_whole);
  in_maps_ = std::move(wanted);
  const double drawn = sketched_ > 0 ? sketched_ : drawn_ * count_;
  if (!is_whole)
    adapt(pace, scene_.interaction.view.tiled() ? drawn : std::min(drawn, count_),
          frame_.exact || ((coarseness_ > 1 || absorbs()) && frame_.likeness.is_exact()));
  warn_of_guessed_labels(scene_);
  return frame_;
}

// A sketch through dust is rough even with all particles. Where the exact picture keeps up, as on a GPU, it is left
// out.
bool Refinement::is_quick_to_absorb() const {
  const Interaction& goal = scene_.interaction;
  return absorbs() && goal.detail.count == 0 && absorbed_.size == goal.view.size &&
         absorbed_.milliseconds <= most_unsketched_ms;
}

// One slow frame may be a busy moment, and a GPU's first frame of a size mostly takes memory. So it takes two in a row.
void Refinement::time_absorbing() {
  const Size size = scene_.interaction.view.size;
  if (absorbed_.size != size)
    absorbed_ = {.size = size, .last_ms = backend_ == Backend::cuda ? last_ms_ / 4 : last_ms_};
  absorbed_.milliseconds = std::min(last_ms_, std::exchange(absorbed_.last_ms, last_ms_));
}

// `quick` stays a random subset, and its first portion serves as the sketch.
void Refinement::draw_first(double particles, bool is_moving, bool is_whole) {
  const Interaction& goal = scene_.interaction;
  drawn_ = sketched_ = 0;
  coarseness_ = 1;
  frame_ = {};
  step_ = std::min(goal.portion.to, particles / count_);
  if (is_whole) {
    draw_up_to(goal.portion.to);
  } else if (goal.portion.to < 1 && !absorbs()) {
    draw_up_to(step_);
  } else {
    sketch(goal.detail.count > 0 ? std::min(particles, static_cast<double>(goal.detail.count)) : particles, false,
           is_moving ? coarseness_in_motion() : 1);
  }
}

void Refinement::adapt(Pace& pace, double particles, bool has_drawn_all) const {
  const double goal_ms = absorbs() ? absorbing_ms : moving_ms;
  if (has_drawn_all && last_ms_ < goal_ms) return;  // It may have drawn few, and so tells nothing.
  // Where an empty frame already takes most of the time, fewer particles would only make a worse picture.
  const double overhead = particles < count_ ? std::min(overhead_ms(), 0.9 * last_ms_) : 0;
  const double room = std::max(goal_ms - overhead, overhead / 2) / std::max(last_ms_ - overhead, 0.01);
  const auto layers = static_cast<double>(scene_.interaction.layers.size());
  const double fewest = absorbs() ? fewest_a_dimmed_layer * layers : fewest_particles;
  const double fitting = std::max(particles * std::min(room, 4.0), fewest);
  const bool is_far_off = fitting < pace.estimate / 2;
  pace.estimate = is_far_off ? fitting : std::sqrt(fitting * pace.estimate);
  if (std::max(pace.estimate / pace.used, pace.used / pace.estimate) > steady_within) pace.used = pace.estimate;
}

Frame Refinement::advance() {
  const Likeness& likeness = frame_.likeness;
  const auto asked = static_cast<double>(scene_.interaction.detail.count);
  if (sketched_ > 0 && likeness.is_merged && (!likeness.is_final || coarseness_ > 1)) return sketch(sketched_);
  if (asked > 0) return sketch(asked, true);
  // Where the exact picture is far off, a finer sketch comes first.
  if (sketched_ > 0 && likeness.is_merged && last_ms_ < piece_ms / 2 && 16 * sketched_ < count_) {
    step_ *= 4;
    return sketch(4 * sketched_);
  }
  sketched_ = 0;
  step_ *= std::clamp(std::max(piece_ms, 4 * overhead_ms()) / last_ms_, 0.5, 8.0);
  coarseness_ = 1;
  step_ = std::max(step_, 1e-4);
  const double goal = scene_.interaction.portion.to;
  return draw_up_to(absorbs() || drawn_ + 1.3 * step_ >= goal ? goal : drawn_ + step_);
}

void Refinement::explain_blanks() {
  const auto draw = [&](const Interaction& trial) { return master_.ranks.ask(setup_, Draw{trial}).maps; };
  std::vector<std::string> causes = causes_of_blanks(scene_, frame_, draw);
  for (const std::string& cause : causes) {
    if (std::ranges::count(explained_, cause) == 0) report(Severity::warning, cause);
  }
  explained_ = std::move(causes);
}

std::span<const ValueMap> Refinement::ask(const Draw& request) {
  const Stopwatch watch;
  const double travelled = travel_ms(master_.ranks.world());
  const Draw::Result result = master_.ranks.ask(setup_, request);
  const double all_ms = watch.milliseconds();
  last_ms_ = all_ms - result.other_ms;
  travel_ms_ = (travel_ms(master_.ranks.world()) - travelled) * last_ms_ / all_ms;
  // A coarse map may already lie whole in the network's buffers when the master turns to it.
  if (request.interaction.view.size == scene_.interaction.view.size) link_.record(request.interaction, travel_ms_);
  backend_ = result.backend;
  return result.maps;
}

Frame Refinement::sketch(double particles, bool waits, int coarseness) {
  const Scene scene = coarseness > 1 ? coarsened(scene_, coarseness) : scene_;
  Draw request{waits ? scene.interaction : sketch_of(scene.interaction)};
  request.interaction.detail = {static_cast<uint64_t>(particles), waits, memory_};
  frame_ = develop(scene, ask(request), request.interaction.portion.to);
  if (request.interaction.is_hasty) frame_.exact = false;
  if (coarseness > 1) frame_ = enlarged(std::move(frame_), scene_, coarseness);
  coarseness_ = coarseness;
  frame_.draw_ms = last_ms_;
  sketched_ = particles;
  if (frame_.likeness.is_merged) frame_.drawn = std::min(particles / count_, 1.0);
  if (!frame_.likeness.is_merged) step_ = frame_.drawn;
  const bool is_as_asked = coarseness == 1 && request.interaction.detail.count == scene_.interaction.detail.count;
  // Merged particles that were not waited for may lack their own levels, and their error is only a rough one.
  const bool is_best = waits || (frame_.likeness.is_final && !frame_.likeness.is_merged && !absorbs());
  if (frame_.exact || (is_as_asked && is_best)) drawn_ = 1;
  return frame_;
}

// A merged sketch is better than nearly any portion, so it stays on show until the last one is in.
Frame Refinement::draw_up_to(double fraction) {
  const bool keeps_sketch = frame_.likeness.is_merged;
  Draw request{scene_.interaction};
  request.interaction.portion = {drawn_, fraction, keeps_sketch};
  const std::span<const ValueMap> maps = ask(request);
  if (absorbs()) time_absorbing();

  std::optional<Drawn> drawn = std::exchange(in_maps_, std::nullopt);  // Should what follows fail, the maps are spoilt.
  const bool is_first = drawn_ == 0;
  const double total_ms = is_first ? last_ms_ : frame_.draw_ms + last_ms_;
  drawn_ = fraction;
  if (!is_first) {
    for (size_t layer = 0; layer < maps_.size(); ++layer) maps_[layer].merge(maps[layer]);
  } else if (!is_done()) {
    maps_.assign(maps.begin(), maps.end());
  }
  if (keeps_sketch && !is_done()) {
    frame_.refined = drawn_;
  } else {
    frame_ = develop(scene_, is_first ? maps : maps_, drawn_);
  }
  frame_.draw_ms = total_ms;
  in_maps_ = std::move(drawn);
  return frame_;
}

}  // namespace hubble
