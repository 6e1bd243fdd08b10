#include "window/panel/widgets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/geometry.hpp"
#include "core/text.hpp"
#include "image/typeface.hpp"
#include "window/glut/theme.hpp"

namespace hubble::ui::panel {
namespace {

ImVec4 floats_of(Color color) { return ImGui::ColorConvertU32ToFloat4(packed(color)); }

void load_font(double ui_scale) {
  // Latin, Greek, punctuation, superscripts, arrows, mathematics and the Sun.
  static constexpr ImWchar ranges[] = {0x20, 0x17f, 0x370, 0x3ff, 0x2010, 0x209f, 0x2190, 0x22ff, 0x2609, 0x2609, 0};
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;  // ImGui then only reads the bytes.
  const std::string_view font = built_in_font();
  for (const double pixels : {14.0, 1.3 * 14}) {  // The second is for headings.
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()),
                                               static_cast<float>(pixels * ui_scale), &config, ranges);
  }
}

std::string rounded(const std::string& value) {
  const std::vector<std::string_view> parts = split(value, ',');
  std::vector<std::string> pieces;
  for (const std::string_view piece : parts) {
    const std::optional<double> number = piece.size() > 7 ? parse_number(piece) : std::nullopt;
    pieces.push_back(number ? fmt::format("{:.{}g}", *number, parts.size() > 2 ? 3 : 5) : std::string(piece));
  }
  return join(pieces, ", ");
}

std::optional<std::string> combo(const char* id, std::span<const std::string> choices, const std::string& chosen,
                                 ImGuiComboFlags flags) {
  std::optional<std::string> picked;
  if (!ImGui::BeginCombo(id, chosen.c_str(), flags | ImGuiComboFlags_HeightLarge)) return picked;
  for (const std::string& choice : choices) {
    if (ImGui::Selectable(choice.c_str(), choice == chosen)) picked = choice;
  }
  ImGui::EndCombo();
  return picked;
}

}  // namespace

void apply_theme(double ui_scale) {
  load_font(ui_scale);
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {5, 5};
  style.ItemInnerSpacing = {4, 4};
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.ChildRounding = style.TabRounding = 4;
  style.PopupRounding = 6;
  style.ScrollbarSize = 10;
  style.ScaleAllSizes(static_cast<float>(ui_scale));

  const auto paint = [&](Color color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = floats_of(color);
  };
  paint(theme::text, {ImGuiCol_Text});
  paint(theme::faint, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  paint(theme::surface, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  paint(transparent, {ImGuiCol_ScrollbarBg});
  paint(theme::control, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
  paint(theme::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_Border,
                         ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrabHovered});
  paint(theme::chosen, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
  paint(theme::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram});
}

void text(const std::string& text, Color color) {
  ImGui::PushStyleColor(ImGuiCol_Text, packed(color));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopStyleColor();
}

void text_at(ImVec2 anchor, const std::string& text, Color color, double along) {
  anchor.x -= static_cast<float>(along) * ImGui::CalcTextSize(text.c_str()).x;
  ImGui::GetWindowDrawList()->AddText(anchor, packed(color), text.c_str());
}

void tooltip(const std::string& text) {
  if (text.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(ems(22));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

float label_width() { return ems(7.4); }

void row_label(const std::string& label, const std::string& help) {
  ImGui::AlignTextToFramePadding();
  text(label, theme::faint);
  tooltip(help);
  end_label();
}

void end_label() {
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), ImGui::GetCursorStartPos().x + label_width()));
}

void heading(const std::string& text) {
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts.back());
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopFont();
}

void gap() { ImGui::Dummy({0, ems(0.25)}); }

bool fold(const std::string& title, bool open) {
  ImGui::PushStyleColor(ImGuiCol_Header, packed(transparent));
  const bool is_open = ImGui::CollapsingHeader(title.c_str(), open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  ImGui::PopStyleColor();
  return is_open;
}

float divider() {
  ImGui::InvisibleButton("divider", {ImGui::GetContentRegionAvail().x, ems(0.4)});
  const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
  const float middle = (low.x + high.x) / 2;
  const Color color = ImGui::IsItemHovered() || ImGui::IsItemActive() ? theme::accent : theme::hovered;
  ImGui::GetWindowDrawList()->AddRectFilled({middle - ems(1.5), low.y + 1}, {middle + ems(1.5), high.y - 1},
                                            packed(color), ems(0.2));
  return ImGui::IsItemActive() ? ImGui::GetIO().MouseDelta.y : 0;
}

void progress_line(const std::string& label, double fraction) {
  const float width = ImGui::GetContentRegionAvail().x;
  text(label, theme::accent);
  const ImVec2 start{ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + ems(0.2)};
  for (const auto& [share, color] : {std::pair{1.0, theme::control}, std::pair{fraction, theme::accent}}) {
    const ImVec2 end{start.x + static_cast<float>(share) * width, start.y + ems(0.2)};
    ImGui::GetWindowDrawList()->AddRectFilled(start, end, packed(color));
  }
}

bool highlighted_button(const std::string& label, bool on, float width) {
  ImGui::PushStyleColor(ImGuiCol_Button, packed(on ? theme::chosen : theme::control));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, packed(on ? theme::chosen : theme::hovered));
  const bool pressed = ImGui::Button(label.c_str(), {width, 0});
  ImGui::PopStyleColor(2);
  return pressed;
}

