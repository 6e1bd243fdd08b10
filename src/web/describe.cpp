#include "web/describe.hpp"

#include <algorithm>

#include "commands/options.hpp"
#include "live/halo_list.hpp"
#include "plugin/catalog.hpp"
#include "plugin/spec.hpp"
#include "web/charts.hpp"

namespace hubble::web {
namespace {

template <class Enum>
const char* word_for(Enum value, std::initializer_list<const char*> words) {
  return std::data(words)[static_cast<size_t>(value)];
}

Json describe_option(const Option& option) {
  return {{"name", option.name},
          {"argument", word_for(option.argument, {"none", "toggle", "number", "count", "choice", "text"})},
          {"placeholder", option.placeholder},
          {"help", option.help},
          {"topic", name_of(option.topic)},
          {"off", option.off},
          {"command", !option.get},
          {"optional", option.has(Option::optional)},
          {"repeats", option.has(Option::repeats)},
          {"section", option.section},
          {"control", word_for(option.control,
                               {"plain", "elsewhere", "plugins", "one_of", "several_of", "menu", "colormap", "range"})},
          {"limits", option.limits ? Json{option.limits->least, option.limits->most} : Json()},
          {"shortcuts", list_of(option.shortcuts, [](const Option::Shortcut& shortcut) -> Json {
             return {{"label", shortcut.label}, {"argument", shortcut.argument}};
           })}};
}

Json describe_key(const Key& key) {
  return {{"name", key.name},
          {"help", key.help},
          {"effect", word_for(key.effect, {"", "help", "panel", "frame_rate", "screenshot", "command_line", "quit"})}};
}

// The rows are fetched as they come into sight.
Json describe_halos(const Status& status) {
  if (!status.halos) return {};
  const std::optional<size_t> place = status.halo ? status.halos->place_of(*status.halo) : std::nullopt;
  return {{"count", status.halos->size()},
          {"serial", std::to_string(status.halos->serial())},
          {"chosen", place ? Json(*place) : Json()},
          {"columns", list_of(status.halos->headings(), [](const HaloList::Heading& heading) -> Json {
             return {{"name", heading.name},
                     {"unit", heading.unit},
                     {"direction", heading.direction},
                     {"command", heading.command}};
           })}};
}

Json describe_plugin(const std::string& text) {
  const plugin::Spec spec = plugin::Spec::parse(text);
  const plugin::Description description = plugin::describe(text);
  const auto describe_parameter = [&](const plugin::Parameter& parameter) -> Json {
    const auto given = std::ranges::find(spec.arguments, parameter.name, &std::pair<std::string, std::string>::first);
    return {{"name", parameter.name},
            {"type", word_for(parameter.type, {"number", "length", "point", "vector", "text"})},
            {"default", parameter.fallback},
            {"help", parameter.help},
            {"value", given == spec.arguments.end() ? "" : given->second}};
  };
  return {{"name", plugin::Spec{spec.name}.text()},
          {"title", description.name},
          {"help", description.help},
          {"parameters", list_of(description.parameters, describe_parameter)}};
}

}  // namespace

const Fields& describe_program() {
  static const Fields fields = []() -> Fields {
    Json permitted = Json::array();
    for (const Option& option : options()) {
      if (option.permits(Caller::web)) permitted.push_back(describe_option(option));
    }
    std::vector<Key> usable(keys().begin(), keys().end());
    std::erase_if(usable, [](const Key& key) { return key.effect == KeyEffect::quit; });  // A page cannot end the job.
    const auto describe_colormap = [](const std::string& name) -> Json {
      return {{"name", name}, {"stops", stops_of(find_colormap(name).colors, 16)}};
    };
    const auto describe_built_in = [](const plugin::Description& plugin) -> Json {
      return {{"name", plugin.name}, {"help", plugin.help}};
    };
    return {{"options", permitted},
            {"sections", options().sections()},
            {"keys", list_of(usable, describe_key)},
            {"colormaps", list_of(colormap_names(), describe_colormap)},
            {"built_in_plugins", list_of(plugin::built_in_plugins(), describe_built_in)},
            {"largest_side", *options().find("size")->most_from_afar}};
  }();
  return fields;
}

Fields describe(const Status& status) {
  Json values = Json::object(), choices = Json::object(), in_effect = Json::object();
  for (const OptionState& state : status.options) {
    if (!state.option->permits(Caller::web)) continue;
    if (state.option->get) values[state.option->name] = state.value;
    if (state.in_effect != state.value) in_effect[state.option->name] = state.in_effect;
    if (!state.choices.empty()) choices[state.option->name] = state.choices;
  }
  return {{"title", status.title},
          {"particles", status.particles},
          {"ranks", status.ranks},
          {"threads", status.threads},
          {"backend", status.backend},
          {"values", values},
          {"in_effect", in_effect},
          {"choices", choices},
          {"plugins", list_of(status.plugins, describe_plugin)},
          {"series", {{"outputs", status.outputs}, {"position", status.position}, {"playing", status.playing}}},
          {"marks", std::to_string(status.marks)},
          {"halos", describe_halos(status)},
          {"plot", status.plot ? describe_plot(*status.plot) : Json()}};
}

Fields describe(const Frame& frame) {
  const View& view = frame.view;
  const FrameLayer& layer = frame.layers.front();
  const Stretch& stretch = layer.coloring.stretch;
  return {{"frame",
           {{"serial", frame.serial},
            {"size", {view.size.width, view.size.height}},
            {"center", {view.center.x, view.center.y, view.center.z}},
            {"width", view.width},
            {"quat", {view.rotation.x, view.rotation.y, view.rotation.z, view.rotation.w}},
            {"exact", frame.exact},
            {"drawn", frame.drawn},
            {"error", frame.likeness.is_merged || frame.exact ? frame.likeness.error.value_or(NAN) : NAN},
            {"merging", merging_text(frame)},
            {"draw_ms", frame.draw_ms}}},
          {"map",
           {{"name", layer.name},
            {"unit", layer.unit},
            {"colormap", layer.coloring.colormap.name},
            {"scale", name_of(stretch.scale)},
            {"range", {layer.range().low, layer.range().high}},
            {"automatic_range", layer.automatic_range}}},
          {"histogram", describe_histogram(layer)}};
}

Fields describe(const std::optional<ProgressReport>& task) {
  return {{"progress", task ? Json{{"label", task->task}, {"fraction", task->fraction}} : Json()}};
}

Json describe(std::span<const Message> messages) {
  return list_of(messages, [](const Message& message) -> Json {
    return {{"serial", message.serial},
            {"severity", word_for(message.severity, {"note", "warning", "error"})},
            {"text", message.text}};
  });
}

}  // namespace hubble::web
