#include "live/live_view.hpp"

#include <algorithm>

#include "commands/options.hpp"
#include "commands/recorder.hpp"
#include "commands/runner.hpp"
#include "commands/saved_view.hpp"
#include "core/reporter.hpp"
#include "core/terminal.hpp"
#include "core/text.hpp"
#include "image/raster.hpp"
#include "jobs/panels.hpp"
#include "jobs/save.hpp"
#include "live/gestures.hpp"
#include "live/live_loop.hpp"
#include "live/trip.hpp"
#include "session/framing.hpp"

namespace hubble {
namespace {

using namespace std::chrono_literals;
using Contents = LiveState::Contents;

bool is_usable(Cursor cursor) { return std::abs(cursor.x) < 1e3 && std::abs(cursor.y) < 1e3; }

// What the header shows to be wrong is refused at once, without waiting for the ranks.
void check_drawable(Settings& settings, Source& source) {
  choose_drawable_view(settings, source);
  resolve(settings, source.facts(settings));
}

// It comes to an empty picture if the work fails, or is never done.
class PromisedPicture {
 public:
  ~PromisedPicture() { give({}); }
  std::future<Picture> future() { return promise_.get_future(); }

  void keep(const std::function<Picture()>& draw) {
    try {
      give(draw());
    } catch (...) {
      give({});
      throw;
    }
  }

 private:
  void give(Picture picture) {
    if (!std::exchange(is_given_, true)) promise_.set_value(std::move(picture));
  }

  std::promise<Picture> promise_;
  bool is_given_ = false;
};

}  // namespace

struct LiveView::State {
  // The ranks may go on reading ahead, or waking a GPU, in this view's context.
  ~State() {
    if (finished.valid()) finished.wait();
    if (reporter) reporter->disconnect();
  }

  void close() {
    state.post(&Contents::closed, true);
    queue.close();
  }

  // Shows a command's result, and prints it too unless a browser asked for it.
  void tell(const Outcome& outcome, Caller caller) {
    const std::string& text = outcome.text;
    if (outcome.plot) {
      state.post(&Contents::plot, std::make_shared<const Plot>(*outcome.plot));
    } else if (!text.empty()) {
      if (caller != Caller::web) print_result(text);
      state.post(Severity::note, text.ends_with('\n') ? text.substr(0, text.size() - 1) : text);
    }
  }

  Task task_for(Step step) {
    Task task{step.option->has(Option::interrupts) ? Task::Kind::cancel : Task::Kind::command};
    if (step.action.work) {
      task.job = [this, step = std::move(step)](Session& session, const Master& master) {
        const Outcome outcome = hubble::run(session, step, master);
        tell(outcome, step.command.caller);
        return outcome.text;
      };
    } else {
      task.change = [this, step = std::move(step)](Session& session, Source& source) {
        run_quick(session, step, source);
        begin_trip(session, state.seconds());
        blame(step.command, [&] { check_drawable(session.settings, source); });
      };
    }
    return task;
  }

  Task first_task(Session start, std::vector<Step> steps) {
    return {.kind = Task::Kind::command,
            .job = [this, start = std::move(start), steps = std::move(steps)](Session& session, const Master& master) {
              session = start;
              run_steps(session, steps, master, [&](const Outcome& outcome) { tell(outcome, Caller::script); });
              if (session.controls.quit) return std::string();
              choose_drawable_view(session.settings, master.source);
              session.history.home = session.settings.camera;
              session.history.undo.clear();
              record_changes(session);
              return std::string();
            }};
  }

  // It takes a copy of the settings, since looking at the figure must not move the view.
  Picture second_picture(const Master& master, Settings settings) {
    if (has_phase(settings)) return diagram.draw(master, std::move(settings));
    if (settings.panels.text.empty()) return {};
    check_panels(settings, OutputFormat::png, Size::largest_side / 2);
    return rasterize(draw_panels(master, settings));
  }

