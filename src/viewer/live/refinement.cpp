#include "viewer/live/refinement.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "viewer/draw.hpp"
#include "viewer/quantities.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

constexpr double moving_ms = 22;  // With the colours and the screen, that makes 30 frames a second.
constexpr double piece_ms = 80;
constexpr double fewest_particles = 50'000;
constexpr double first_guess_a_thread = 500'000;

// Member by member, since padding would differ between equal views.
Bytes all_that_is_drawn(Viewer& viewer, Scene scene) {
  Interaction& i = scene.interaction;
  View& v = i.view;
  uint64_t generation = viewer.generation();
  Archive<false> archive;
  archive(v.center, v.width, v.rotation, v.size, v.z_shift, v.depth, v.period, v.tile, v.perspective, i.layers,
          i.portion, i.rest_velocity, i.plugins, i.tree.fast, generation, viewer.settings().position);
  for (Legend& legend : scene.legends) archive(legend.unit.factor);
  return archive.take();
}

}  // namespace

void Refinement::forget() {
  drawn_from_.clear();
  drawn_ = 1;
}

void Refinement::measure_overhead() {
  Archive<false> archive;
  archive(scene_.interaction.view.size);
  for (Layer& layer : scene_.interaction.layers) archive(layer.mode);
  if (Bytes shape = archive.take(); shape != overhead_for_) {
    const Stopwatch watch;
    prepare(viewer_, scene_);
    overhead_ms_ = watch.milliseconds();
    overhead_for_ = std::move(shape);
  }
}

Frame Refinement::start(const Scene& scene, bool is_moving) {
  scene_ = scene;
  Bytes wanted = all_that_is_drawn(viewer_, scene);
  if (wanted == drawn_from_) {
    restyle(frame_, scene_);
    return frame_;
  }
  forget();
  const double count = std::max(1.0, static_cast<double>(count_in(viewer_.info(), viewer_.selection())));
  double& fitting = moving_particles_.at(is_smooth(scene.interaction.layers[0].mode) ? 1 : 0);
  if (fitting == 0) fitting = first_guess_a_thread * thread_count() * viewer_.world().size();
  // A frame that follows a single command may take a piece's time, and then often needs no second one.
  const double fraction =
      std::min(scene.interaction.portion.to, fitting / count * (is_moving ? 1 : piece_ms / moving_ms));
  if (fraction < 1) measure_overhead();

  drawn_ = 0;
  draw_up_to(fraction);
  drawn_from_ = all_that_is_drawn(viewer_, scene);
  // Where an empty frame already takes most of the time, fewer particles would only make a worse picture.
  const double overhead = fraction < 1 ? std::min(overhead_ms_, 0.9 * last_ms_) : 0;
  const double room = std::max(moving_ms - overhead, overhead / 2) / std::max(last_ms_ - overhead, 0.01);
  const double estimate = std::max(fraction * count * std::min(room, 4.0), fewest_particles);
  fitting = estimate < fitting ? estimate : std::sqrt(estimate * fitting);
  step_ = fraction;
  return frame_;
}

Frame Refinement::advance() {
  step_ *= std::clamp(std::max(piece_ms, 4 * overhead_ms_) / last_ms_, 0.5, 8.0);
  step_ = std::max(step_, 1e-4);
  const double goal = scene_.interaction.portion.to;
  return draw_up_to(drawn_ + 1.3 * step_ >= goal ? goal : drawn_ + step_);
}

Frame Refinement::draw_up_to(double fraction) {
  Draw request{scene_.interaction};
  request.interaction.portion = {drawn_, fraction};
  const Stopwatch watch;
  const Draw::Result result = viewer_.ask(request);
  last_ms_ = watch.milliseconds();
  backend_ = result.backend;

  const bool is_first = drawn_ == 0;
  const double total_ms = is_first ? last_ms_ : frame_.draw_ms + last_ms_;
  drawn_ = fraction;
  if (!is_first) {
    for (size_t layer = 0; layer < maps_.size(); ++layer) maps_[layer].merge(result.maps[layer]);
  } else if (!is_done()) {
    maps_.assign(result.maps.begin(), result.maps.end());
  }
  frame_ = develop(scene_, is_first ? result.maps : maps_, drawn_);
  frame_.draw_ms = total_ms;
  return frame_;
}

}  // namespace hubble
