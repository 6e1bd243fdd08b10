#include "window/glut/panel.hpp"

#include <backends/imgui_impl_glut.h>
#include <backends/imgui_impl_opengl3.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "window/glut/glut.hpp"
#include "window/panel/console.hpp"
#include "window/panel/figure_inset.hpp"
#include "window/panel/sections.hpp"
#include "window/panel/widgets.hpp"

namespace hubble::ui {
namespace {

// ImGui sizes a new popup in one frame and shows it in the next.
constexpr int frames_to_settle = 3;

class ImGuiSession {
 public:
  explicit ImGuiSession(double ui_scale) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    panel::apply_theme(ui_scale);
    ImGui_ImplGLUT_Init();
    ImGui_ImplOpenGL3_Init("#version 330 core");
    ImGui_ImplOpenGL3_NewFrame();  // Builds the font.
  }
  ~ImGuiSession() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGLUT_Shutdown();
    ImGui::DestroyContext();
  }
  ImGuiSession(const ImGuiSession&) = delete;
  ImGuiSession& operator=(const ImGuiSession&) = delete;
};

void show_menu(const std::vector<MenuItem>& items) {
  for (const MenuItem& item : items) {
    if (item.choose) {
      if (ImGui::MenuItem(item.label.c_str(), item.key.c_str(), item.checked)) item.choose();
    } else if (ImGui::BeginMenu(item.label.c_str(), !item.children.empty())) {
      show_menu(item.children);
      ImGui::EndMenu();
    }
  }
}

}  // namespace

struct Panel::State {
  State(const Controls& controls, double ui_scale)
      : controls(controls), width(Panel::width(ui_scale)), imgui(ui_scale) {}

  const Controls& controls;
  int width;
  ImGuiSession imgui;
  panel::Sections sections{controls};
  panel::Console console{controls};
  panel::FigureInset figure{controls};
  Rect column;                  // Between the picture and the panel.
  float console_share = 0.21F;  // Of the height.
  bool shown = true;
  bool opens_menu = false;
  bool unsettled = true;
  Stopwatch since_drawn;

  void show_sidebar(const Status& status) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({window.x - static_cast<float>(width), 0});
    ImGui::SetNextWindowSize({static_cast<float>(width), window.y});
    ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    sections.show(status, std::max(console_share * window.y, panel::ems(6)));
    console_share = std::clamp(console_share - panel::divider() / window.y, 0.1F, 0.8F);
    console.show(status);
    ImGui::End();
  }

  // ImGui before 1.87 sees only the latest state of each key and button, so every change gets frames of its own.
  void update(int frames = frames_to_settle) {
    const auto status = controls.live.status();
    for (int frame = 0; frame < frames; ++frame) {
      ImGui_ImplGLUT_NewFrame();
      if constexpr (IMGUI_VERSION_NUM >= 18951) ImGui::NewFrame();  // Before that, the back end did it.
      figure.show(status, column);
      if (shown) show_sidebar(*status);
      if (std::exchange(opens_menu, false)) ImGui::OpenPopup("menu");
      if (ImGui::BeginPopup("menu")) {
        show_menu(menu_for(*status, controls));
        ImGui::EndPopup();
      }
      ImGui::Render();
    }
    unsettled = true;
  }

  bool covers(Pointer pointer) const {
    return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) ||
           ((shown || column.width > 0) && pointer.x >= column.left);
  }
};

int Panel::width(double ui_scale) { return static_cast<int>(360 * ui_scale); }

Panel::Panel(const Controls& controls, double ui_scale) : state_(std::make_unique<State>(controls, ui_scale)) {}

Panel::~Panel() = default;

bool Panel::on_move(Pointer pointer) {
  ImGui_ImplGLUT_MotionFunc(pointer.x, pointer.y);
  const bool mine = state_->covers(pointer) || (ImGui::IsAnyItemActive() && ImGui::IsAnyMouseDown());
  state_->unsettled |= mine || ImGui::GetIO().WantCaptureMouse;
  return mine;
}

bool Panel::on_button(int button, bool down, Pointer pointer) {
  const bool mine = state_->covers(pointer);
  // A drag on the picture leaves the focus in the command line.
  if (!mine && down && button != GLUT_RIGHT_BUTTON && state_->console.has_focus()) return false;
  ImGui_ImplGLUT_MotionFunc(pointer.x, pointer.y);
  state_->update(1);
  ImGui_ImplGLUT_MouseFunc(button, down ? GLUT_DOWN : GLUT_UP, pointer.x, pointer.y);
  state_->opens_menu = button == GLUT_RIGHT_BUTTON && !down && !mine;
  state_->update();
  return mine;
}

bool Panel::on_wheel(int direction, Pointer pointer) {
  if (!state_->covers(pointer)) return false;
  ImGui_ImplGLUT_MouseWheelFunc(0, direction, pointer.x, pointer.y);
  state_->update();
  return true;
}

bool Panel::on_key(KeyCode key, bool down) {
  const bool typing = ImGui::GetIO().WantTextInput;
  if (down && !typing) return false;
  if (key.special) {
    (down ? ImGui_ImplGLUT_SpecialFunc : ImGui_ImplGLUT_SpecialUpFunc)(key.code, 0, 0);
  } else {
    (down ? ImGui_ImplGLUT_KeyboardFunc : ImGui_ImplGLUT_KeyboardUpFunc)(static_cast<unsigned char>(key.code), 0, 0);
  }
  // Enter ends the typing, and the command line takes the focus again before the next key can come.
  state_->update(down && !key.special && key.code == '\r' ? 2 * frames_to_settle : frames_to_settle);
  return typing;
}

void Panel::lay_out(Size window, int picture_width, bool shown) {
  ImGui_ImplGLUT_ReshapeFunc(window.width, window.height);
  state_->shown = shown;
  state_->column = {1.0 * picture_width, 0, 1.0 * (window.width - picture_width - (shown ? state_->width : 0)),
                    1.0 * window.height};
  state_->unsettled = true;
}

void Panel::focus_command_line() {
  state_->console.focus();
  state_->update(frames_to_settle + 1);
}

// A caret blinks.
bool Panel::wants_redraw() const {
  return state_->unsettled || state_->figure.wants_redraw() ||
         (ImGui::GetIO().WantTextInput && state_->since_drawn.seconds() > 0.4);
}

void Panel::draw() {
  state_->update(state_->unsettled ? frames_to_settle : 2);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  state_->unsettled = false;
  state_->since_drawn = {};
}

}  // namespace hubble::ui
