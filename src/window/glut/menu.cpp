#include "window/glut/menu.hpp"

#include <algorithm>

namespace hubble::ui {
namespace {

MenuItem command_item(const std::string& label, const std::string& line, const Controls& controls) {
  const auto key = std::ranges::find(keys(), line, &Key::command);
  return {.label = label,
          .choose = [&controls, line] { controls.run(line); },
          .key = key == keys().end() ? "" : std::string(key->name)};
}

MenuItem effect_item(const std::string& label, KeyEffect effect, const Controls& controls) {
  const std::string_view key = std::ranges::find(keys(), effect, &Key::effect)->name;
  return {.label = label, .choose = [&controls, key] { controls.press(key); }, .key = std::string(key)};
}

}  // namespace

const OptionState* find_state(const Status& status, std::string_view name) {
  const auto found =
      std::ranges::find(status.options, name, [](const OptionState& s) -> auto& { return s.option->name; });
  return found == status.options.end() ? nullptr : &*found;
}

std::vector<MenuItem> menu_for(const Status& status, const Controls& controls) {
  const auto frame = controls.live.frame();
  const Coloring coloring = frame ? frame->layers.front().coloring : Coloring{};
  const auto choices = [&](const std::string& label, const std::string& name, std::string_view in_effect = {}) {
    MenuItem submenu{.label = label};
    const OptionState* state = find_state(status, name);
    for (const std::string& choice : state ? state->choices : std::vector<std::string>{}) {
      submenu.children.push_back(command_item(choice, fmt::format("{} {}", name, choice), controls));
      submenu.children.back().checked = choice == (in_effect.empty() ? state->value : in_effect);
    }
    return submenu;
  };
  const auto toggle = [&](const std::string& label, const std::string& name) {
    const OptionState* state = find_state(status, name);
    const bool on = state && state->value == "on";
    MenuItem item = command_item(label, name + (on ? " off" : " on"), controls);
    item.checked = on;
    return item;
  };
  const auto command = [&](const std::string& label, const std::string& line) {
    return command_item(label, line, controls);
  };
  const auto here = [&](const std::string& label, const std::string& name) {
    return MenuItem{
        label, [&controls, name] {
          const Size size = controls.live.size();
          controls.run(fmt::format("{} {},{}", name, controls.cursor.x * size.width, controls.cursor.y * size.height));
        }};
  };
  return {
      choices("Mode", "mode"),
      choices("Family", "family"),
      choices("Quantity", "quantity"),
      choices("Colormap", "colormap", coloring.colormap.name),
      choices("Scale", "scale", name_of(coloring.stretch.scale)),
      choices("Lens", "lens"),
      {.label = "Show",
       .children = {toggle("Sobel filter", "sobel"), toggle("Colour bar", "colorbar"), toggle("Scale bar", "scalebar"),
                    toggle("Axes", "triad"), toggle("Box outline", "outline")}},
      {.label = "View",
       .children = {here("Centre here", "center-at"), command("Centre on the main halo", "center shrink"),
                    command("Face-on", "face-on"), command("Edge-on", "edge-on"), command("Undo", "undo"),
                    command("Reset", "reset")}},
      {.label = "Measure",
       .children = {here("The particle here", "pick"), here("The value here", "value"),
                    command("Masses in view", "measure"), command("Radial profile", "profile")}},
      effect_item("Screenshot", KeyEffect::screenshot, controls),
      effect_item("Frame rate", KeyEffect::frame_rate, controls),
      effect_item("Help", KeyEffect::help, controls),
      effect_item("Quit", KeyEffect::quit, controls),
  };
}

}  // namespace hubble::ui
