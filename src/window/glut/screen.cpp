#include "window/glut/screen.hpp"

#include <cstdlib>

#include "window/glut/theme.hpp"

namespace hubble::ui {
namespace {

// A driver that runs shaders on the CPU takes ten times as long as their twins, which make the same picture.
bool prefers_shaders() {
  const char* wish = std::getenv("HUBBLE_SHADERS");
  return wish != nullptr && *wish != 0 ? std::string_view(wish) != "off" : !gl::is_software();
}

}  // namespace

Screen::Screen(double ui_scale) : ui_scale_(ui_scale) {
  if (prefers_shaders()) painter_.emplace();
}

bool Screen::show(std::shared_ptr<const Frame> frame) {
  if (frame == frame_) return false;
  frame_ = std::move(frame);
  if (painter_) {
    painted_ = &painter_->paint(*frame_).texture();
  } else {
    painted_by_cpu_.upload(paint(*frame_));
    painted_ = &painted_by_cpu_;
  }
  return true;
}

bool Screen::show(const StatusBar& bar, int width) {
  if (bar == bar_ && width == bar_texture_.size().width) return false;
  bar_ = bar;
  bar_texture_.upload(bar.paint(width, ui_scale_));
  return true;
}

void Screen::show_card(const Picture& card, Place place) {
  card_place_ = place;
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
    copier_.copy(*painted_, !painter_);
  }
  if (card_) {
    const Size size = card_->size();
    centered(size);
    const auto margin = static_cast<int>(16 * ui_scale_);  // Under the picture's caption.
    if (card_place_ == aside) glViewport(margin, window.height - 3 * margin - size.height, size.width, size.height);
    copier_.blend(*card_, true);
  }
  glViewport(0, 0, bar_texture_.size().width, bar_texture_.size().height);
  copier_.copy(bar_texture_, true);
}

}  // namespace hubble::ui
