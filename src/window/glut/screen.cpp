#include "window/glut/screen.hpp"

#include "window/glut/theme.hpp"

namespace hubble::ui {

// A driver that draws with the CPU sorts far more slowly than the CPU's own code, which finds the same range.
Screen::Screen(double ui_scale) : ui_scale_(ui_scale), painter_(!gl::is_software()) {}

bool Screen::show(std::shared_ptr<const Frame> frame) {
  if (frame == frame_) return false;
  frame_ = std::move(frame);
  painted_ = &painter_.paint(*frame_);
  return true;
}

bool Screen::show(const StatusBar& bar, int width) {
  if (bar == bar_ && width == bar_texture_.size().width) return false;
  bar_ = bar;
  bar_texture_.upload(bar.paint(width, ui_scale_));
  return true;
}

void Screen::show_card(const Picture& card) {
  card_.reset();
  if (!card.pixels.empty()) card_.emplace(gl::color).upload(card);
}

void Screen::draw(Size window, Size picture) {
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  const glm::vec3 backdrop = gl::floats_of(theme::well);
  glClearColor(backdrop.x, backdrop.y, backdrop.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);

  const int bottom = window.height - picture.height;
  const auto centered = [&](Size size) {
    glViewport((picture.width - size.width) / 2, bottom + (picture.height - size.height) / 2, size.width, size.height);
  };
  if (painted_) {
    // Until a resized window has its next frame, the last one keeps its width and its proportions.
    const Size drawn = frame_->view.size;
    centered({picture.width, drawn.height * picture.width / drawn.width});
    copier_.copy(painted_->texture());
  }
  if (card_) {
    centered(card_->size());
    copier_.blend(*card_, true);
  }
  glViewport(0, 0, bar_texture_.size().width, bar_texture_.size().height);
  copier_.copy(bar_texture_, true);
}

}  // namespace hubble::ui
