// Puts the picture, the status bar and a card into the window.
#pragma once

#include "window/glut/captions.hpp"
#include "window/graphics/frame_painter.hpp"

namespace hubble::ui {

class Screen {
 public:
  enum Place : bool { middle, aside };

  explicit Screen(double ui_scale);

  // Each says whether the window has to be drawn again.
  bool show(std::shared_ptr<const Frame> frame);
  bool show(const StatusBar& bar, int width);
  void show_card(const Picture& card, Place place);  // An empty one hides it.

  const Frame* frame() const { return frame_.get(); }
  void draw(Size window, Size picture);

 private:
  double ui_scale_;
  std::optional<gl::FramePainter> painter_;
  gl::Texture painted_by_cpu_{gl::color};
  gl::Copier copier_;
  std::shared_ptr<const Frame> frame_;
  const gl::Texture* painted_ = nullptr;
  StatusBar bar_;
  gl::Texture bar_texture_{gl::color};
  std::optional<gl::Texture> card_;
  Place card_place_ = middle;
};

}  // namespace hubble::ui
