// The loop of a live view. It alone changes the session, and it never waits for the ranks: whatever needs them is a job
// for its worker. While a job takes long, the loop answers input with previews of the source's sample.
#pragma once

#include <atomic>
#include <optional>

#include "core/turns.hpp"
#include "live/backlog.hpp"
#include "live/playback.hpp"
#include "live/profile_keeper.hpp"
#include "live/range_keeper.hpp"
#include "live/refinement.hpp"
#include "live/task_queue.hpp"
#include "live/worker.hpp"

namespace hubble {

// Gestures that are closer in time are one move: it is drawn as moving, and undone as a whole.
inline constexpr double pause_that_ends_a_move = 0.4;  // Seconds.

class LiveLoop {
 public:
  // The session is shown until the job of the first task has made the real one.
  LiveLoop(Session session, const Master& master, Turns& turns, TaskQueue& queue, Playback& playback, LiveState& state);
  ~LiveLoop() { worker_.cancel(); }
  LiveLoop(const LiveLoop&) = delete;
  LiveLoop& operator=(const LiveLoop&) = delete;

  // Returns when the view closes. Throws errors that leave nothing to show.
  void run(Task first);

 private:
  enum class Job {
    command,
    frame,
    whole_frame,  // A step of refinement that may be long, and so gives way to input at once.
    reading_ahead,
  };

  enum class Life {
    starting,  // The first task is not done yet.
    begun,     // It is, but there have been only previews.
    shown,
  };

  // How far the work on the present session has come. Any change sends it back to the start.
  enum class Finish {
    stale,  // No frame of it has been begun.
    refining,
    profiled,  // The profile was renewed, or that has failed and is not tried again.
    rested,
  };

  enum class Drawing {
    on,
    just_cancelled,  // If the frame that follows is slow too, it is given up without another Esc.
    paused,          // There are only previews until the next command.
  };

  void take_tasks();
  void apply_tasks();
  void cancel();
  void move_by_itself();
  bool start_job();
  void start(Job job, std::function<void()> work, Worker::Ending ending);
  void supersede_job();
  void answer_meanwhile();
  void close();

  void run_command(const Task& task);
  void draw_first_frame();
  void refine();
  void rest();
  void renew_profile();
  bool lacks_halos();
  void list_halos();
  void show(Frame frame, const Settings& settings);
  void recover(const Error& error, Backlog::Batch batch);
  void pause();
  void resume();
  void show_preview();
  void publish();

  bool is_closed() const { return state_.get(&LiveState::Contents::closed); }
  bool has_quit() { return life_ != Life::starting && backlog_.session().controls.quit; }
  bool is_stale() const { return finish_ == Finish::stale; }
  bool is_paused() const { return drawing_ == Drawing::paused; }
  bool is_job_long() const;
  double seconds_at_rest() { return state_.seconds() - backlog_.session().controls.last_move; }

  Master master_;
  Turns& turns_;
  uint64_t last_turn_ = 0;  // It is the worker's.
  TaskQueue& queue_;
  Playback& playback_;
  LiveState& state_;
  Backlog backlog_;
  RangeKeeper range_keeper_;
  ProfileKeeper profile_keeper_{state_};
  Refinement refinement_;               // It is the worker's while a job runs.
  std::optional<Settings> last_exact_;  // To return to, if a frame fails after its tasks were answered.
  // The commands that made a frame slow, if later input has overtaken it. Esc takes back these alone.
  std::optional<Backlog::Batch> first_slow_batch_;
  // The catalogue that was last sought, and its output. One that failed or was cancelled is not sought again by itself.
  std::optional<std::pair<HaloOptions, size_t>> sought_halos_;
  Backend backend_ = Backend::automatic;
  Stopwatch since_move_;

  Life life_ = Life::starting;
  Finish finish_ = Finish::stale;
  Drawing drawing_ = Drawing::on;
  bool is_unseen_ = false;      // There is a change that neither a frame nor a preview has shown.
  bool is_previewing_ = false;  // The picture on show is a preview.

  Job job_ = Job::command;
  bool is_superseded_ = false;            // The loop itself cancelled the job, whose frame is out of date.
  std::atomic<bool> is_drawing_ = false;  // The job has only drawing left, so little is lost by cancelling it.
  Worker worker_;
};

}  // namespace hubble
