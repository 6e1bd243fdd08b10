// What the window and the browser sit on. It owns the threads that run commands and draw: a subset while the view
// moves, then the exact picture. Every method is safe on any thread, and all but the waits return at once.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "live/diagram_keeper.hpp"
#include "live/keys.hpp"
#include "live/status.hpp"
#include "output/formats.hpp"
#include "scene/frame.hpp"

namespace hubble {

class Turns;

class LiveView {
 public:
  // `startup` are the flags and the script, which run first; an error in them closes the view. The view works in the
  // context of this thread, and closes when that is told to stop. Others may use the same ranks meanwhile, if they and
  // the view take `turns`.
  LiveView(const Master& master, Session session, std::vector<Step> startup, Turns* turns = nullptr);
  ~LiveView();
  LiveView(const LiveView&) = delete;
  LiveView& operator=(const LiveView&) = delete;

  // Queues a command. The future holds what it printed, or throws its Error; both also become messages, so it may be
  // dropped. It is ready once a frame with the command's effect has been drawn. A bad command changes nothing.
  std::future<std::string> run(std::string_view line, Caller caller);
  // The same for steps that take effect together or not at all. With none, the future only waits for a frame.
  std::future<std::string> run_together(std::vector<Step> steps);

  // Gestures. Those that come during a frame are all applied before the next.
  void turn(Cursor from, Cursor to);  // The trackball.
  void pan(Cursor from, Cursor to);
  void zoom(Cursor about, double factor);  // Above 1 magnifies.
  void center_on(Cursor cursor);           // A double click.
  void hover(Cursor cursor);               // A lens that is on follows it.
  void resize(Size size);
  // Runs the key's command, and returns what is left for the front end. Repeats of a held key may be passed or not.
  KeyEffect press(std::string_view key, Caller caller);
  void release(std::string_view key);  // Flying lasts until then.

  Size size() const;                               // Of the picture, known from the start.
  std::shared_ptr<const Frame> frame() const;      // Null before the first.
  std::shared_ptr<const Status> status() const;    // Never null; a new object after each change.
  std::shared_ptr<const Session> session() const;  // The one on show. Never null, even once the view has closed.
  std::optional<ProgressReport> progress() const;  // Of the task that is running, if any.
  std::vector<Message> messages(uint64_t after = 0) const;  // Of the last hundred.
  // "surface density 1.2e+07 M☉/kpc² at 1.5, -2.25, 0", from the frame on show.
  std::string probe(Cursor cursor) const;

  // The bytes of the file that `save` would write, exact, after the commands so far.
  std::future<std::string> encode(OutputFormat format);
  // The second picture: the phase diagram, or else the figure that `panels` lays out. It is empty if there is none, or
  // if it cannot be drawn, and a message then says why.
  std::future<Picture> figure();
  // Selects the particles in a box that was dragged on that diagram. The cursors are fractions of its whole picture.
  void select(Cursor from, Cursor to, Selecting selecting, Caller caller);
  std::string recorded_script() const;  // It replays to the present picture.

  // Counts the changes of the frame, the status and the messages, and the closing.
  uint64_t changes() const;
  uint64_t wait_for_change(uint64_t seen, std::chrono::milliseconds most) const;  // Returns changes().
  // Called after each change, on any thread, and some times a second while a long task runs; it should only wake the
  // front end. Once this returns, the earlier listener is no longer called.
  void set_listener(std::function<void()> listener);

  void close();
  bool closed() const;  // Also by `quit`, a stop or an error at the start. The front end should then return.
  // Closes, waits for the threads, and throws the error that closed the view, if any. If only a frame that cannot be
  // cancelled keeps them, as with a plugin that hangs, it calls `abandon`, which may end the process.
  void finish(const std::function<void()>& abandon = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hubble
