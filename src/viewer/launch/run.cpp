#include "viewer/launch/run.hpp"

#include <algorithm>
#include <cstdio>

#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "viewer/info.hpp"
#include "viewer/launch/benchmark.hpp"
#include "viewer/recorder.hpp"
#include "viewer/save.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

struct Describe {
  InfoStyle style;
  std::string run(Engine& engine) const { return describe_snapshot(engine.world(), engine.shard().snapshot(), style); }
};

std::string read_standard_input() {
  std::string text;
  for (int c = 0; (c = std::getchar()) != EOF;) {
    text += static_cast<char>(c);
    if (c == 0) break;  // It is no script, and may have no end.
  }
  return text;
}

std::vector<Step> script_steps(const std::string& path) {
  if (path.empty()) return {};
  const bool piped = path == "-";
  std::vector<Step> steps = compile(parse_commands(piped ? read_standard_input() : read_text_file(path), Caller::script,
                                                   piped ? "standard input" : path));
  const auto quit = std::ranges::find(steps, find_option("quit"), &Step::option);
  if (quit != steps.end()) steps.erase(quit + 1, steps.end());
  return steps;
}

bool writes_file(const Step& step) { return step.action.work && step.option->has(Option::writes); }

bool gives_result(const Step& step) {
  const bool prints = step.action.work && step.option->has(Option::unrecorded) && step.option->topic != Topic::view;
  return prints || writes_file(step);
}

// Flags that save come last, after the script and the benchmark.
std::vector<Step>::iterator first_output(std::vector<Step>& steps) {
  return std::ranges::find_if(steps, [](const Step& step) { return step.option >= find_option("write"); });
}

bool is_save(const Step& step) { return step.option->name == "save" && step.action.work; }

// Several files or a turntable, with nothing but stills to save, may not be what was meant.
void mention_unused_motion(Viewer& viewer, std::span<const Step> steps) {
  const auto has = [&](std::string_view name) {
    return std::ranges::count(steps, find_option(name), &Step::option) > 0;
  };
  const auto is_film = [](const Step& step) { return is_save(step) && is_movie(output_format(step.command.argument)); };
  if (std::ranges::any_of(steps, is_film) || !viewer.settings().job.script.empty()) return;
  viewer.rehearse(steps, [&] {
    if (viewer.settings().film.turntable > 0 && has("save")) warn("turntable needs a movie: NAME.mp4 or NAME%04d.png");
    if (viewer.timeline().size() > 1 && !has("at") && !has("time") && !has("step")) {
      note("this is the first of {} outputs; --at chooses another, and -o NAME.mp4 films them all",
           viewer.timeline().size());
    }
  });
}

// Saves that follow one another share their frame.
void run_batch(Viewer& viewer, std::span<const Step> steps, Recorder& recorder, bool ends_run) {
  while (!steps.empty()) {
    const size_t saves = std::ranges::find_if_not(steps, is_save) - steps.begin();
    if (saves == 0) {
      recorder.run(steps.front());
      if (steps.front().command.caller != Caller::script) viewer.settings().home = viewer.settings().camera;
    } else {
      std::vector<std::string> paths;
      for (const Step& step : steps.first(saves)) paths.push_back(step.command.argument);
      blame(steps.front().command, [&] { save(viewer, paths, ends_run && saves == steps.size()); });
    }
    steps = steps.subspan(std::max<size_t>(saves, 1));
  }
}

void run_live(Viewer& viewer, std::vector<Step> steps, const FrontEnds& front_ends) {
  const Errand job = viewer.settings().job;
  LiveView live(viewer, std::move(steps));
  if (job.serve) {
    front_ends.server(live, *job.serve, job.listen);
  } else {
    front_ends.window(live);
  }
  live.finish(front_ends.abandon);
}

}  // namespace

void run_agenda(Viewer& viewer, std::vector<Step> steps, const FrontEnds& front_ends) {
  for (const Step& step : steps) {
    if (step.option->has(Option::launches)) viewer.run(step);
  }
  std::erase_if(steps, [](const Step& step) { return step.option->has(Option::launches); });
  const Errand job = viewer.settings().job;
  if (job.json && !job.info && job.benchmark == 0) throw usage_error("--json goes with --info");
  if (job.serve) front_ends.require_server();
  if (job.window == WindowWish::on && !job.serve && !front_ends.has_display()) {
    throw environment_error("no window can be opened here; save a picture with -o, or use --serve");
  }
  const bool has_task =
      job.info || job.benchmark > 0 || !job.script.empty() || std::ranges::any_of(steps, gives_result);

  const Stopwatch since_start;
  const std::vector<Step> script = script_steps(job.script);
  const size_t outputs_from = first_output(steps) - steps.begin() + script.size();
  steps.insert(first_output(steps), script.begin(), script.end());
  viewer.rehearse(steps);
  Recorder::check_path(viewer);

  const bool is_live = job.serve || job.window == WindowWish::on ||
                       (job.window == WindowWish::automatic && !has_task && front_ends.has_display());
  if (!is_live) mention_unused_motion(viewer, steps);
  if (is_live && !job.info && job.benchmark == 0) return run_live(viewer, std::move(steps), front_ends);

  Recorder recorder(viewer);
  const std::span<const Step> all(steps);
  const bool has_middle = job.info || job.benchmark > 0;
  if (has_middle) {
    run_batch(viewer, all.first(outputs_from), recorder, false);
    if (job.info) viewer.print(viewer.ask(Describe{job.json ? InfoStyle::json : InfoStyle::text}));
    if (job.benchmark > 0) viewer.print(run_benchmark(viewer, job.benchmark, since_start.seconds()));
  }
  run_batch(viewer, all.subspan(has_middle ? outputs_from : 0), recorder, !is_live);
  if (is_live) return run_live(viewer, {}, front_ends);
  if (!has_task) {
    const std::string name = save_under_new_name(viewer, true);
    note("{}wrote {}", job.window == WindowWish::off ? "" : "there is no display; ", name);
  }
  recorder.write();
}

}  // namespace hubble
