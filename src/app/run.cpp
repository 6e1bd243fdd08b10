#include "app/run.hpp"

#include <algorithm>
#include <chrono>

#include "app/benchmark.hpp"
#include "app/opening.hpp"
#include "commands/options.hpp"
#include "commands/recorder.hpp"
#include "commands/runner.hpp"
#include "commands/saved_view.hpp"
#include "core/cancel.hpp"
#include "core/log.hpp"
#include "core/terminal.hpp"
#include "jobs/info.hpp"
#include "jobs/save.hpp"

namespace hubble {
namespace {

void print(const Outcome& outcome) {
  if (!outcome.text.empty()) print_result(outcome.text);
}

bool is_live(const Agenda& agenda, const FrontEnds& front_ends) {
  const LaunchOptions& launch = agenda.launch;
  if (launch.serve) {
    front_ends.require_server();
    return true;
  }
  if (launch.window == WindowWish::on && !front_ends.has_display()) {
    throw environment_error("no window can be opened here; save a picture with -o, or use --serve");
  }
  return launch.window == WindowWish::on ||
         (launch.window == WindowWish::automatic && !agenda.has_result && front_ends.has_display());
}

// Several files or a turntable, with nothing but stills to save, may not be what was meant.
void mention_unused_motion(const Session& checked, std::span<const Step> steps, Source& source) {
  const auto saves = [](const Step& step) { return !step.action.saves.empty(); };
  const auto films = [&](const Step& step) { return saves(step) && is_movie(output_format(step.action.saves)); };
  const auto picks = [](const Step& step) { return step.option->has(Option::picks_output); };
  if (std::ranges::any_of(steps, films) || !checked.launch.script.empty()) return;
  if (checked.settings.film.turntable > 0 && std::ranges::any_of(steps, saves)) {
    warn("turntable needs a movie: NAME.mp4 or NAME%04d.png");
  }
  if (const size_t outputs = source.timeline(checked.settings).size();
      outputs > 1 && std::ranges::none_of(steps, picks)) {
    note("this is the first of {} outputs; --at chooses another, and -o NAME.mp4 films them all", outputs);
  }
}

// The `opening` is for a person's eyes. A server keeps it for the first page, since a program may come in its place.
void show_live(const Master& master, const Session& session, std::vector<Step> steps, const std::vector<Step>& opening,
               const FrontEnds& front_ends) {
  if (!session.launch.serve) steps.insert(steps.end(), opening.begin(), opening.end());
  LiveView live(master, session, std::move(steps));
  if (session.launch.serve) {
    front_ends.server(live, *session.launch.serve, session.launch.listen, [&] {
      // The page waits a little, so that it does not flash the picture that the opening replaces.
      if (!opening.empty()) live.run_together(opening).wait_for(std::chrono::seconds(4));
    });
  } else {
    front_ends.window(live);
  }
  live.finish(front_ends.abandon);
}

}  // namespace

void run_agenda(Agenda agenda, Ranks& ranks, const FrontEnds& front_ends) {
  const bool ends_live = is_live(agenda, front_ends);
  const LaunchOptions& launch = agenda.launch;
  const Stopwatch since_start;
  const bool is_portrait = add_portrait(agenda);
  Source source(agenda.files, ranks.inputs());
  source.add_inputs(agenda.inputs);
  const Master master{source, ranks};
  Session session{.launch = launch};

  std::vector<Step> steps = agenda.steps;
  steps.insert(steps.end(), agenda.outputs.begin(), agenda.outputs.end());
  check_record_path(session, source);
  const Session checked = check_steps(session, steps, source);
  if (!ends_live) mention_unused_motion(checked, steps, source);

  if (launch.info || launch.benchmark > 0) {
    run_steps(session, agenda.steps, master, print);
    if (launch.info) {
      print_result(describe_snapshot(master, session.settings, launch.json ? InfoStyle::json : InfoStyle::text));
    }
    if (launch.benchmark > 0) print_result(run_benchmark(master, session.settings, launch.benchmark, since_start));
    steps = agenda.outputs;
  }
  if (ends_live) {
    return show_live(master, session, std::move(steps), opening_steps(agenda, checked.settings), front_ends);
  }

  try {
    run_steps(session, steps, master, print, Sequel::none);
  } catch (const Error&) {
    write_record(session);
    throw;
  }
  if (!agenda.has_result) {
    const ContextScope scope(context_with_threads(session.settings.threads));
    // Scripts know the picture of a run with no file by this name.
    const std::string name = save_under_new_name(master, session.settings, view_writer(options()), Sequel::none,
                                                 is_portrait ? "galaxy" : "");
    note("{}wrote {}", launch.window == WindowWish::off ? "" : "there is no display; ", name);
    if (launch.window != WindowWish::off) note("--serve shows the live viewer in a browser");
  }
  write_record(session);
  throw_if_cancelled();
}

}  // namespace hubble
