#include "window/panel/sections.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "window/glut/theme.hpp"
#include "window/panel/widgets.hpp"

namespace hubble::ui::panel {
namespace {

std::string counted(int count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void show_heading(const Status& status, const std::optional<ProgressReport>& task) {
  heading(status.title);
  if (task) {
    const std::string label = fmt::format("{} {:.0f}%", task->task, 100 * task->fraction);
    progress_line(label, task->fraction);
    return;
  }
  const std::string ranks = status.ranks > 1 ? counted(status.ranks, "rank") + " × " : "";
  const std::string workers = status.backend == "cuda" ? "GPU" : counted(status.threads, "thread");
  text(fmt::format("{} particles · {}{}", format_count(status.particles), ranks, workers), theme::faint);
}

// Its shortcut is lit while it is on, and then turns it off.
bool is_switched(const Option& option) { return option.get && option.off == "off"; }

// A click chooses one alone; with Shift it joins the others, or leaves them.
std::string chosen_after(const std::string& pressed, std::vector<std::string> shown) {
  if (!ImGui::GetIO().KeyShift || pressed == "all") return pressed;
  std::erase(shown, "all");
  if (std::erase(shown, pressed) == 0) shown.push_back(pressed);
  return shown.empty() ? "all" : join(shown, ",");
}

}  // namespace

void Sections::send(std::string_view name, const std::optional<std::string>& argument) const {
  if (argument) controls_.run(fmt::format("{} {}", name, *argument));
}

void Sections::show_featured(const OptionState& state) {
  const Option& option = *state.option;
  ImGui::PushID(&option);
  if (option.control == Control::one_of) {
    send(option.name, segments(state.choices, std::array{state.in_effect}));
  } else if (option.control == Control::several_of && state.choices.size() > 2) {
    std::vector<std::string> chosen;
    for (const std::string_view name : split(state.in_effect, ',')) chosen.emplace_back(name);
    if (const auto pressed = segments(state.choices, chosen)) send(option.name, chosen_after(*pressed, chosen));
  } else if (option.control == Control::menu) {
    row_label(option.name, option.help);
    const std::optional<std::string> typed = field_with_suggestions(state.value, state.choices, option.placeholder);
    send(option.name, typed && trim(*typed).empty() ? option.off : typed);
  } else if (option.control == Control::colormap) {
    const std::string& colormap = state.in_effect;
    gap();
    row_label(option.name);
    ImGui::SetNextItemWidth(-ems(4.6));
    send(option.name, colormap_drop_down("##colormap", colormap));
    ImGui::SameLine();
    if (highlighted_button("reverse", colormap.ends_with("_r"), -FLT_MIN)) send(option.name, reversed_name(colormap));
  } else if (const auto frame = option.control == Control::range ? controls_.live.frame() : nullptr) {
    if (const auto edit = range_.show(frame->layers.front())) {
      send(option.name, edit->range ? fmt::format("{:.5g},{:.5g}", edit->range->low, edit->range->high) : "auto");
    }
  }
  ImGui::PopID();
}

void Sections::show_switches(const Status& status) const {
  std::vector<std::string> labels, on, lines;
  for (const OptionState& state : status.options) {
    const Option& option = *state.option;
    if (!is_switched(option)) continue;
    for (const auto& [label, argument] : option.shortcuts) {
      labels.push_back(label);
      if (state.value != "off") on.push_back(label);
      lines.push_back(Command{option.name, state.value == "off" ? argument : "off"}.text());
    }
  }
  if (const auto pressed = segments(labels, on))
    controls_.run(lines[std::ranges::find(labels, *pressed) - labels.begin()]);
}

void Sections::show_shortcuts(const Status& status) const {
  constexpr size_t most_in_a_row = 6;
  std::vector<std::string> labels, lines;
  for (const OptionState& state : status.options) {
    if (is_switched(*state.option)) continue;
    for (const auto& [label, argument] : state.option->shortcuts) {
      labels.push_back(label);
      lines.push_back(Command{state.option->name, argument}.text());
    }
  }
  for (size_t first = 0; first < labels.size(); first += most_in_a_row) {
    const auto pressed = segments(std::span(labels).subspan(first, std::min(most_in_a_row, labels.size() - first)), {});
    if (pressed) controls_.run(lines[std::ranges::find(labels, *pressed) - labels.begin()]);
  }
}

void Sections::show_time(const Status& status) {
  if (highlighted_button(status.playing ? "pause###play" : "play###play", status.playing, ems(3.6))) {
    send("play", status.playing ? "off" : "on");
  }
  ImGui::SameLine();
  double position = scrubbed_.value_or(status.position);
  const double first = 0, last = status.outputs - 1;
  // The number stands beside the slider, since the knob would cover it inside.
  const auto label_at = [&](double at) { return fmt::format("{:.2f} of {}", at, last); };
  ImGui::SetNextItemWidth(-ImGui::CalcTextSize(label_at(last).c_str()).x - ImGui::GetStyle().ItemSpacing.x);
  if (ImGui::SliderScalar("##time", ImGuiDataType_Double, &position, &first, &last, "", ImGuiSliderFlags_NoInput)) {
    // An output itself is quicker to show than the time just beside it, and is what one mostly wants.
    const double nearest = std::round(position), pixels_apart = ImGui::GetItemRectSize().x / last;
    const bool snaps = std::abs(position - nearest) * pixels_apart < ems(0.3);
    send("at", fmt::format("{:.6g}", snaps ? nearest : position));
  }
  scrubbed_ = ImGui::IsItemActive() ? std::optional(position) : std::nullopt;
  ImGui::SameLine();
  text(label_at(position), theme::text);
}

void Sections::show(const Status& status, float room_below) {
  show_heading(status, controls_.live.progress());
  ImGui::Spacing();
  ImGui::BeginChild("sections", {0, -room_below});
  if (status.outputs > 1) {
    show_time(status);
    gap();
  }
  for (const OptionState& state : status.options) {
    if (state.option->control == Control::colormap) show_switches(status);
    show_featured(state);
  }
  gap();
  show_shortcuts(status);
  gap();
  if (status.plot) {
    const bool is_new = !plot_ || (plot_ != status.plot && !status.plot->is_renewal);
    plot_ = status.plot;
    if (is_new) ImGui::SetNextItemOpen(true);
    if (fold(status.plot->title + "###plot")) show_plot(*status.plot, ems(13));
    if (is_new) ImGui::SetScrollHereY(1);
  }
  plugins_.show(status);
  halos_.show(status);
  gap();
  options_.show(status);
  ImGui::EndChild();
}

}  // namespace hubble::ui::panel
