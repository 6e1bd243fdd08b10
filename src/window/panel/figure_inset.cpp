#include "window/panel/figure_inset.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "window/glut/theme.hpp"
#include "window/panel/widgets.hpp"

namespace hubble::ui::panel {
namespace {

constexpr double largest_share = 0.62;  // Of the picture's width and height, for the panels.

bool is_ready(const std::future<Picture>& coming) {
  return coming.valid() && coming.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

bool FigureInset::is_due() const {
  if (!is_wanted_ || coming_.valid()) return false;
  return status_->playing || since_change_.seconds() > (status_->has_diagram ? 0.15 : 0.4);
}

bool FigureInset::wants_redraw() const { return is_due() || is_ready(coming_); }

void FigureInset::follow(const std::shared_ptr<const Status>& status) {
  if (const auto last = std::exchange(status_, status); last != status && (!last || *last != *status)) {
    const OptionState* panels = find_state(*status, "panels");
    is_wanted_ = status->has_diagram || (panels != nullptr && panels->value != "off" && !status->playing);
    since_change_ = {};
    // A diagram seldom changes with the view, so it stays until the next one has come.
    if (!status->has_diagram || !last || !last->has_diagram) {
      is_shown_ = false;
      coming_ = {};
    }
  }
  if (is_ready(coming_)) {
    const Picture picture = coming_.get();
    is_shown_ = !picture.pixels.empty();
    if (is_shown_) {
      texture_.upload(picture);
      glBindTexture(GL_TEXTURE_2D, texture_.id());
      glGenerateMipmap(GL_TEXTURE_2D);
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
      glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, -0.5F);  // The usual blend blurs the text.
    }
  }
  if (is_due()) {
    is_wanted_ = false;
    coming_ = controls_.live.figure();
  }
}

ImVec2 FigureInset::size_within(double width, double height) const {
  const Size size = texture_.size();
  const double scale = std::min({width / size.width, height / size.height, 1.0});
  return {static_cast<float>(scale * size.width), static_cast<float>(scale * size.height)};
}

void FigureInset::draw(ImDrawList& list, ImVec2 corner, ImVec2 size) const {
  // NOLINTNEXTLINE(performance-no-int-to-ptr, google-readability-casting): the type differs between ImGui's versions.
  list.AddImage((ImTextureID)uintptr_t{texture_.id()}, corner, {corner.x + size.x, corner.y + size.y});
}

// A cut follows the pointer. Marks add up, so they wait for the end of the drag.
void FigureInset::follow_drag(ImVec2 corner, ImVec2 size) {
  const ImVec2 from = ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left], to = ImGui::GetIO().MousePos;
  const auto cursor_at = [&](ImVec2 at) { return Cursor{(at.x - corner.x) / size.x, 1 - (at.y - corner.y) / size.y}; };
  const bool was_dragging =
      std::exchange(is_dragging_, ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left));
  const bool has_moved = to.x != dragged_to_.x || to.y != dragged_to_.y;
  dragged_to_ = to;
  if ((was_dragging && !is_dragging_) || (is_dragging_ && has_moved && selecting_ == Selecting::as_cut))
    controls_.live.select(cursor_at(from), cursor_at(to), selecting_, Caller::window);
  if (!is_dragging_) return;
  ImGui::GetWindowDrawList()->AddRect({std::min(from.x, to.x), std::min(from.y, to.y)},
                                      {std::max(from.x, to.x), std::max(from.y, to.y)}, packed(theme::text));
}

void FigureInset::show_diagram(Rect column) {
  ImGui::SetNextWindowPos({static_cast<float>(column.left), static_cast<float>(column.top)});
  ImGui::SetNextWindowSize({static_cast<float>(column.width), static_cast<float>(column.height)});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, packed(black));
  ImGui::Begin("diagram", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  if (is_shown_) {
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float height = std::max(room.y - ems(2.5), 1.0F);
    const ImVec2 size = size_within(std::max(room.x, 1.0F), height);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + std::floor((height - size.y) / 2));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::InvisibleButton("figure", size);
    draw(*ImGui::GetWindowDrawList(), corner, size);
    follow_drag(corner, size);

    ImGui::AlignTextToFramePadding();
    text("Drag a box to", theme::faint);
    for (const auto& [label, kind] : {std::pair{"cut", Selecting::as_cut}, {"mark", Selecting::as_marks}}) {
      ImGui::SameLine();
      if (highlighted_button(label, selecting_ == kind, ems(4))) selecting_ = kind;
    }
    ImGui::SameLine(0, ems(1.5));
    if (ImGui::Button("Clear")) controls_.run(selecting_ == Selecting::as_marks ? "unmark" : "phase-cut all");
  }
  ImGui::End();
  ImGui::PopStyleColor();
}

void FigureInset::show(const std::shared_ptr<const Status>& status, Rect column) {
  follow(status);
  if (status->has_diagram && column.width > 0) show_diagram(column);
  if (status->has_diagram || !is_shown_) return;
  const Size room = controls_.live.size();
  draw(*ImGui::GetBackgroundDrawList(), {ems(0.8), ems(2.6)},
       size_within(largest_share * room.width, largest_share * room.height));
}

}  // namespace hubble::ui::panel
