// The second picture. The figure of `panels` floats over the first. A phase diagram stands in a column beside it, and a
// drag on the diagram selects particles.
#pragma once

#include <imgui.h>

#include <future>
#include <memory>

#include "core/stopwatch.hpp"
#include "image/painter.hpp"
#include "window/glut/menu.hpp"
#include "window/graphics/gl.hpp"

namespace hubble::ui::panel {

class FigureInset {
 public:
  explicit FigureInset(const Controls& controls) : controls_(controls) {}

  // A figure takes exact frames, so it is asked for once the view has rested. `column` is the room for a diagram.
  void show(const std::shared_ptr<const Status>& status, Rect column);
  bool wants_redraw() const;

 private:
  bool is_due() const;
  void follow(const std::shared_ptr<const Status>& status);
  void draw(ImDrawList& list, ImVec2 corner, ImVec2 size) const;
  ImVec2 size_within(double width, double height) const;
  void show_diagram(Rect column);
  void follow_drag(ImVec2 corner, ImVec2 size);

  const Controls& controls_;
  std::shared_ptr<const Status> status_;
  Stopwatch since_change_;
  bool is_wanted_ = false;  // And not yet asked for.
  bool is_shown_ = false;
  std::future<Picture> coming_;
  gl::Texture texture_{gl::color};

  Selecting selecting_ = Selecting::as_cut;
  bool is_dragging_ = false;
  ImVec2 dragged_to_;
};

}  // namespace hubble::ui::panel
