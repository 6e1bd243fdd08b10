#include "window/window.hpp"

#include "core/error.hpp"

namespace hubble {

bool has_display() { return false; }

void run_window(LiveView& /*live*/) {
  throw environment_error("this build has no window, which needs freeglut and GLEW; use -o FILE.png or --serve");
}

}  // namespace hubble
