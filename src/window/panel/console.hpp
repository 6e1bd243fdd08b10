// The log of messages, and the command line under it.
#pragma once

#include <imgui.h>

#include <deque>

#include "window/glut/menu.hpp"

namespace hubble::ui::panel {

class Console {
 public:
  explicit Console(const Controls& controls) : controls_(controls) {}

  void show(const Status& status);  // Fills what is left of the panel.
  void focus() { wants_focus_ = true; }
  bool has_focus() const { return has_focus_; }

 private:
  struct Line {
    std::string text;
    Color color;
  };

  void log(std::string_view text, Color color);
  void show_log();
  void recall(ImGuiInputTextCallbackData& field);
  void complete(ImGuiInputTextCallbackData& field);

  const Controls& controls_;
  const Status* status_ = nullptr;
  std::deque<Line> log_;
  uint64_t last_message_ = 0;
  bool log_grew_ = false;
  std::string typed_;
  std::vector<std::string> history_;
  size_t recalled_ = 0;
  bool wants_focus_ = false;
  bool has_focus_ = false;
};

}  // namespace hubble::ui::panel
