#include "window/glut/surface.hpp"

#include <X11/Xlib.h>

#include <algorithm>
#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <thread>

#include "core/error.hpp"
#include "core/text.hpp"
#include "window/glut/glut.hpp"

namespace hubble::ui {
namespace {

// GLUT's callbacks carry no pointer of ours, and an exception must not pass through its event loop.
Listener* listener_now = nullptr;
std::exception_ptr thrown;

template <class... Parameters, class... Arguments>
void tell(void (Listener::*method)(Parameters...), Arguments... arguments) {
  try {
    if (listener_now) (listener_now->*method)(arguments...);
  } catch (...) {
    thrown = std::current_exception();
  }
}

void install_callbacks() {
  const auto move = [](int x, int y) { tell(&Listener::on_move, Pointer{x, y}); };
  glutMotionFunc(move);
  glutPassiveMotionFunc(move);
  glutMouseFunc([](int button, int state, int x, int y) {
    tell(&Listener::on_button, button, state == GLUT_DOWN, Pointer{x, y});
  });
  glutMouseWheelFunc([](int wheel, int direction, int x, int y) {
    if (wheel == 0) tell(&Listener::on_wheel, direction, Pointer{x, y});
  });
  glutKeyboardFunc([](unsigned char key, int, int) { tell(&Listener::on_key, KeyCode{key, false}, true); });
  glutKeyboardUpFunc([](unsigned char key, int, int) { tell(&Listener::on_key, KeyCode{key, false}, false); });
  glutSpecialFunc([](int key, int, int) { tell(&Listener::on_key, KeyCode{key, true}, true); });
  glutSpecialUpFunc([](int key, int, int) { tell(&Listener::on_key, KeyCode{key, true}, false); });
  glutEntryFunc([](int state) {
    if (state == GLUT_LEFT) tell(&Listener::on_leave);
  });
  glutReshapeFunc([](int width, int height) { tell(&Listener::on_resize, Size{width, height}); });
  glutDisplayFunc([] { tell(&Listener::on_expose); });
  glutCloseFunc([] { tell(&Listener::on_close); });
}

// In place of GLUT's own handler, which ends the process and would leave the other ranks waiting.
[[noreturn]] void throw_glut_error(const char* format, va_list arguments) {
  char message[512] = "";
  std::vsnprintf(message, sizeof message, format, arguments);
  throw environment_error("cannot open the window: {}; --serve shows the viewer in a browser", message);
}

// It stays open: a bare server, such as xvfb-run's, restarts when its last client leaves, and refuses others meanwhile.
Display* connect() {
  static Display* display = nullptr;
  for (int attempt = 0; display == nullptr && attempt < 4; ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50 * attempt));
    display = XOpenDisplay(nullptr);
  }
  return display;
}

double desktop_scale() {
  Display* display = connect();
  const char* dpi = display ? XGetDefault(display, "Xft", "dpi") : nullptr;
  return std::clamp(parse_number(dpi ? dpi : "").value_or(96) / 96, 1.0, 4.0);
}

}  // namespace

std::string KeyCode::name() const {
  if (special) {
    switch (code) {
      case GLUT_KEY_LEFT: return "ArrowLeft";
      case GLUT_KEY_RIGHT: return "ArrowRight";
      case GLUT_KEY_UP: return "ArrowUp";
      case GLUT_KEY_DOWN: return "ArrowDown";
      case GLUT_KEY_PAGE_UP: return "PageUp";
      case GLUT_KEY_PAGE_DOWN: return "PageDown";
      case GLUT_KEY_HOME: return "Home";
      case GLUT_KEY_END: return "End";
      default: return code >= GLUT_KEY_F1 && code <= GLUT_KEY_F12 ? fmt::format("F{}", code) : "";
    }
  }
  switch (code) {
    case '\b': return "Backspace";
    case '\t': return "Tab";
    case '\r': return "Enter";
    case '\x1b': return "Escape";
    case '\x7f': return "Delete";
    default: return code >= ' ' && code < '\x7f' ? std::string(1, static_cast<char>(code)) : "";
  }
}

std::string display_problem() {
  const char* name = std::getenv("DISPLAY");
  if (!name || !*name) return "DISPLAY is not set";
  Display* display = connect();
  if (!display) return fmt::format("the display {} does not answer", name);
  int ignored = 0;
  if (!XQueryExtension(display, "GLX", &ignored, &ignored, &ignored)) {
    return fmt::format("the display {} has no OpenGL", name);
  }
  return {};
}

Surface::Surface() {
  glutInitErrorFunc(throw_glut_error);
  char name[] = "hubble";
  char* arguments[] = {name, nullptr};
  int count = 1;
  glutInit(&count, arguments);
  glutSetOption(GLUT_ACTION_ON_WINDOW_CLOSE, GLUT_ACTION_CONTINUE_EXECUTION);
  ui_scale_ = desktop_scale();
}

Surface::~Surface() { glutExit(); }

Size Surface::open(const std::string& title, Size size) {
  const auto bars = static_cast<int>(80 * ui_scale_);  // The title bar and the desktop's own.
  size = {std::min(size.width, glutGet(GLUT_SCREEN_WIDTH)),
          std::min(size.height, std::max(glutGet(GLUT_SCREEN_HEIGHT) - bars, bars))};
  glutInitDisplayMode(GLUT_RGBA | GLUT_DOUBLE);
  glutInitWindowSize(size.width, size.height);
  // Xlib would end the process when the display refuses a context, as it may through ssh; GLUT says so instead.
  const XErrorHandler usual = XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
  glutCreateWindow(title.c_str());
  XSetErrorHandler(usual);
  if (glewInit() != GLEW_OK || !GLEW_VERSION_3_3) {
    const auto* version = reinterpret_cast<const char*>(glGetString(GL_VERSION));
    throw environment_error(
        "the window needs OpenGL 3.3, and this display has {}; --serve shows the viewer in a browser",
        version ? version : "none");
  }
  glDisable(GL_DITHER);
  install_callbacks();
  return size;
}

void Surface::poll(Listener& listener) {
  listener_now = &listener;
  const int window = glutGetWindow();
  glutMainLoopEvent();
  // GLUT's menus are windows with contexts of their own.
  if (glutGetWindow() != 0 && glutGetWindow() != window) glutSetWindow(window);
  listener_now = nullptr;
  if (thrown) std::rethrow_exception(std::exchange(thrown, nullptr));
}

void Surface::swap() { glutSwapBuffers(); }

void Surface::resize(Size size) { glutReshapeWindow(size.width, size.height); }

void Surface::set_title(const std::string& title) { glutSetWindowTitle(title.c_str()); }

}  // namespace hubble::ui
