#include "window/panel/option_rows.hpp"

#include "core/text.hpp"
#include "window/glut/theme.hpp"
#include "window/panel/widgets.hpp"

namespace hubble::ui::panel {
namespace {

std::string help_of(const Option& option) {
  const auto& limits = option.limits;
  return fmt::format("{} {}\n{}{}", option.name, option.placeholder, option.help,
                     limits ? fmt::format("\nFrom {:g} to {:g}", limits->least, limits->most) : "");
}

}  // namespace

void OptionRows::send(const Option& option, const std::string& argument) const {
  const bool clears = trim(argument).empty() && option.get && !option.off.empty();
  controls_.run(clears ? "no-" + option.name : option.name + " " + argument);
}

void OptionRows::show_value(const OptionState& state) {
  const Option& option = *state.option;
  std::optional<std::string> changed;
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (option.argument == Argument::toggle) {
    bool on = state.value == "on";
    if (ImGui::Checkbox("##value", &on)) changed = on ? "on" : "off";
  } else if (option.argument == Argument::choice) {
    changed = drop_down("##value", state.choices, state.value);
  } else {
    changed = field_with_suggestions(state.value, state.choices, option.placeholder);
  }
  if (changed) send(option, *changed);
}

// Changing one use of an option that repeats clears them all and gives them again.
void OptionRows::show_uses(const OptionState& state) {
  const Option& option = *state.option;
  std::vector<std::string> uses;
  for (const std::string_view use : words(state.value, "\n")) {
    if (use != option.off) uses.emplace_back(use);
  }
  uses.emplace_back();
  bool changed = false;
  for (size_t i = 0; i < uses.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (i > 0) row_label("");
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (i + 1 == uses.size()) {
      if (const auto added = field_with_suggestions("", state.choices, option.placeholder)) send(option, *added);
    } else if (auto edited = value_field("##use", uses[i], option.placeholder)) {
      uses[i] = std::move(*edited);
      changed = true;
    }
    ImGui::PopID();
  }
  if (!changed) return;
  send(option, "");
  for (const std::string& use : uses) {
    if (!trim(use).empty()) send(option, use);
  }
}

void OptionRows::show_command(const OptionState& state) {
  const Option& option = *state.option;
  std::string& argument = arguments_[&option];
  bool run = ImGui::Button(option.name.c_str(), {label_width() - ImGui::GetStyle().ItemSpacing.x, 0});
  tooltip(help_of(option));
  if (option.argument != Argument::none) {
    end_label();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!state.choices.empty()) narrow_next_field();
    run |= ImGui::InputTextWithHint("##argument", option.placeholder.c_str(), &argument,
                                    ImGuiInputTextFlags_EnterReturnsTrue);
    if (auto picked = suggestions(state.choices)) {
      argument = std::move(*picked);
      run = true;
    }
  }
  if (run) send(option, argument);
}

void OptionRows::show_row(const OptionState& state) {
  const Option& option = *state.option;
  ImGui::PushID(&option);
  if (option.get) {
    row_label(option.name, help_of(option));
    option.has(Option::repeats) ? show_uses(state) : show_value(state);
  } else {
    show_command(state);
  }
  ImGui::PopID();
}

void OptionRows::show(const Status& status) {
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::InputTextWithHint("##search", "find an option", &search_);
  const std::string sought = lower(trim(search_));
  const auto matches = [&](const Option& option) {
    return sought.empty() || lower(help_of(option)).find(sought) != std::string::npos;
  };
  for (const std::string& section : sections_) {
    std::vector<const OptionState*> rows;
    for (const OptionState& state : status.options) {
      const Option& option = *state.option;
      if (option.section == section && option.permits(Caller::window) && matches(option)) rows.push_back(&state);
    }
    if (rows.empty() || (sought.empty() && !fold(section))) continue;
    for (const OptionState* state : rows) show_row(*state);
  }
}

}  // namespace hubble::ui::panel
