// Small controls that the panel's sections share. Sizes are in lines of text, so that they follow the screen's density.
#pragma once

#include <imgui.h>
#include <imgui_stdlib.h>

#include <optional>
#include <span>
#include <string>

#include "image/colormap.hpp"

namespace hubble::ui::panel {

inline float ems(double count) { return static_cast<float>(count) * ImGui::GetFontSize(); }
inline ImU32 packed(Color color) { return IM_COL32(color.red, color.green, color.blue, color.alpha); }

void apply_theme(double ui_scale);

// Users' text is never a format.
void text(const std::string& text, Color color);
// Outside the layout. `anchor` is on the top edge, `along` of the way from the left.
void text_at(ImVec2 anchor, const std::string& text, Color color, double along = 0);
void tooltip(const std::string& text);  // For the last item.

// Starts a row, and leaves the rest of it to the next control.
void row_label(const std::string& label, const std::string& help = {});
float label_width();
void end_label();  // The same after a label of one's own.

void heading(const std::string& text);
void gap();                                              // Between groups of rows.
bool fold(const std::string& title, bool open = false);  // Whether its rows are to be shown.
float divider();  // A grip across the panel. Returns how far down it was just dragged.
void progress_line(const std::string& label, double fraction);

bool highlighted_button(const std::string& label, bool on, float width = 0);

// A row of buttons that fills the width. Returns the one that was pressed.
std::optional<std::string> segments(std::span<const std::string> choices, std::span<const std::string> chosen);
std::optional<std::string> drop_down(const char* id, std::span<const std::string> choices, const std::string& chosen);
// An arrow after a field, if there are choices.
std::optional<std::string> suggestions(std::span<const std::string> choices);
void narrow_next_field();  // Leaves room at the row's end for a square button.
std::optional<std::string> field_with_suggestions(const std::string& value, std::span<const std::string> choices,
                                                  const std::string& hint);
std::optional<std::string> colormap_drop_down(const char* id, const std::string& chosen);

// Shows a value with its numbers rounded, and edits it whole. Returns the text when the user has finished changing it.
std::optional<std::string> value_field(const char* id, const std::string& value, const std::string& hint);
// The same for a number or a percentage, which can also be dragged, and is then returned at every step.
std::optional<std::string> number_field(const char* id, const std::string& value, bool positive);

// A colormap between two corners, from left to right.
void draw_gradient(const Colormap& colormap, ImVec2 low, ImVec2 high);

}  // namespace hubble::ui::panel
