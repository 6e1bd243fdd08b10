#include "window/panel/console.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "window/glut/theme.hpp"
#include "window/panel/widgets.hpp"

namespace hubble::ui::panel {
namespace {

constexpr size_t most_lines = 300;

void replace_text(ImGuiInputTextCallbackData& field, const std::string& text) {
  field.DeleteChars(0, field.BufTextLen);
  field.InsertChars(0, text.c_str());
}

// Breaks lines after spaces and commas; ImGui would also break them inside numbers.
std::string wrapped(std::string_view text, float width) {
  std::string result;
  for (size_t line_start = 0; !text.empty();) {
    const std::string_view piece = text.substr(0, std::min(text.find_first_of(" ,\n"), text.size() - 1) + 1);
    text.remove_prefix(piece.size());
    if (line_start < result.size() && ImGui::CalcTextSize(result.substr(line_start).append(piece).c_str()).x > width) {
      line_start = result.append("\n").size();
    }
    result += piece;
    if (piece.ends_with('\n')) line_start = result.size();
  }
  return result;
}

// Every line that a command's name, or its name and one of its choices, can make.
std::vector<std::string> completions(const Status& status, std::string_view typed) {
  std::vector<std::string> found;
  for (const OptionState& state : status.options) {
    if (!state.option->permits(Caller::window)) continue;
    const std::string name = state.option->name + " ";
    if (!typed.starts_with(name)) {
      found.push_back(name);
    } else {
      for (const std::string& choice : state.choices) found.push_back(name + choice);
    }
  }
  std::erase_if(found, [&](const std::string& line) { return !line.starts_with(typed); });
  return found;
}

}  // namespace

void Console::log(std::string_view text, Color color) {
  log_.push_back({wrapped(text, ems(21.5)), color});
  if (log_.size() > most_lines) log_.pop_front();
  log_grew_ = true;
}

void Console::show_log() {
  for (const Message& message : controls_.live.messages(last_message_)) {
    last_message_ = message.serial;
    constexpr std::array colors{theme::text, theme::accent, theme::bad};
    log(message.text, colors.at(static_cast<size_t>(message.severity)));
  }
  ImGui::PushStyleColor(ImGuiCol_ChildBg, packed(theme::well));
  ImGui::PushStyleColor(ImGuiCol_Border, packed(theme::well));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ems(0.5), ems(0.3)});
  ImGui::BeginChild("log", {0, -ImGui::GetFrameHeightWithSpacing()}, true);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  ImGui::PushTextWrapPos();
  for (const Line& line : log_) text(line.text, line.color);
  ImGui::PopTextWrapPos();
  if (std::exchange(log_grew_, false)) ImGui::SetScrollHereY(1);
  ImGui::EndChild();
}

void Console::recall(ImGuiInputTextCallbackData& field) {
  if (field.EventKey == ImGuiKey_UpArrow && recalled_ > 0) --recalled_;
  if (field.EventKey == ImGuiKey_DownArrow && recalled_ < history_.size()) ++recalled_;
  replace_text(field, recalled_ < history_.size() ? history_[recalled_] : "");
}

void Console::complete(ImGuiInputTextCallbackData& field) {
  const std::vector<std::string> found = completions(*status_, field.Buf);
  if (found.empty()) return;
  std::string common = found.front();
  for (const std::string& line : found) common.erase(std::ranges::mismatch(common, line).in1, common.end());
  if (found.size() > 1 && common == field.Buf) log(join(found, "  "), theme::faint);
  replace_text(field, common);
}

void Console::show(const Status& status) {
  status_ = &status;
  show_log();

  const auto on_key = [](ImGuiInputTextCallbackData* field) {
    auto& console = *static_cast<Console*>(field->UserData);
    field->EventFlag == ImGuiInputTextFlags_CallbackHistory ? console.recall(*field) : console.complete(*field);
    return 0;
  };
  constexpr ImGuiInputTextFlags flags = ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackHistory |
                                        ImGuiInputTextFlags_CallbackCompletion;
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  const bool is_entered =
      ImGui::InputTextWithHint("##command", ": a command, such as width 50kpc", &typed_, flags, on_key, this);
  has_focus_ = ImGui::IsItemActive();
  if (!is_entered) return;
  // The focus stays until Esc, so that the letters of a second command are not taken for keys. Whoever is used to the
  // key that opens the line may type it again.
  wants_focus_ = true;
  if (typed_.starts_with(':')) typed_.erase(0, 1);
  const std::string line(trim(std::exchange(typed_, {})));
  if (line.empty()) return;
  log("> " + line, theme::faint);
  if (history_.empty() || history_.back() != line) history_.push_back(line);
  recalled_ = history_.size();
  controls_.run(line);
}

}  // namespace hubble::ui::panel
