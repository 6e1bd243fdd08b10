// The loop of a live view's thread, which alone uses the viewer.
#pragma once

#include <atomic>
#include <exception>

#include "viewer/live/bulletin.hpp"
#include "viewer/live/playback.hpp"
#include "viewer/live/range_keeper.hpp"
#include "viewer/live/refinement.hpp"
#include "viewer/live/task_queue.hpp"
#include "viewer/recorder.hpp"

namespace hubble {

class Director {
 public:
  Director(Viewer& viewer, TaskQueue& queue, Bulletin& bulletin);

  // Returns when the view closes. Throws errors that leave nothing to show.
  void run(const std::vector<Step>& startup);

  Playback& playback() { return playback_; }  // For gestures.
  // Whether the view has closed, and only a load that nobody needs keeps run() from returning. Safe on any thread.
  bool is_stranded() const { return stranded_; }

 private:
  void start(const std::vector<Step>& startup);
  bool is_closed() const { return bulletin_.get(&Bulletin::Contents::closed); }
  void take_tasks(bool ranks_are_free);
  std::string perform(Task& task);
  void run_command(const Step& step);
  void guarded(const std::function<void()>& work);

  void redraw();
  void show(const Scene& scene, Frame frame);
  void show_preview();
  void post_status();
  void rest();
  void in_background(const std::function<void()>& work);
  void await(const std::function<void()>& request, const Stopwatch& started);

  Viewer& viewer_;
  TaskQueue& queue_;
  Bulletin& bulletin_;
  Recorder recorder_;
  Playback playback_;
  Refinement refinement_;
  RangeKeeper range_keeper_;

  Scene scene_;
  std::optional<Settings> last_shown_;
  Bytes prepared_;  // What the ranks are ready to draw at once.
  bool stale_ = true;
  bool preview_stale_ = false;
  bool rested_ = false;
  bool has_shown_ = false;  // More than a preview.
  std::optional<Stopwatch> since_gesture_;
  std::string printed_;
  bool is_for_browser_ = false;
  std::shared_ptr<const Plot> plot_;
  std::atomic<bool> stranded_ = false;
};

}  // namespace hubble
