// While `panels` is set, the figure that `save` would write floats over the picture.
#pragma once

#include <memory>

#include "core/stopwatch.hpp"
#include "live/live_view.hpp"
#include "window/graphics/gl.hpp"

namespace hubble::ui::panel {

class FigureInset {
 public:
  explicit FigureInset(LiveView& live) : live_(live) {}

  // A figure takes several exact frames. So it is hidden when the view changes, and asked for once that has rested.
  void show(const std::shared_ptr<const Status>& status);
  bool wants_redraw() const;

 private:
  bool is_due() const;

  LiveView& live_;
  std::shared_ptr<const Status> status_;
  Stopwatch since_change_;
  bool is_wanted_ = false;  // And not yet asked for.
  bool is_shown_ = false;
  std::future<Picture> coming_;
  gl::Texture texture_{gl::color};
};

}  // namespace hubble::ui::panel
