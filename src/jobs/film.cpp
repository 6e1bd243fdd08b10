#include "jobs/film.hpp"

#include <algorithm>
#include <array>
#include <list>

#include "core/log.hpp"
#include "core/progress.hpp"
#include "jobs/draw.hpp"
#include "jobs/film_identity.hpp"
#include "jobs/follower.hpp"
#include "jobs/phase.hpp"
#include "output/movie.hpp"
#include "scene/develop.hpp"
#include "scene/overlays.hpp"
#include "session/shown.hpp"
#include "session/storyboard.hpp"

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

// What stays fixed through a film, so that it does not flicker.
struct Look {
  std::vector<MapSample> samples;  // One a layer.
  bool on_light = false;
  double labelled_width = 0;
  OverlayStyle overlays;
  bool has_dark_overlays = false;
};

// Gives the settings the view and the nearest output of one of `count` frames that are spread over the whole film.
void stage_sample(uint64_t i, uint64_t count, Settings& settings, const Storyboard& storyboard, Follower& follower) {
  storyboard.stage(i == 0 ? 0 : i * (storyboard.frames() - 1) / (count - 1), settings);
  settings.position = std::round(settings.position);  // One output costs less than two.
  follower.aim(settings);
}

// The one pair of axes of a phase diagram's film. They are in the units shown at its start, whatever becomes of those.
class FilmAxes {
 public:
  FilmAxes(const Master& master, const Settings& settings, const Storyboard& storyboard, Follower& follower)
      : source_(master.source) {
    if (!has_phase(settings)) return;
    Settings start = settings, sampled = settings;
    storyboard.stage(0, start);
    sizes_ = sizes_of_units(start, source_.facts(start));
    const uint64_t count = std::min(frames_sampled, storyboard.frames());
    PhaseSpread spread;
    for (uint64_t i = count; i-- > 0;) {
      stage_sample(i, count, sampled, storyboard, follower);
      PhaseSpread own;
      survey_phase(master, sampled, own);
      const std::array growth = growth_of_units(sampled);
      for (size_t k = 0; k < own.size(); ++k)
        spread.at(k).include({own.at(k).least * growth.at(k), own.at(k).most * growth.at(k)});
    }
    const Facts facts = source_.facts(start);
    start.phase.axes = choose_axes(start, facts, spread);
    for (const DiagramAxis& axis : diagram_axes_of(start, facts)) drawn_.push_back(axis.drawn);
  }

  // Gives a frame's settings the axes, in the units of its own time.
  void give_to(Settings& settings) const {
    if (drawn_.empty()) return;
    const std::array growth = growth_of_units(settings);
    std::array axes{drawn_[0].stretch, drawn_[1].stretch};
    for (size_t k = 0; k < axes.size(); ++k)
      axes.at(k).range = {axes.at(k).range.low / growth.at(k), axes.at(k).range.high / growth.at(k)};
    settings.phase.axes = axes;
  }

  void label(Frame& frame) const {
    if (!frame.axes.empty()) frame.axes = drawn_;
  }

 private:
  std::array<double, 2> growth_of_units(const Settings& settings) const {
    const auto [x, y] = sizes_of_units(settings, source_.facts(settings));
    const auto steady = [](double ratio) { return std::abs(ratio - 1) < 1e-13 ? 1 : ratio; };
    return {steady(x / sizes_[0]), steady(y / sizes_[1])};
  }

  Source& source_;
  std::array<double, 2> sizes_{1, 1};
  std::vector<QuantityAxis> drawn_;  // None in a film of the picture.
};

