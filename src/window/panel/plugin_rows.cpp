#include "window/panel/plugin_rows.hpp"

#include "core/error.hpp"
#include "plugin/spec.hpp"
#include "window/glut/theme.hpp"
#include "window/panel/widgets.hpp"

namespace hubble::ui::panel {
namespace {

std::string value_of(const plugin::Parameter& parameter, const plugin::Spec& spec, bool is_first) {
  for (const auto& [key, value] : spec.arguments) {
    if (key == parameter.name || (key.empty() && is_first)) return value;
  }
  return parameter.fallback;
}

}  // namespace

const plugin::Description& PluginRows::describe(const std::string& name, const std::string& spec) {
  const auto [found, is_new] = descriptions_.try_emplace(name);
  try {
    if (is_new) found->second = plugin::describe(spec);
  } catch (const Error& error) {
    found->second = {.name = name, .help = error.what()};
  }
  return found->second;
}

void PluginRows::show_plugin(const std::string& line) {
  const plugin::Spec spec = plugin::Spec::parse(line);
  const plugin::Description& description = describe(spec.name, line);
  ImGui::AlignTextToFramePadding();
  text(description.name, theme::accent);
  tooltip(description.help);
  ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::GetFrameHeight());
  if (ImGui::Button("×", {ImGui::GetFrameHeight(), 0}))
    controls_.run("plugin-remove " + plugin::Spec{spec.name}.text());
  for (const plugin::Parameter& parameter : description.parameters) {
    row_label(parameter.name, parameter.help);
    ImGui::SetNextItemWidth(-FLT_MIN);
    const std::string id = "##" + parameter.name;
    const std::string value = value_of(parameter, spec, &parameter == description.parameters.data());
    const bool is_number = parameter.type == HUBBLE_NUMBER || parameter.type == HUBBLE_LENGTH;
    const auto edited = is_number ? number_field(id.c_str(), value, parameter.type == HUBBLE_LENGTH)
                                  : value_field(id.c_str(), value, "");
    if (edited) controls_.run("plugin-set " + plugin::Spec{spec.name, {{parameter.name, *edited}}}.text());
  }
}

void PluginRows::show(const Status& status) {
  if (status.plugins.empty() || !fold("Plugins", true)) return;
  for (size_t index = 0; index < status.plugins.size(); ++index) {
    ImGui::PushID(static_cast<int>(index));
    show_plugin(status.plugins[index]);
    ImGui::PopID();
  }
}

}  // namespace hubble::ui::panel
