#include "window/window.hpp"

#include <set>

#include "core/error.hpp"
#include "window/glut/gestures.hpp"
#include "window/glut/glut.hpp"
#include "window/glut/panel.hpp"
#include "window/glut/screen.hpp"

namespace hubble::ui {
namespace {

using namespace std::chrono_literals;

constexpr double message_seconds = 5;

// All that lives in the OpenGL context.
struct Contents {
  Contents(const Controls& controls, double ui_scale) : screen(ui_scale), panel(controls, ui_scale) {}
  Screen screen;
  Panel panel;
};

class Window final : public Listener {
 public:
  explicit Window(LiveView& live) : controls_{live, [this](std::string_view key) { press(key); }}, live_(live) {
    picture_ = live.size();
    title_ = live.status()->title;
    has_diagram_ = live.status()->has_diagram;
    const Size size = surface_.open(title_ + " - Hubble", window_around(picture_));
    contents_.emplace(controls_, surface_.ui_scale());
    on_resize(size);
  }

  // GLUT cannot wait for both its events and the live view, so this waits for the view and looks for events often.
  void run() {
    while (!live_.closed()) {
      const uint64_t seen = live_.changes();
      surface_.poll(*this);
      if (!contents_) return;
      release_keys();
      follow_view();
      if (std::exchange(stale_, false) || contents_->panel.wants_redraw()) draw();
      live_.wait_for_change(seen, since_input_.seconds() < 2 ? 4ms : 25ms);
    }
  }

 private:
  int panel_width() const { return panel_shown_ ? Panel::width(surface_.ui_scale()) : 0; }
  int bar_height() const { return StatusBar::height(surface_.ui_scale()); }
  Size window_around(Size picture) const {
    return {picture.width + diagram_width(picture.width) + panel_width(), picture.height + bar_height()};
  }

  // The panel draws the phase diagram, so a build that has none shows none.
  int diagram_width(int most) const {
    const double scale = surface_.ui_scale();
    return has_diagram_ && Panel::width(scale) > 0 ? std::min(static_cast<int>(560 * scale), most) : 0;
  }

  void lay_out() {
    const int room = std::max(size_.width - panel_width(), 1);
    const Size picture{room - diagram_width(room / 2), std::max(size_.height - bar_height(), 1)};
    if (picture != picture_) live_.resize(picture);
    picture_ = picture;
    gestures_.set_picture(picture);
    contents_->panel.lay_out(size_, picture.width, panel_shown_);
    show_help(help_shown_);
  }

  void follow_view() {
    const auto status = live_.status();
    if (std::exchange(status_, status) != status) {
      if (std::exchange(title_, status->title) != title_) surface_.set_title(title_ + " - Hubble");
      if (std::exchange(has_diagram_, status->has_diagram) != has_diagram_) lay_out();
      stale_ |= panel_width() > 0 || has_diagram_;
    }
    if (const Size asked = live_.size(); asked != picture_ && asked != std::exchange(asked_, asked)) {
      surface_.resize(window_around(asked));  // A `size` command.
    }
    if (auto frame = live_.frame()) stale_ |= contents_->screen.show(std::move(frame));

    StatusBar bar = StatusBar::of(contents_->screen.frame(), live_.progress(), frame_rate_shown_);
    if (const auto cursor = gestures_.cursor()) bar.reading = live_.probe(*cursor);
    stale_ |= contents_->screen.show(bar, picture_.width);
    follow_messages();
  }

  // The panel has a log; without it the latest message shows for a while.
  void follow_messages() {
    const std::vector<Message> messages = live_.messages(last_message_);
    if (!messages.empty()) {
      last_message_ = messages.back().serial;
      stale_ = true;
      if (panel_width() > 0 || help_shown_) return;
      contents_->screen.show_card(message_card(messages.back(), picture_, surface_.ui_scale()), Screen::aside);
      since_message_.emplace();
    } else if (since_message_ && since_message_->seconds() > message_seconds) {
      show_help(help_shown_);
    }
  }