// From frames across the whole film, whichever part of it is being made.
Look choose_look(const Master& master, Settings settings, const Storyboard& storyboard, Follower& follower,
                 const FilmAxes& axes) {
  const Style& style = settings.style;
  const bool fixed = style.range && style.scale != Scale::equalize && (style.shade_range || !style.shade);
  const uint64_t count = fixed ? 1 : std::min(frames_sampled, storyboard.frames());
  Progress progress("Choosing the movie's range", count);
  std::vector<std::vector<MapSample>> by_layer;
  Shot shot;
  for (uint64_t i = count; i-- > 0; progress.advance()) {  // Backward, to leave the first output loaded.
    stage_sample(i, count, settings, storyboard, follower);
    axes.give_to(settings);
    shot = shoot(master, settings);
    hold(settings.style.overlays, shot.frame.decorations.overlays);
    by_layer.resize(shot.frame.layers.size());
    for (size_t layer = 0; layer < by_layer.size(); ++layer) by_layer[layer].push_back(shot.frame.layers[layer].sample);
  }
  Look look{.labelled_width = shot.scene.labelled_width, .overlays = settings.style.overlays};
  for (const std::vector<MapSample>& samples : by_layer) look.samples.push_back(merge_samples(samples));
  restyle(shot.frame, shot.scene, look.samples);
  if (!shot.scene.style.bare) warn_of_guessed_labels(shot.scene);
  look.on_light = shot.frame.decorations.on_light;
  look.has_dark_overlays = shot.frame.decorations.overlays.on_light;
  return look;
}

// Draws the frames that any of the writers still lacks.
void make_frames(const Master& master, Settings settings, const Storyboard& storyboard, Span span,
                 std::list<MovieWriter>& writers, const ViewWriter& write_view) {
  Follower follower(master, std::exchange(settings.follow, false));
  const FilmAxes axes(master, settings, storyboard, follower);
  const Look look = choose_look(master, settings, storyboard, follower, axes);
  settings.style.overlays = look.overlays;
  const auto [least, most] = storyboard.positions_in(span.first, span.end, settings);
  follower.survey(settings, least, most);
  Progress progress("Making the movie", span.end - span.first);
  for (int64_t number = span.first; number < span.end; ++number, progress.advance()) {
    storyboard.stage(number, settings);
    follower.aim(settings);
    axes.give_to(settings);
    auto [scene, frame] = shoot(master, settings);
    scene.labelled_width = look.labelled_width;
    restyle(frame, scene, look.samples);
    axes.label(frame);
    frame.decorations.on_light = look.on_light;
    frame.decorations.overlays.on_light = look.has_dark_overlays;
    frame.canvas.dither = true;
    Picture picture = paint(frame);

    // A numbered frame carries its own view, with the film's range, for view-from.
    Settings own = settings;
    hold_ranges(own.style, frame);
    hold_axes(own.phase);
    const std::string view = write_view(own, master.source.facts(own));
    for (MovieWriter& writer : writers) {
      if (writer.next_frame() != number) continue;
      writer.add(&writer == &writers.back() ? std::exchange(picture, {}) : picture, view);
    }
  }
}

}  // namespace

void check_film(const Settings& settings, const Facts& facts) {
  if (!settings.panels.text.empty() && !has_phase(settings))
    throw usage_error("panels make a still figure; give no-panels for a movie");
  span_to_make(Storyboard(settings, facts), settings.film.frames);
}

void save_film(const Master& master, Settings settings, std::span<const std::string> paths,
               const ViewWriter& write_view) {
  const Facts facts = master.source.facts(settings);
  settings.mode = mode_of(settings, facts.info());
  const Storyboard storyboard(settings, facts);
  if (storyboard.is_default_turn()) {
    note("the movie makes one turn, in {} frames; see turntable and keyframe", storyboard.frames());
  }

  const auto [first, end] = span_to_make(storyboard, settings.film.frames);
  const std::string identity = write_view(settings, facts) + identity_of(settings, master.source, storyboard);
  const std::string defaults = write_view({}, facts);
  std::list<MovieWriter> writers;
  int64_t next = end;
  for (const std::string& path : paths) {
    const MovieOptions options{path, settings.film.fps, first, end, identity, defaults, settings.film.resume};
    next = std::min(next, writers.emplace_back(options).next_frame());
  }
  try {
    if (next < end) make_frames(master, settings, storyboard, {next, end}, writers, write_view);
  } catch (const Error& error) {
    if (error.fault() == Fault::cancelled) throw environment_error("the movie was interrupted");
    throw;
  }
  for (MovieWriter& writer : writers) writer.finish();
}

}  // namespace hubble
