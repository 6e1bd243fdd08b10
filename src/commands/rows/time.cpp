// Series and films.
#include <algorithm>

#include "commands/rows/rows.hpp"
#include "core/text.hpp"
#include "session/framing.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;
using arguments::text_of;

constexpr uint64_t most_frames = 10'000'000;
constexpr size_t most_keyframes = 10'000;
constexpr double seconds_between_keyframes = 3;

double last_position(const Session& session, Source& source) {
  return source.timeline(session.settings).last_position();
}

Option outputs_of_sample() {
  Option option = count({"outputs", "N", "Makes the sample galaxy a series of N outputs", costly},
                        HUBBLE_SETTING(sample_outputs), 1, 100'000);
  option.parse = [parse = option.parse](const Command& c) {
    return Action{[set = parse(c).change](Session& session, Source& source) {
      set(session, source);
      if (source.is_generated()) {
        session.settings.position = std::min(session.settings.position, last_position(session, source));
      }
    }};
  };
  return option;
}

Action go_to_time(const Command& command) {
  return {[time = arguments::number(command.argument)](Session& session, Source& source) {
    if (source.is_generated() && source.timeline(session.settings).size() == 1) {
      session.settings.sample_time = time;
    } else {
      session.settings.position = source.timeline(session.settings).position_at(time);
    }
  }};
}

Action go_to_position(const Command& command) {
  const bool last = arguments::is_word(command.argument, "last");
  return {[last, position = last ? 0 : arguments::number(command.argument)](Session& session, Source& source) {
    if (position < 0 || position > last_position(session, source)) {
      throw usage_error("the outputs are numbered from 0 to {}, and not {}", last_position(session, source), position);
    }
    session.settings.position = last ? last_position(session, source) : position;
  }};
}

Action step(const Command& command) {
  return {[by = command.argument.empty() ? 1 : std::trunc(arguments::number(command.argument))](Session& session,
                                                                                                Source& source) {
    double& position = session.settings.position;
    position =
        std::clamp((by > 0 ? std::floor(position) : std::ceil(position)) + by, 0.0, last_position(session, source));
    session.controls.playing = false;
  }};
}

Option follow() {
  Option option =
      toggle({"follow", "", "Keeps the centre on the core of the halo that center named, or on the marked particles"},
             HUBBLE_SETTING(follow));
  option.parse = [](const Command& c) {
    return Action{[on = arguments::toggle(c.argument)](Session& session, Source&) {
      session.settings.follow = on;
      session.settings.followed_at.reset();
    }};
  };
  return option;
}

Action add_keyframe(const Command& command) {
  if (arguments::is_off(command.argument)) return HUBBLE_SETTING(film.keyframes).set({});
  std::optional<double> seconds;
  if (!command.argument.empty()) seconds = arguments::number(command.argument);
  return {[seconds](Session& session, Source& source) {
    Settings& settings = session.settings;
    std::vector<Keyframe>& keyframes = settings.film.keyframes;
    if (keyframes.size() == most_keyframes) throw usage_error("a flight has at most {} keyframes", most_keyframes);
    const double at = seconds.value_or(keyframes.empty() ? 0 : keyframes.back().seconds + seconds_between_keyframes);
    choose_view(session.settings, source);
    std::erase_if(keyframes, [&](const Keyframe& keyframe) { return keyframe.seconds == at; });
    keyframes.insert(std::ranges::upper_bound(keyframes, at, {}, &Keyframe::seconds),
                     {at, settings.camera, settings.position, settings.sample_time});
  }};
}

Option positive(Row row, Slot<double> slot, double least, double most) {
  return setting(
             row, Argument::number,
             [=](const Session& s) { return slot.read(s) == 0 ? row.off : text_of(slot.read(s)); },
             [=](const Command& c) {
               if (*row.off != 0 && arguments::is_word(c.argument, row.off)) return slot.set(0);
               const double value = arguments::number(c.argument);
               if (value < least || value > most)
                 throw usage_error("'{}' should be from {} to {}", c.argument, least, most);
               return slot.set(value);
             })
      .with(&Option::limits, Option::Limits{least, most});
}

}  // namespace

FrameSpan span_of(const std::string& text, const char* one, const char* many, uint64_t most) {
  if (arguments::is_word(text, "all")) return {};
  const std::vector<std::string_view> ends = split(text, ':');
  if (ends.size() != 2) throw usage_error("'{}' should be A:B, for the {} from A to B-1", text, many);
  FrameSpan span{ends[0].empty() ? 0 : arguments::count(ends[0], 0, most)};
  if (!ends[1].empty()) span.end = arguments::count(ends[1], 0, most);
  if (span.end && *span.end <= span.first) throw usage_error("'{}' is no {} at all; B should be above A", text, one);
  return span;
}

std::string text_of_span(const FrameSpan& span) {
  return span == FrameSpan{} ? "all" : fmt::format("{}:{}", span.first, span.end ? std::to_string(*span.end) : "");
}

std::vector<Option> series() {
  return {
      outputs_of_sample(),
      setting(
          {"at", "OUTPUT", "The place in the series, from 0 to last; 2.5 is half way between two outputs",
           unrecorded | of_time | picks_output},
          Argument::number, [](const Session& s) { return text_of(s.settings.position); }, go_to_position),
      command(
          {"time", "T", "The place in the series by the file's time, or the sample galaxy's time", picks_output, "off"},
          go_to_time)
          .with(&Option::replaces, "at"),
      command({"step", "[N]", "Goes on by one output, or by N", optional | unrecorded | picks_output}, step)
          .shown_as(Control::elsewhere),
      toggle({"play", "", "Plays the keyframes, or else the series, in the window", unrecorded},
             HUBBLE_SLOT(controls.playing)),
  };
}

std::vector<Option> film() {
  return {
      follow(),
      setting({"keyframe", "[SECONDS]",
               "Adds the view and time to the flight, 3 s after the last unless given; none clears it",
               optional | repeats, "none"},
              Argument::text, {}, add_keyframe),
      count({"turntable", "N", "A movie makes one turn in N frames", 0, "off"}, HUBBLE_SETTING(film.turntable), 1,
            most_frames),
      count({"substeps", "N", "A movie's frames from one output to the next", 0, "auto"}, HUBBLE_SETTING(film.substeps),
            1, 100'000),
      positive({"duration", "SECONDS", "A movie's length", 0, "auto"}, HUBBLE_SETTING(film.duration), 0.001, 100'000),
      positive({"fps", "N", "A movie's frames a second"}, HUBBLE_SETTING(film.fps), 0.01, 1000),
      setting(
          {"frames", "A:B", "Makes only the frames from A to B-1; the first is 0", 0, "all"}, Argument::text,
          [](const Session& s) { return text_of_span(s.settings.film.frames); },
          [](const Command& c) {
            return HUBBLE_SETTING(film.frames).set(span_of(c.argument, "frame", "frames", most_frames));
          }),
      toggle({"resume", "", "Keeps the frames that an interrupted run of the same movie finished"},
             HUBBLE_SETTING(film.resume)),
  };
}

}  // namespace hubble::rows
