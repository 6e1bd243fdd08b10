// The controls at the window's right edge, and the right-click menu. Without Dear ImGui there is the menu alone.
#pragma once

#include <memory>

#include "window/glut/menu.hpp"
#include "window/glut/surface.hpp"

namespace hubble::ui {

class Panel {
 public:
  static int width(double ui_scale);  // 0 in a build that has none.

  Panel(const Controls& controls, double ui_scale);
  ~Panel();

  // Each says whether the event is the panel's alone.
  bool on_move(Pointer pointer);
  bool on_button(int button, bool down, Pointer pointer);
  bool on_wheel(int direction, Pointer pointer);
  bool on_key(KeyCode key, bool down);

  // A phase diagram stands between the picture and the panel.
  void lay_out(Size window, int picture_width, bool shown);
  void focus_command_line();
  bool wants_redraw() const;  // It settles over a few frames after each event.
  void draw();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hubble::ui