  // Gestures that follow one another closely are undone together.
  void move(std::function<void(Session&, Source&)> change) {
    queue.put({.change = [change = std::move(change), now = state.seconds()](Session& session, Source& source) {
      const Viewpoint before = session.settings.camera;
      change(session, source);
      const bool is_new = now - std::exchange(session.controls.last_move, now) > pause_that_ends_a_move;
      if (is_new && session.settings.camera != before) session.history.remember(before);
    }});
  }
  void gesture(gestures::Gesture change) {
    move([change = std::move(change)](Session& session, Source& source) { change(session.settings, source); });
  }

  Turns own_turns;  // For ranks that nobody else uses.
  TaskQueue queue;
  Playback playback;
  LiveState state;
  DiagramKeeper diagram;
  std::shared_ptr<Reporter> reporter;
  std::optional<std::stop_callback<std::function<void()>>> close_on_stop;
  std::future<void> finished;
};

LiveView::LiveView(const Master& master, Session session, std::vector<Step> startup, Turns* turns)
    : state_(std::make_unique<State>()) {
  State& s = *state_;
  Session checked = check_steps(session, startup, master.source);
  checked.history.home = checked.settings.camera;
  s.state.post(&Contents::size, checked.settings.size);
  s.state.post(&Contents::status, std::make_shared<const Status>(status_of(checked, master)));
  s.state.post(&Contents::session, std::make_shared<const Session>(checked));

  const ContextScope scope(LocalContext::current());
  LocalContext& context = LocalContext::current();
  context.reporter = s.reporter = std::make_shared<Reporter>(
      Feedback{[&s](Severity severity, const std::string& text) { s.state.post(severity, text); },
               [&s](const std::optional<ProgressReport>& progress) { s.state.post(&Contents::progress, progress); }},
      context.reporter);
  s.close_on_stop.emplace(std::exchange(context.stop, {}), [&s] { s.close(); });
  auto loop = [&s, master, &turns = turns != nullptr ? *turns : s.own_turns, checked = std::move(checked),
               first = s.first_task(std::move(session), std::move(startup))]() mutable {
    const std::unique_ptr<State, void (*)(State*)> closer(&s, [](State* state) { state->close(); });
    LiveLoop(std::move(checked), master, turns, s.queue, s.playback, s.state).run(std::move(first));
  };
  s.finished = std::async(std::launch::async, in_this_context(std::move(loop)));
}

LiveView::~LiveView() { close(); }

std::future<std::string> LiveView::run(std::string_view line, Caller caller) {
  std::promise<std::string> answer;
  try {
    if (const auto command = parse_command(line, caller)) {
      return state_->queue.put(state_->task_for(options().compile(*command)));
    }
    answer.set_value("");
  } catch (const Error& error) {
    state_->reporter->say(Severity::error, error.what(), false);
    answer.set_exception(std::current_exception());
  }
  return answer.get_future();
}

std::future<std::string> LiveView::run_together(std::vector<Step> steps) {
  Task task{Task::Kind::command};
  if (std::ranges::any_of(steps, [](const Step& step) { return step.action.work != nullptr; })) {
    task.job = [steps = std::move(steps)](Session& session, const Master& master) {
      check_steps(session, steps, master.source);
      run_steps(session, steps, master, [](const Outcome&) {});
      return std::string();
    };
  } else {
    task.change = [steps = std::move(steps)](Session& session, Source& source) {
      for (const Step& step : steps) run_quick(session, step, source);
      check_drawable(session.settings, source);
    };
  }
  return state_->queue.put(std::move(task));
}

void LiveView::turn(Cursor from, Cursor to) {
  if (is_usable(from) && is_usable(to)) state_->gesture(gestures::turn(from, to));
}

void LiveView::pan(Cursor from, Cursor to) {
  if (is_usable(from) && is_usable(to)) state_->gesture(gestures::pan(from, to));
}

void LiveView::zoom(Cursor about, double factor) {
  if (is_usable(about) && std::isnormal(factor) && factor > 0) state_->gesture(gestures::zoom(about, factor));
}

void LiveView::center_on(Cursor cursor) {
  const Size pixels = size();
  run(fmt::format("center-at {},{}", cursor.x * pixels.width, cursor.y * pixels.height), Caller::window);
}

void LiveView::hover(Cursor cursor) {
  if (!is_usable(cursor) || status()->plugins.empty()) return;
  state_->move([move = gestures::move_lens(cursor)](Session& session, Source& source) {
    if (session.controls.lens_follows) move(session.settings, source);
  });
}

void LiveView::resize(Size size) {
  size = {std::clamp(size.width, 1, Size::largest_side), std::clamp(size.height, 1, Size::largest_side)};
  state_->state.post(&Contents::size, size);
  state_->gesture([=](Settings& settings, Source&) { settings.size = size; });
}

KeyEffect LiveView::press(std::string_view name, Caller caller) {
  const Key* key = find_key(name);
  if (key == nullptr) return KeyEffect::none;
  if (!key->is_held) {
    run(key->command, caller);
  } else if (Playback::Change step = state_->playback.press(*key)) {
    state_->move(std::move(step));  // A tap may be over before the next frame.
  }
  return key->effect;
}

void LiveView::release(std::string_view name) {
  for (const Key& key : keys()) {
    // Shift may have changed the key's name since it was pressed.
    if (key.is_held && lower(key.name) == lower(name)) state_->playback.release(key);
  }
}

Size LiveView::size() const { return state_->state.get(&Contents::size); }
std::shared_ptr<const Frame> LiveView::frame() const { return state_->state.get(&Contents::frame); }
std::shared_ptr<const Status> LiveView::status() const { return state_->state.get(&Contents::status); }
std::shared_ptr<const Session> LiveView::session() const { return state_->state.get(&Contents::session); }
std::optional<ProgressReport> LiveView::progress() const { return state_->state.get(&Contents::progress); }
std::vector<Message> LiveView::messages(uint64_t after) const { return state_->state.messages(after); }
std::string LiveView::recorded_script() const { return state_->state.get(&Contents::script); }
uint64_t LiveView::changes() const { return state_->state.get(&Contents::changes); }
bool LiveView::closed() const { return state_->state.get(&Contents::closed); }
void LiveView::close() { state_->close(); }

std::string LiveView::probe(Cursor cursor) const {
  const std::shared_ptr<const Frame> shown = frame();
  return shown ? reading_at(*shown, cursor) : "";
}

std::future<std::string> LiveView::encode(OutputFormat format) {
  return state_->queue.put({.kind = Task::Kind::command, .job = [format](Session& session, const Master& master) {
                              return hubble::encode(master, session.settings, format, view_writer(options()));
                            }});
}

std::future<Picture> LiveView::figure() {
  const auto promised = std::make_shared<PromisedPicture>();
  std::future<Picture> figure = promised->future();
  state_->queue.put(
      {.kind = Task::Kind::command, .job = [promised, &s = *state_](Session& session, const Master& master) {
         promised->keep([&] { return s.second_picture(master, session.settings); });
         return std::string();
       }});
  return figure;
}

void LiveView::select(Cursor from, Cursor to, Selecting selecting, Caller caller) {
  if (is_usable(from) && is_usable(to)) run(state_->diagram.command_for(from, to, selecting), caller);
}

uint64_t LiveView::wait_for_change(uint64_t seen, std::chrono::milliseconds most) const {
  return state_->state.wait_for_change(seen, most);
}

void LiveView::set_listener(std::function<void()> listener) { state_->state.set_listener(std::move(listener)); }

void LiveView::finish(const std::function<void()>& abandon) {
  close();
  if (!state_->finished.valid()) return;
  while (state_->finished.wait_for(1s) != std::future_status::ready) {
    if (abandon && state_->state.get(&Contents::may_be_abandoned)) abandon();
  }
  state_->finished.get();
}

}  // namespace hubble
