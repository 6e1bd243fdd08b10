#include "window/panel/halo_table.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "window/glut/theme.hpp"
#include "window/panel/widgets.hpp"

namespace hubble::ui::panel {
namespace {

constexpr int64_t rows_in_sight = 8;

const std::string& value_in(const Status& status, std::string_view name) {
  return std::ranges::find(status.options, name, [](const OptionState& s) { return s.option->name; })->value;
}

// At the right of the cell whose top left corner is given.
void text_in_cell(ImVec2 corner, float width, const std::string& words, Color color) {
  text_at({corner.x + width, corner.y}, words, color, 1);
}

// Returns whether it was clicked.
bool show_column_heading(const HaloList::Heading& heading, float width) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool is_clicked = ImGui::Selectable(("##" + heading.name).c_str(), false, 0, {0, ems(2)});
  text_in_cell(corner, width, heading.name, heading.direction != 0 ? theme::accent : theme::text);
  text_in_cell({corner.x, corner.y + ems(1)}, width, heading.unit, theme::faint);
  if (heading.direction != 0) {
    const float left = corner.x + width - ImGui::CalcTextSize(heading.name.c_str()).x - ems(0.9);
    ImGui::RenderArrow(ImGui::GetWindowDrawList(), {left, corner.y + ems(0.25)}, packed(theme::accent),
                       heading.direction > 0 ? ImGuiDir_Up : ImGuiDir_Down, 0.6F);
  }
  return is_clicked;
}

// Wide enough for any number with an exponent, so that columns seldom move as the list scrolls.
std::vector<float> widths_of_columns(const HaloList& list, std::span<const HaloList::Row> rows) {
  const auto width_of = [](const std::string& words) { return ImGui::CalcTextSize(words.c_str()).x; };
  std::vector<float> widths;
  for (const HaloList::Heading& heading : list.headings()) {
    float width = std::max(width_of(heading.name) + ems(0.9), width_of(heading.unit));
    for (const HaloList::Row& row : rows) width = std::max(width, width_of(row.cells[widths.size()]));
    widths.push_back(std::ceil(width / ems(0.5)) * ems(0.5));
  }
  return widths;
}

}  // namespace

void HaloTableView::show_buttons(const Status& status) const {
  const std::string& source = value_in(status, "halos");
  const bool finds = source == "fof" || source.starts_with("fof:"), has_circles = value_in(status, "circles") != "off";
  if (highlighted_button("find", finds, ems(4))) controls_.run("halos fof");
  tooltip("Finds haloes by friends-of-friends");
  ImGui::SameLine();
  if (highlighted_button("read", !finds && source != "off", ems(4))) controls_.run("halos auto");
  tooltip("Reads a finder's catalogue that lies beside the snapshot; for another, type: halos FILE");
  if (!status.halos) return;
  ImGui::SameLine();
  if (highlighted_button("circles", has_circles, ems(4))) controls_.run(has_circles ? "circles off" : "circles 30");
  tooltip("Outlines and numbers the largest haloes in view");
  ImGui::SameLine();
  const size_t count = status.halos->size();
  text(fmt::format("{} {}", format_count(count), count == 1 ? "halo" : "haloes"), theme::faint);
}

void HaloTableView::show_rows(const HaloList& list, const Status& status) const {
  const std::vector<HaloList::Row> rows = list.rows(first_, rows_in_sight);
  const std::vector<float> widths = widths_of_columns(list, rows);
  const auto columns = static_cast<int>(widths.size());
  if (!ImGui::BeginTable("rows", columns, ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_NoKeepColumnsVisible))
    return;
  for (const float width : widths) ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, width);
  for (int i = 0; i < columns; ++i) {
    ImGui::TableNextColumn();
    if (show_column_heading(list.headings()[i], widths[i])) controls_.run(list.headings()[i].command);
  }
  for (const HaloList::Row& row : rows) {
    for (int i = 0; i < columns; ++i) {
      ImGui::TableNextColumn();
      const ImVec2 corner = ImGui::GetCursorScreenPos();
      const bool is_chosen = row.number == status.halo;
      if (i == 0 && ImGui::Selectable(("##" + row.cells[0]).c_str(), is_chosen, ImGuiSelectableFlags_SpanAllColumns))
        controls_.run(row.command);
      text_in_cell(corner, widths[i], row.cells[i], i == 0 && !is_chosen ? theme::faint : theme::text);
    }
  }
  ImGui::EndTable();
}

void HaloTableView::show_bar(int64_t last, float height) {
  const int64_t top = 0;
  ImGui::SameLine();
  ImGui::VSliderScalar("##place", {ems(0.8), height}, ImGuiDataType_S64, &first_, &last, &top, "");
}

void HaloTableView::show(const Status& status) {
  if (!fold("Halo list", true)) return;
  show_buttons(status);
  if (!status.halos || status.halos->size() == 0) return;
  const HaloList& list = *status.halos;
  const auto count = static_cast<int64_t>(list.size()), last = std::max<int64_t>(count - rows_in_sight, 0);
  if (std::exchange(serial_, list.serial()) != list.serial()) first_ = 0;
  if (std::exchange(chosen_, status.halo) != status.halo && status.halo) {
    const auto place = static_cast<int64_t>(list.place_of(*status.halo).value_or(first_));
    first_ = std::clamp(first_, place - rows_in_sight + 1, place);
  }
  first_ = std::clamp<int64_t>(first_, 0, last);

  const ImGuiStyle& style = ImGui::GetStyle();
  const auto lines = static_cast<float>(std::min(count, rows_in_sight) + 1);
  const float height = lines * (ems(1) + 2 * style.CellPadding.y) + ems(1.2) + style.ScrollbarSize;
  ImGui::BeginChild("halos", {last > 0 ? -ems(0.8) - style.ItemSpacing.x : 0, height}, false,
                    ImGuiWindowFlags_HorizontalScrollbar);
  show_rows(list, status);
  if (ImGui::IsWindowHovered() && !ImGui::GetIO().KeyShift)
    first_ = std::clamp<int64_t>(first_ - 3 * std::lround(ImGui::GetIO().MouseWheel), 0, last);
  ImGui::EndChild();
  if (last > 0) show_bar(last, height);
}

}  // namespace hubble::ui::panel
