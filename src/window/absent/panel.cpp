// No panel, and GLUT's own menu.
#include "window/glut/panel.hpp"

#include "core/log.hpp"
#include "window/glut/glut.hpp"

namespace hubble::ui {

struct Panel::State {
  static inline std::vector<std::function<void()>> actions;  // By the value of their entry.
  static inline bool menu_is_open = false;

  const Controls& controls;
  std::shared_ptr<const Status> listed;
  std::vector<int> menus;

  int create(const std::vector<MenuItem>& items) {
    const int menu = menus.emplace_back(glutCreateMenu([](int value) { actions.at(value)(); }));
    for (const MenuItem& item : items) {
      if (item.choose) {
        glutAddMenuEntry((item.label + (item.checked ? " *" : "")).c_str(), static_cast<int>(actions.size()));
        actions.push_back(item.choose);
      } else {
        const int submenu = create(item.children);
        glutSetMenu(menu);
        glutAddSubMenu(item.label.c_str(), submenu);
      }
    }
    return menu;
  }

  // GLUT forbids changes to a menu that is open, and each costs it a window, so this waits for an exact frame.
  void refresh_menu() {
    const auto frame = controls.live.frame();
    if (menu_is_open || !frame || !frame->exact || listed == controls.live.status()) return;
    listed = controls.live.status();
    for (const int menu : std::exchange(menus, {})) glutDestroyMenu(menu);
    actions.clear();
    glutSetMenu(create(menu_for(*listed, controls)));
    glutAttachMenu(GLUT_RIGHT_BUTTON);
  }
};

int Panel::width(double /*ui_scale*/) { return 0; }

Panel::Panel(const Controls& controls, double /*ui_scale*/) : state_(std::make_unique<State>(State{controls})) {
  glutMenuStatusFunc([](int status, int, int) { State::menu_is_open = status == GLUT_MENU_IN_USE; });
}

Panel::~Panel() = default;

bool Panel::on_move(Pointer /*pointer*/) { return false; }
bool Panel::on_button(int /*button*/, bool /*down*/, Pointer /*pointer*/) { return false; }
bool Panel::on_wheel(int /*direction*/, Pointer /*pointer*/) { return false; }
bool Panel::on_key(KeyCode /*key*/, bool /*down*/) { return false; }
void Panel::lay_out(Size /*window*/, int /*picture_width*/, bool /*shown*/) {}
bool Panel::wants_redraw() const { return false; }
void Panel::draw() { state_->refresh_menu(); }

void Panel::focus_command_line() {
  report(Severity::warning, "this build has no command line, which needs Dear ImGui; use --script or --serve");
}

}  // namespace hubble::ui
