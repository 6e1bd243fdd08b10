#include "viewer/live/playback.hpp"

#include <utility>

#include "core/log.hpp"
#include "viewer/film/flight.hpp"
#include "viewer/film/storyboard.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

constexpr double longest_step = 0.1;  // Seconds.
constexpr double key_steps_a_second = 30;

}  // namespace

void Playback::press(const Key& key) {
  if (held_.contains(&key)) return;
  if (!is_moving()) since_last_ = {};
  const Action& action = held_[&key] = compile(*parse_command(key.command, Caller::window)).action;
  action.change(viewer_);  // A tap may be over before the next frame.
}

void Playback::release(const Key& key) { held_.erase(&key); }

bool Playback::is_moving() const { return !held_.empty() || viewer_.settings().playing; }

void Playback::advance() {
  const double seconds = std::min(std::exchange(since_last_, {}).seconds(), longest_step);
  for (steps_owed_ += seconds * key_steps_a_second; steps_owed_ >= 1; --steps_owed_) {
    for (const auto& [key, action] : held_) action.change(viewer_);
  }
  Settings& settings = viewer_.settings();
  if (settings.playing) settings.film.keyframes.size() > 1 ? play_flight(seconds) : play_series(seconds);
  was_playing_ = settings.playing;
}

void Playback::play_flight(double seconds) {
  Settings& settings = viewer_.settings();
  const std::vector<Keyframe>& keyframes = settings.film.keyframes;
  flight_seconds_ = was_playing_ ? flight_seconds_ + seconds : keyframes.front().seconds;
  const Keyframe now = flight_at(keyframes, flight_seconds_, settings.tile ? Vec3{0} : viewer_.period());
  settings.camera = now.camera;
  settings.position = std::min(now.position, static_cast<double>(viewer_.timeline().size() - 1));
  settings.sample_time = now.sample_time;
  settings.followed_at.reset();
  settings.playing = flight_seconds_ < keyframes.back().seconds;
}

void Playback::play_series(double seconds) {
  Settings& settings = viewer_.settings();
  const size_t outputs = viewer_.timeline().size();
  const auto last = static_cast<double>(outputs - 1);
  if (outputs == 1) note("there is nothing to play; open several outputs, or add keyframes");
  if (!was_playing_ && settings.position == last) settings.position = 0;
  const double outputs_a_second = settings.film.fps / static_cast<double>(substeps_for(settings.film, outputs));
  // It stops at every output on the way, so that each is loaded once and seen.
  settings.position =
      std::min({settings.position + seconds * outputs_a_second, std::floor(settings.position) + 1, last});
  settings.playing = settings.position < last;
}

}  // namespace hubble