std::optional<std::string> segments(std::span<const std::string> choices, std::span<const std::string> chosen) {
  const float gap = ems(0.2);
  float spare = ImGui::GetContentRegionAvail().x + gap;
  for (const std::string& choice : choices) spare -= ImGui::CalcTextSize(choice.c_str()).x + gap;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  std::optional<std::string> pressed;
  for (const std::string& choice : choices) {
    if (&choice != choices.data()) ImGui::SameLine(0, gap);
    const float width = ImGui::CalcTextSize(choice.c_str()).x + spare / static_cast<float>(choices.size());
    if (highlighted_button(choice, std::ranges::count(chosen, choice) > 0, width)) pressed = choice;
  }
  ImGui::PopStyleVar();
  return pressed;
}

std::optional<std::string> drop_down(const char* id, std::span<const std::string> choices, const std::string& chosen) {
  return combo(id, choices, chosen, 0);
}

std::optional<std::string> suggestions(std::span<const std::string> choices) {
  if (choices.empty()) return {};
  ImGui::SameLine();
  return combo("##suggestions", choices, "", ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft);
}

void narrow_next_field() { ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x); }

std::optional<std::string> field_with_suggestions(const std::string& value, std::span<const std::string> choices,
                                                  const std::string& hint) {
  if (!choices.empty()) narrow_next_field();
  const auto typed = value_field("##value", value, hint);
  const auto picked = suggestions(choices);
  return picked ? picked : typed;
}

std::optional<std::string> colormap_drop_down(const char* id, const std::string& chosen) {
  std::optional<std::string> picked;
  if (!ImGui::BeginCombo(id, chosen.c_str(), ImGuiComboFlags_HeightLargest)) return picked;
  for (const std::string& name : colormap_names()) {
    if (ImGui::Selectable(name.c_str(), name == chosen, 0, {std::max(ImGui::GetContentRegionAvail().x, ems(12)), 0})) {
      picked = name;
    }
    const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    draw_gradient(find_colormap(name), {low.x + ems(6), low.y + ems(0.2)}, {high.x - ems(0.3), high.y - ems(0.2)});
  }
  ImGui::EndCombo();
  return picked;
}

std::optional<std::string> value_field(const char* id, const std::string& value, const std::string& hint) {
  // A draft outlasts its field's focus by a frame, in which another field may already have begun one.
  static std::map<ImGuiID, std::string> drafts;
  const ImGuiID key = ImGui::GetID(id);
  // ImGui takes a field's text in the frame of the click or the Tab that enters it.
  const bool may_enter = ImGui::IsMouseClicked(ImGuiMouseButton_Left) || ImGui::GetIO().WantTextInput;
  std::string shown = drafts.contains(key) ? drafts[key] : may_enter ? value : rounded(value);
  ImGui::InputTextWithHint(id, hint.c_str(), &shown, ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemActive()) {
    drafts[key] = shown;
    return {};
  }
  return drafts.erase(key) > 0 && shown != value ? std::optional(shown) : std::nullopt;
}

std::optional<std::string> number_field(const char* id, const std::string& value, bool positive) {
  static std::map<ImGuiID, double> dragged;  // They run ahead of the frames.
  const bool is_share = value.ends_with('%');
  const auto given = parse_number(std::string_view(value).substr(0, value.size() - (is_share ? 1 : 0)));
  if (!given) return value_field(id, value, "");
  const ImGuiID key = ImGui::GetID(id);
  double number = dragged.contains(key) ? dragged[key] : *given;
  const auto speed = static_cast<float>(0.01 * (positive ? number : std::max(std::abs(number), 1.0)));
  const double least = positive ? number / 2 : -infinity, most = infinity;
  const bool changed =
      ImGui::DragScalar(id, ImGuiDataType_Double, &number, speed, &least, &most, is_share ? "%.4g%%" : "%.4g");
  const bool typed = ImGui::GetIO().WantTextInput, finished = ImGui::IsItemDeactivatedAfterEdit();
  tooltip("Drag, or double click to type.");
  if (ImGui::IsItemActive()) {
    dragged[key] = number;
  } else {
    dragged.erase(key);
  }
  if (!finished && (!changed || typed)) return {};
  return fmt::format("{:.6g}{}", number, is_share ? "%" : "");
}

void draw_gradient(const Colormap& colormap, ImVec2 low, ImVec2 high) {
  constexpr int step = 5;
  const float per_entry = (high.x - low.x) / (Colormap::entries - 1);
  for (int entry = 0; entry + step < Colormap::entries; entry += step) {
    const ImU32 left = packed(colormap.colors.at(entry)), right = packed(colormap.colors.at(entry + step));
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
        {low.x + per_entry * entry, low.y}, {low.x + per_entry * (entry + step), high.y}, left, right, right, left);
  }
}

}  // namespace hubble::ui::panel
