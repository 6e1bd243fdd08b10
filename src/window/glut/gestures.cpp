#include "window/glut/gestures.hpp"

#include <cmath>

#include "window/glut/glut.hpp"

namespace hubble::ui {
namespace {

constexpr double double_click_seconds = 0.4;
constexpr double zoom_a_notch = 1.2;
constexpr double zoom_a_pixel = 1.01;

// A hand's tremor during a click is no drag.
bool is_near(Pointer a, Pointer b) { return std::abs(a.x - b.x) <= 2 && std::abs(a.y - b.y) <= 2; }

}  // namespace

Cursor Gestures::cursor_at(Pointer pointer) const {
  return {(pointer.x + 0.5) / picture_.width, 1 - (pointer.y + 0.5) / picture_.height};
}

bool Gestures::is_over_picture(Pointer pointer) const {
  return pointer.x >= 0 && pointer.x < picture_.width && pointer.y >= 0 && pointer.y < picture_.height;
}

std::optional<Cursor> Gestures::cursor() const {
  return over_picture_ ? std::optional(cursor_at(last_)) : std::nullopt;
}

void Gestures::press(int button, int modifiers, Pointer pointer) {
  if (!is_over_picture(pointer) || (button != GLUT_LEFT_BUTTON && button != GLUT_MIDDLE_BUTTON)) return;
  if (button == GLUT_LEFT_BUTTON && since_click_ && since_click_->seconds() < double_click_seconds && !moved_ &&
      is_near(pointer, pressed_at_)) {
    since_click_.reset();
    live_.center_on(cursor_at(pointer));
    return;
  }
  since_click_.emplace();
  last_ = pressed_at_ = pointer;
  moved_ = false;
  drag_ = Drag::turn;
  if (button == GLUT_MIDDLE_BUTTON || (modifiers & GLUT_ACTIVE_SHIFT)) drag_ = Drag::pan;
  if (modifiers & GLUT_ACTIVE_CTRL) drag_ = Drag::zoom;
}

void Gestures::move(Pointer pointer) {
  if (dragging() && !moved_ && is_near(pointer, pressed_at_)) return;
  moved_ |= dragging();
  over_picture_ = is_over_picture(pointer);
  const Pointer from = std::exchange(last_, pointer);
  switch (drag_) {
    case Drag::turn: live_.turn(cursor_at(from), cursor_at(pointer)); break;
    case Drag::pan: live_.pan(cursor_at(from), cursor_at(pointer)); break;
    case Drag::zoom: live_.zoom(cursor_at(pressed_at_), std::pow(zoom_a_pixel, from.y - pointer.y)); break;
    case Drag::none:
      if (over_picture_) live_.hover(cursor_at(pointer));
  }
}

void Gestures::wheel(int direction, Pointer pointer) {
  if (is_over_picture(pointer)) live_.zoom(cursor_at(pointer), std::pow(zoom_a_notch, direction));
}

}  // namespace hubble::ui