  void show_help(bool shown) {
    help_shown_ = shown;
    contents_->screen.show_card(shown ? help_card(picture_, surface_.ui_scale()) : Picture{}, Screen::middle);
    since_message_.reset();
    stale_ = true;
  }

  void show_panel(bool shown) {
    panel_shown_ = shown;
    lay_out();
  }

  void press(std::string_view key) {
    switch (live_.press(key, Caller::window)) {
      case KeyEffect::help: show_help(!help_shown_); break;
      case KeyEffect::panel: show_panel(!panel_shown_); break;
      case KeyEffect::frame_rate: frame_rate_shown_ = !frame_rate_shown_; break;
      case KeyEffect::screenshot: controls_.run("screenshot"); break;
      case KeyEffect::command_line:
        show_panel(true);
        contents_->panel.focus_command_line();
        break;
      case KeyEffect::quit: live_.close(); break;
      case KeyEffect::none: break;
    }
  }

  // This waits for the end of the events, since X repeats a held key as a release with a press right behind it.
  void release_keys() {
    for (const std::string& name : std::exchange(released_, {})) {
      live_.release(name);
      held_.erase(name);
    }
  }

  void draw() {
    contents_->screen.draw(size_, picture_);
    contents_->panel.draw();
    surface_.swap();
  }

  void on_move(Pointer pointer) override {
    since_input_ = {};
    if (contents_->panel.on_move(pointer) && !gestures_.dragging()) return gestures_.leave();
    gestures_.move(pointer);
    controls_.cursor = gestures_.cursor().value_or(controls_.cursor);
  }

  void on_button(int button, bool down, Pointer pointer) override {
    const bool taken = contents_->panel.on_button(button, down, pointer);
    if (!down) return gestures_.release();
    if (taken) return;
    if (help_shown_ || since_message_) show_help(false);
    gestures_.press(button, glutGetModifiers(), pointer);
  }

  void on_wheel(int direction, Pointer pointer) override {
    since_input_ = {};
    if (!contents_->panel.on_wheel(direction, pointer)) gestures_.wheel(direction, pointer);
  }

  void on_key(KeyCode key, bool down) override {
    since_input_ = {};
    const bool taken = contents_->panel.on_key(key, down);
    const std::string name = key.name();
    if (name.empty()) return;
    if (!down) {
      released_.insert(name);
      return;
    }
    released_.erase(name);
    if (taken) return;
    if (help_shown_ && name == "Escape") return show_help(false);
    held_.insert(name);
    press(name);
  }

  void on_leave() override {
    gestures_.leave();
    released_ = held_;  // A key let go outside the window is never reported.
  }

  void on_resize(Size size) override {
    size_ = size;
    lay_out();
  }

  void on_expose() override { stale_ = true; }

  void on_close() override {
    contents_.reset();
    live_.close();
  }

  Controls controls_;
  LiveView& live_;
  Surface surface_;
  std::optional<Contents> contents_;
  Gestures gestures_{live_};

  Size size_;
  Size picture_;
  Size asked_{0, 0};
  std::string title_;
  std::shared_ptr<const Status> status_;
  std::set<std::string> held_;
  std::set<std::string> released_;
  uint64_t last_message_ = 0;
  std::optional<Stopwatch> since_message_;
  Stopwatch since_input_;
  bool stale_ = true;
  bool panel_shown_ = true;
  bool has_diagram_ = false;
  bool help_shown_ = false;
  bool frame_rate_shown_ = false;
};

}  // namespace
}  // namespace hubble::ui

namespace hubble {

bool has_display() { return ui::display_problem().empty(); }

void run_window(LiveView& live) {
  if (const std::string problem = ui::display_problem(); !problem.empty()) {
    throw environment_error("cannot open the window: {}; use -o FILE.png or --serve", problem);
  }
  ui::Window(live).run();
}

}  // namespace hubble
