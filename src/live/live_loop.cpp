#include "live/live_loop.hpp"

#include "commands/recorder.hpp"
#include "core/log.hpp"
#include "jobs/draw.hpp"
#include "jobs/halos.hpp"
#include "live/trip.hpp"
#include "session/framing.hpp"
#include "session/halo_view.hpp"
#include "session/preview.hpp"
#include "session/shown.hpp"

namespace hubble {
namespace {

using namespace std::chrono_literals;
using Contents = LiveState::Contents;

constexpr double pause_before_refining = 0.1;  // Seconds, as are these.
constexpr double long_job = 0.25;
constexpr double long_absorbing_job = 1;
constexpr double patience_after_cancel = 1;
constexpr double shortest_frame = 0.016;

}  // namespace

LiveLoop::LiveLoop(Session session, const Master& master, Turns& turns, TaskQueue& queue, Playback& playback,
                   LiveState& state)
    : master_(master),
      turns_(turns),
      queue_(queue),
      playback_(playback),
      state_(state),
      backlog_(std::move(session), master.source, state),
      refinement_(master),
      worker_([&queue] { queue.wake(); }) {}

void LiveLoop::run(Task first) {
  backlog_.add(std::move(first));
  start_job();
  show_preview();
  while (!is_closed()) {
    take_tasks();
    worker_.finish();
    move_by_itself();
    apply_tasks();
    if (has_quit()) break;
    if (worker_.is_idle() && start_job()) continue;
    if (job_ == Job::whole_frame && is_stale()) supersede_job();
    if (is_job_long() || is_paused()) answer_meanwhile();
    const LiveControls& controls = backlog_.session().controls;
    const bool is_moving = playback_.has_held_keys() || controls.playing || controls.trip;
    queue_.wait(worker_.is_idle() && (finish_ == Finish::rested || is_paused()) && !is_moving ? 1h : 5ms);
  }
  close();
}

void LiveLoop::close() {
  const bool is_by_command = has_quit();
  state_.post(&Contents::closed, true);
  worker_.cancel();
  write_record(backlog_.session());
  // A command may be in the middle of a file, which it has to finish or remove.
  if (job_ != Job::command) state_.post(&Contents::may_be_abandoned, true);
  if (!worker_.is_idle()) {
    while (!worker_.finish()) queue_.wait(100ms);
    write_record(backlog_.session());
  }
  if (is_by_command) backlog_.confirm(backlog_.batch());
}

// A preview that absorbs costs more than a sketch, and a sketch that is given up teaches nothing about the pace.
bool LiveLoop::is_job_long() const {
  const bool draws_absorption = is_drawing_ && has_absorber(backlog_.shown().settings);
  return !worker_.is_idle() && worker_.seconds() > (draws_absorption ? long_absorbing_job : long_job);
}

void LiveLoop::take_tasks() {
  for (Task& task : queue_.take_all()) {
    if (task.kind == Task::Kind::cancel) {
      cancel();
      task.answer.set_value("");
    } else {
      if (task.kind == Task::Kind::command && !is_paused()) drawing_ = Drawing::on;
      backlog_.add(std::move(task));
    }
  }
}

void LiveLoop::apply_tasks() {
  const size_t commands = backlog_.unconfirmed_commands();
  if (!backlog_.apply_waiting()) return;
  finish_ = Finish::stale;
  is_unseen_ = true;
  if (backlog_.unconfirmed_commands() == commands) return;
  resume();
  publish();
}

// A frame that is about to come anyway is left alone, so that a stray Esc does nothing.
void LiveLoop::cancel() {
  const bool runs_command = !worker_.is_idle() && job_ == Job::command;
  if (runs_command || is_job_long() || backlog_.unconfirmed_commands() > 0) {
    is_superseded_ = false;
    worker_.cancel();
  }
  backlog_.refuse_waiting_jobs(Error(Fault::cancelled, "the command was cancelled"), runs_command);
}

void LiveLoop::move_by_itself() {
  const bool is_playing = backlog_.session().controls.playing;
  if (!is_playing && !playback_.has_held_keys() && !backlog_.session().controls.trip) return playback_.rest();
  const bool is_shown = worker_.is_idle() && !backlog_.is_waiting() && (!is_stale() || is_paused());
  if (since_move_.seconds() < shortest_frame || !(is_shown || (is_job_long() && !is_playing))) return;
  since_move_ = {};
  backlog_.add(
      {.change = [move = playback_.advance(is_playing), now = state_.seconds()](Session& session, Source& source) {
        move(session, source);
        if (session.controls.trip) continue_trip(session, source.facts(session.settings).period, now);
        session.controls.last_move = now;
      }});
}

bool LiveLoop::start_job() {
  if (const Task* task = backlog_.begin_job()) {
    run_command(*task);
  } else if (is_paused()) {
    backlog_.confirm(backlog_.batch());
    return false;
  } else if (is_stale()) {
    draw_first_frame();
  } else if (finish_ == Finish::rested || seconds_at_rest() < pause_before_refining ||
             backlog_.session().controls.playing) {
    return false;
  } else if (!refinement_.is_done()) {
    refine();
  } else if (finish_ == Finish::refining && profile_keeper_.is_due()) {
    finish_ = Finish::profiled;
    renew_profile();
  } else if (lacks_halos()) {
    list_halos();
  } else {
    rest();
  }
  return true;
}

void LiveLoop::start(Job job, std::function<void()> work, Worker::Ending ending) {
  job_ = job;
  is_superseded_ = is_drawing_ = false;
  const auto in_context = [this, work = std::move(work), threads = backlog_.session().settings.threads] {
    const ContextScope scope(context_with_threads(threads));
    const Turn turn(turns_);
    if (turn.number() != std::exchange(last_turn_, turn.number()) + 1) refinement_.start_over();
    work();
  };
  worker_.start(in_context, [ending = std::move(ending)](const std::optional<Error>& failure) {
    if (failure && failure->fault() == Fault::bug) throw *failure;
    ending(failure);
  });
}

void LiveLoop::supersede_job() {
  if (worker_.is_idle() || worker_.is_cancelled()) return;
  is_superseded_ = true;
  worker_.cancel();
  if (job_ == Job::whole_frame) worker_.restart_clock();  // A sketch is about to come, and is better than a preview.
}

void LiveLoop::answer_meanwhile() {
  is_unseen_ |= backlog_.try_waiting();
  const bool is_unwanted = (is_stale() && is_drawing_) || (drawing_ == Drawing::just_cancelled && job_ == Job::frame &&
                                                           worker_.seconds() > patience_after_cancel);
  if (is_unwanted) supersede_job();
  // Playing goes from frame to frame, however slow, unless the view is moved during one.
  if (is_unseen_ && (is_stale() || !backlog_.session().controls.playing)) show_preview();
}

void LiveLoop::run_command(const Task& task) {
  const auto done = std::make_shared<std::pair<Session, std::string>>(backlog_.session(), "");
  start(
      Job::command, [this, done, job = task.job] { done->second = job(done->first, master_); },
      [this, done](const std::optional<Error>& failure) {
        const bool is_first = life_ == Life::starting;
        if (is_first) life_ = Life::begun;
        refinement_.unprepare();
        if (is_previewing_) finish_ = Finish::stale;
        if (failure && is_first && failure->fault() != Fault::cancelled) throw *failure;
        if (failure && is_closed()) return;
        profile_keeper_.adopt(done->first.settings, is_first);
        if (failure) {
          backlog_.fail_job(*failure);
          if (is_first) pause();
        } else if (backlog_.finish_job(std::move(done->first), std::move(done->second)) && !is_first) {
          finish_ = Finish::stale;
          is_unseen_ = true;
          resume();
        } else {
          publish();
          backlog_.confirm(backlog_.batch());
        }
      });
}

void LiveLoop::draw_first_frame() {
  finish_ = Finish::refining;
  try {
    Settings& settings = backlog_.session().settings;
    choose_drawable_view(settings, master_.source);
    range_keeper_.adjust(resolve(settings, master_.source.facts(settings)), settings);
  } catch (const Error& error) {
    return recover(error, backlog_.batch());
  }
  const auto drawn = std::make_shared<std::pair<Backlog::Batch, Frame>>(backlog_.batch(), Frame{});
  const auto draw = [this, drawn, is_moving = seconds_at_rest() < pause_that_ends_a_move,
                     is_playing = backlog_.session().controls.playing] {
    Settings& settings = drawn->first.session.settings;
    settle(master_, settings);
    refinement_.prepare(settings);
    is_drawing_ = true;
    drawn->second = refinement_.start(settings, is_moving);
    // A world of one reads in the background. More ranks would hold the frames up, so they wait for the rest.
    if (is_playing && master_.ranks.world().size() == 1) {
      master_.load_ahead(settings, refinement_.scene().interaction.layers);
    }
  };
  start(Job::frame, draw,
        [this, drawn, followed_at = backlog_.session().settings.followed_at](const std::optional<Error>& failure) {
          auto& [batch, frame] = *drawn;
          if (failure) return recover(*failure, batch);
          const Settings& settled = batch.session.settings;
          Settings& settings = backlog_.session().settings;
          if (settings.follow && settings.followed_at == followed_at && settled.followed_at != followed_at) {
            settings.camera.center = settled.camera.center;
            settings.followed_at = settled.followed_at;
          }
          if (settled.core && settled.core_of == settings.camera.halo) {
            settings.core = settled.core;
            settings.core_of = settled.core_of;
          }
          show(std::move(frame), settled);
          backlog_.confirm(std::move(batch));
        });
}

void LiveLoop::refine() {
  const auto frame = std::make_shared<Frame>();
  const auto draw = [this, frame] {
    is_drawing_ = true;
    *frame = refinement_.advance();
  };
  const Job job = refinement_.absorbs() ? Job::whole_frame : Job::frame;
  start(job, draw, [this, frame, settings = backlog_.session().settings](const std::optional<Error>& failure) {
    failure ? recover(*failure, {}) : show(std::move(*frame), settings);
  });
}

void LiveLoop::renew_profile() {
  const auto plot = std::make_shared<Plot>();
  const Settings settings = backlog_.session().settings;
  start(
      Job::frame, [this, plot, settings] { *plot = ProfileKeeper::measure(master_, settings); },
      [this, plot, settings](const std::optional<Error>& failure) {
        refinement_.unprepare();
        if (!failure) profile_keeper_.renew(std::move(*plot), settings);
        if (failure && failure->fault() != Fault::cancelled) warn("{}", failure->what());
        publish();
      });
}

bool LiveLoop::lacks_halos() {
  const Settings& settings = backlog_.session().settings;
  const Facts facts = master_.source.facts(settings);
  if (has_halos(settings, facts) && !facts.halos)
    return sought_halos_ != std::pair(settings.halos, static_cast<size_t>(settings.position));
  sought_halos_.reset();
  return false;
}

void LiveLoop::list_halos() {
  const Settings& settings = backlog_.session().settings;
  sought_halos_ = {settings.halos, static_cast<size_t>(settings.position)};
  start(
      Job::reading_ahead, [this, settings] { halos_of(master_, settings); },
      [this](const std::optional<Error>& failure) {
        refinement_.unprepare();
        if (failure && failure->fault() != Fault::cancelled) report(Severity::error, failure->what());
        publish();
      });
}

void LiveLoop::rest() {
  finish_ = Finish::rested;
  try {
    write_record(backlog_.session());
  } catch (const Error& error) {
    warn("{}", error.what());  // It is tried again at the next rest, and at the end.
  }
  start(
      Job::reading_ahead,
      [this, settings = backlog_.session().settings] {
        refinement_.explain_blanks();
        master_.load_ahead(settings, refinement_.scene().interaction.layers);
      },
      [](const std::optional<Error>&) {});  // Whoever needs those particles meets the failure again.
}

void LiveLoop::show(Frame frame, const Settings& settings) {
  range_keeper_.shown(refinement_.scene(), frame, settings.position);
  LiveControls& controls = backlog_.session().controls;
  controls.shown_colormap = frame.layers[0].coloring.colormap.name;
  controls.shown_scale = frame.layers[0].coloring.stretch.scale;
  backend_ = refinement_.backend();
  life_ = Life::shown;
  drawing_ = Drawing::on;
  first_slow_batch_.reset();
  if (refinement_.is_done()) last_exact_ = settings;
  publish();
  // A preview of a later view is not replaced by the frame of an earlier one, which would make the picture jump back.
  const bool is_latest = !is_stale() && backlog_.shown().settings == backlog_.session().settings;
  if (is_previewing_ && !is_latest) {
    finish_ = Finish::stale;
    return;
  }
  is_previewing_ = false;
  if (is_latest) is_unseen_ = false;
  state_.post(std::move(frame));
}

void LiveLoop::recover(const Error& error, Backlog::Batch batch) {
  const bool was_cancelled = error.fault() == Fault::cancelled;
  if (error.fault() == Fault::bug) throw error;
  finish_ = Finish::stale;
  if (was_cancelled && is_closed()) return;
  if (was_cancelled && is_superseded_) {
    if (!first_slow_batch_ && batch.commands > 0) first_slow_batch_ = std::move(batch);
    if (drawing_ == Drawing::just_cancelled) pause();
    return;
  }
  if (auto slow = std::exchange(first_slow_batch_, std::nullopt); slow && was_cancelled) batch = std::move(*slow);
  drawing_ = was_cancelled ? Drawing::just_cancelled : Drawing::on;
  refinement_.unprepare();
  if (was_cancelled ? batch.commands > 0 : batch.tasks > 0) {
    backlog_.take_back(batch, error);
    is_unseen_ = true;
    if (was_cancelled && life_ != Life::shown) pause();
  } else if (was_cancelled) {
    pause();
  } else if (life_ == Life::shown) {
    report(Severity::error, error.what());
    if (last_exact_) {
      backlog_.return_to(*std::exchange(last_exact_, std::nullopt));
    } else {
      pause();
    }
  } else {
    throw error;
  }
  backlog_.session().controls.playing = false;
  publish();
}

void LiveLoop::pause() {
  apply_tasks();
  drawing_ = Drawing::paused;
  first_slow_batch_.reset();
  note("drawing has stopped; until the next command, the picture is a preview");
}

void LiveLoop::resume() {
  if (is_paused()) drawing_ = Drawing::on;
}

void LiveLoop::show_preview() {
  is_unseen_ = false;
  try {
    const ContextScope scope(context_with_threads(backlog_.shown().settings.threads));
    Frame frame = draw_preview(backlog_.shown().settings, master_.source);
    is_previewing_ = true;
    publish();
    state_.post(std::move(frame));
  } catch (const Error& error) {
    if (error.fault() == Fault::bug) throw;  // Any other error is reported by the job that meets it.
  }
}

// Whoever waits for an answer may look at the status and the script next, so this comes before any answer.
void LiveLoop::publish() {
  Status status = status_of(backlog_.shown(), master_, state_.get(&Contents::status)->halos);
  status.backend = name_of(backend_);
  profile_keeper_.check(backlog_.session().settings);
  status.plot = state_.get(&Contents::plot);
  if (status != *state_.get(&Contents::status)) {
    state_.post(&Contents::status, std::make_shared<const Status>(std::move(status)));
  }
  state_.post(&Contents::session, std::make_shared<const Session>(backlog_.shown()));
  if (std::string script = recorded_script(backlog_.session()); script != state_.get(&Contents::script)) {
    state_.post(&Contents::script, std::move(script));
  }
}

}  // namespace hubble
