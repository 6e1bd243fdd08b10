#include "window/panel/figure_inset.hpp"

#include <algorithm>
#include <chrono>

#include "window/glut/menu.hpp"
#include "window/panel/widgets.hpp"

namespace hubble::ui::panel {
namespace {

constexpr double rest_seconds = 0.4;
constexpr double largest_share = 0.62;  // Of the picture's width and height.

bool is_ready(const std::future<Picture>& coming) {
  return coming.valid() && coming.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

bool FigureInset::is_due() const { return is_wanted_ && since_change_.seconds() > rest_seconds; }

bool FigureInset::wants_redraw() const { return is_due() || is_ready(coming_); }

void FigureInset::show(const std::shared_ptr<const Status>& status) {
  if (const auto last = std::exchange(status_, status); last != status && (!last || *last != *status)) {
    const OptionState* panels = find_state(*status, "panels");
    is_wanted_ = panels != nullptr && panels->value != "off" && !status->playing;
    is_shown_ = false;
    coming_ = {};
    since_change_ = {};
  }
  if (is_due()) {
    is_wanted_ = false;
    coming_ = live_.figure();
  }
  if (is_ready(coming_)) {
    try {
      texture_.upload(coming_.get());
      glBindTexture(GL_TEXTURE_2D, texture_.id());
      glGenerateMipmap(GL_TEXTURE_2D);
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
      is_shown_ = true;
    } catch (const std::future_error&) {
      return;  // The console says why there is none.
    }
  }
  if (!is_shown_) return;

  const Size size = texture_.size(), room = live_.size();
  const double scale =
      std::min({largest_share * room.width / size.width, largest_share * room.height / size.height, 1.0});
  const ImVec2 corner{ems(0.8), ems(2.6)};
  const ImVec2 far{corner.x + static_cast<float>(scale * size.width),
                   corner.y + static_cast<float>(scale * size.height)};
  // NOLINTNEXTLINE(performance-no-int-to-ptr, google-readability-casting): the type differs between ImGui's versions.
  ImGui::GetBackgroundDrawList()->AddImage((ImTextureID)uintptr_t{texture_.id()}, corner, far);
}

}  // namespace hubble::ui::panel
