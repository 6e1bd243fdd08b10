#include "viewer/film/film.hpp"

#include <algorithm>
#include <bit>
#include <list>

#include "core/log.hpp"
#include "core/progress.hpp"
#include "output/movie.hpp"
#include "viewer/draw.hpp"
#include "viewer/film/follower.hpp"
#include "viewer/film/storyboard.hpp"
#include "viewer/finding.hpp"
#include "viewer/save.hpp"
#include "viewer/stop_signal.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

constexpr uint64_t frames_sampled = 7;

struct Span {
  int64_t first;
  int64_t end;
};

Span span_to_make(const Storyboard& storyboard, const FrameSpan& asked) {
  if (asked.first >= storyboard.frames()) {
    throw usage_error("the movie's frames are 0:{}, so none is left from {} on", storyboard.frames(), asked.first);
  }
  return {static_cast<int64_t>(asked.first),
          static_cast<int64_t>(std::min(asked.end.value_or(storyboard.frames()), storyboard.frames()))};
}

void stop_if_asked(const Viewer& viewer) {
  if (viewer.stopping) throw environment_error("the movie was interrupted");
}

// What stays fixed through a film, so that it does not flicker.
struct Look {
  std::vector<MapSample> samples;  // One a layer.
  bool on_light = false;
};

// From frames across the whole film, whichever part of it is being made.
Look choose_look(Viewer& viewer, const Storyboard& storyboard, Follower& follower) {
  Settings& settings = viewer.settings();
  const bool fixed = settings.style.range && settings.style.scale != Scale::equalize;
  const uint64_t count = fixed ? 1 : std::min(frames_sampled, storyboard.frames());
  Progress progress("Choosing the movie's range", count);
  std::vector<std::vector<MapSample>> by_layer;
  Shot shot;
  for (uint64_t i = count; i-- > 0; progress.advance()) {  // Backward, to leave the first output loaded.
    stop_if_asked(viewer);
    storyboard.stage(i == 0 ? 0 : i * (storyboard.frames() - 1) / (count - 1), settings);
    settings.position = std::round(settings.position);  // One output costs less than two.
    follower.aim();
    shot = shoot(viewer);
    by_layer.resize(shot.frame.layers.size());
    for (size_t layer = 0; layer < by_layer.size(); ++layer) by_layer[layer].push_back(shot.frame.layers[layer].sample);
  }
  Look look;
  for (const std::vector<MapSample>& samples : by_layer) look.samples.push_back(merge_samples(samples));
  restyle(shot.frame, shot.scene, look.samples);
  look.on_light = shot.frame.decorations.on_light;
  return look;
}

// All that the frames depend on, so that those of another film are never resumed.
std::string identity_of(Viewer& viewer, const Storyboard& storyboard) {
  Settings staged = viewer.settings();
  std::string text = embedded_options(viewer);
  text += fmt::format("# {} frames from {} outputs of {} particles, {} marked{}\n", storyboard.frames(),
                      viewer.timeline().size(), viewer.info().count(), staged.marks ? staged.marks->ids().size() : 0,
                      staged.follow ? " and followed" : "");
  uint64_t hash = 0;
  const auto mix = [&](double value) {
    hash = (hash ^ std::bit_cast<uint64_t>(value)) * 0x9e3779b97f4a7c15 + (hash >> 32);
  };
  for (uint64_t frame = 0; frame < storyboard.frames(); ++frame) {
    storyboard.stage(frame, staged);
    const Viewpoint& c = staged.camera;
    for (const double value :
         {c.center->x, c.center->y, c.center->z, *c.width, c.rotation.x, c.rotation.y, c.rotation.z, c.z_shift, c.depth,
          c.perspective, staged.sample_time, viewer.timeline().time_at(staged.position)}) {
      mix(static_cast<float>(value));  // The last digits of a measured centre may depend on the ranks.
    }
  }
  return text + fmt::format("# path {:016x}\n", hash);
}

// What a numbered frame adds to the film's options, for view-from.
std::string view_text(Viewer& viewer, const Frame& frame) {
  const Interlude interlude(viewer.settings());
  if (frame.layers.size() == 1) viewer.settings().style.range = frame.layers[0].coloring.stretch.range;
  return embedded_options(viewer);
}

}  // namespace

void check_film(Viewer& viewer) {
  if (!viewer.settings().style.panels.empty())
    throw usage_error("panels make a still figure; give no-panels for a movie");
  span_to_make(Storyboard(viewer), viewer.settings().film.frames);
}

void save_film(Viewer& viewer, std::span<const std::string> paths) {
  Settings& settings = viewer.settings();
  if (settings.follow && !settings.marks)
    throw usage_error("follow needs marked particles; use mark or mark-ids first");
  keep_following(viewer);
  viewer.view();
  const Interlude interlude(settings);
  settings.mode = viewer.mode();
  const Storyboard storyboard(viewer);
  if (storyboard.is_default_turn())
    note("the movie makes one turn, in {} frames; see turntable and keyframe", storyboard.frames());

  const auto [first, end] = span_to_make(storyboard, settings.film.frames);
  const MovieOptions options{"", settings.film.fps, first, end, identity_of(viewer, storyboard), settings.film.resume};
  const StopSignal stop_signal(viewer);
  std::list<MovieWriter> writers;
  int64_t next = end;
  for (const std::string& path : paths) {
    MovieOptions own = options;
    own.path = path;
    next = std::min(next, writers.emplace_back(std::move(own)).next_frame());
  }

  Follower follower(viewer);
  Look look;
  if (next < end) {
    look = choose_look(viewer, storyboard, follower);
    const auto [least, most] = storyboard.positions_in(next, end, settings);
    follower.survey(least, most);
  }
  for (Progress progress("Making the movie", end - next); next < end; ++next, progress.advance()) {
    stop_if_asked(viewer);
    storyboard.stage(next, settings);
    follower.aim();
    auto [scene, frame] = shoot(viewer);
    restyle(frame, scene, look.samples);
    frame.decorations.on_light = look.on_light;
    frame.canvas.dither = true;
    Picture picture = paint(frame);
    const std::string view = view_text(viewer, frame);
    for (MovieWriter& writer : writers) {
      if (writer.next_frame() == next)
        writer.add(&writer == &writers.back() ? std::exchange(picture, {}) : picture, view);
    }
  }
  for (MovieWriter& writer : writers) writer.finish();
}

}  // namespace hubble
