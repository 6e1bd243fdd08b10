// The plugin stage.
#include <algorithm>

#include "core/text.hpp"
#include "plugin/catalog.hpp"
#include "plugin/spec.hpp"
#include "viewer/options/rows.hpp"
#include "viewer/scene.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;
using plugin::Spec;

constexpr size_t most_plugins = 16;

bool may_load_libraries(Caller caller) {
  return caller != Caller::local_config && caller != Caller::web && caller != Caller::picture;
}

// Every command that could load a library comes through here first.
Spec permitted_spec(const Command& command) {
  Spec spec = Spec::parse(command.argument);
  if (spec.names_library() && !may_load_libraries(command.caller)) {
    throw usage_error("{} is a library, and only a flag, a script or your own config may load one", spec.name);
  }
  return spec;
}

std::vector<std::string>::iterator last_named(std::vector<std::string>& plugins, const std::string& name) {
  const auto found = std::ranges::find(plugins.rbegin(), plugins.rend(), name,
                                       [](const std::string& text) { return Spec::parse(text).name; });
  return found == plugins.rend() ? plugins.end() : std::prev(found.base());
}

std::vector<std::string>::iterator in_use(Viewer& viewer, const std::string& name) {
  const auto found = last_named(viewer.settings().plugins, name);
  if (found == viewer.settings().plugins.end()) throw usage_error("'{}' is not in use; add it with plugin", name);
  return found;
}

// Until particles are loaded, later options may still change the view that the arguments refer to.
void validate(Viewer& viewer, const std::string& text) {
  if (!viewer.has_loaded()) return plugin::validate(text);
  pipeline_of({.view = viewer.view(), .plugins = {text}});
}

Action add(const Command& command) {
  if (arguments::is_off(command.argument)) return HUBBLE_SETTING(plugins).set({});
  return {[text = permitted_spec(command).text()](Viewer& viewer) {
    if (viewer.settings().plugins.size() == most_plugins) throw usage_error("at most {} can chain", most_plugins);
    validate(viewer, text);
    viewer.settings().plugins.push_back(text);
  }};
}

// The arguments that a library could take for a path.
auto free_texts(const std::string& text) {
  const std::vector<plugin::Parameter> parameters = plugin::describe(text).parameters;
  auto arguments = Spec::parse(text).arguments;
  std::erase_if(arguments, [&](const auto& argument) {
    const auto found = std::ranges::find(parameters, argument.first, &plugin::Parameter::name);
    return found != parameters.end() && found->type != HUBBLE_TEXT;
  });
  return arguments;
}

// This may name a library from anywhere, since it finds only one that is in use.
Action change(const Command& command) {
  return {[wanted = Spec::parse(command.argument), caller = command.caller](Viewer& viewer) {
    std::string& text = *in_use(viewer, wanted.name);
    Spec spec = Spec::parse(text);
    for (const auto& [key, value] : wanted.arguments) spec.set(key, value);
    if (spec.names_library() && !may_load_libraries(caller) && free_texts(spec.text()) != free_texts(text)) {
      throw usage_error("a library's text could name a file, so only its numbers and points can be changed from here");
    }
    validate(viewer, spec.text());
    text = spec.text();
  }};
}

Action remove(const Command& command) {
  return {[name = Spec::parse(command.argument).name](Viewer& viewer) {
    viewer.settings().plugins.erase(in_use(viewer, name));
  }};
}

Action describe(const Command& command) {
  const std::string name = command.argument.empty() ? "" : permitted_spec(command).text();
  return {.work = [name](Viewer& viewer) {
    std::vector<std::string> texts;
    for (const auto& one : name.empty() ? plugin::built_in_plugins() : std::vector{plugin::describe(name)}) {
      texts.push_back(plugin::help_text(one));
    }
    viewer.print(join(texts, "\n"));
  }};
}

Option lens() {
  static const std::vector<std::string> states{"off", "follow", "hold"};
  const auto get = [](const Settings& s) {
    std::vector<std::string> plugins = s.plugins;
    return states[last_named(plugins, "lens") == plugins.end() ? 0 : s.lens_follows ? 1 : 2];
  };
  const auto parse = [](const Command& c) {
    return Action{[state = states[arguments::choice(c.argument, states)]](Viewer& viewer) {
      std::vector<std::string>& plugins = viewer.settings().plugins;
      const auto found = last_named(plugins, "lens");
      if (state == "off" && found != plugins.end()) plugins.erase(found);
      if (state != "off" && found == plugins.end()) plugins.emplace_back("lens");
      viewer.settings().lens_follows = state != "hold";
    }};
  };
  return setting(
      {"lens", "STATE", "off, follow or hold: the lens plugin, and whether it follows the cursor", unrecorded, "off"},
      Argument::choice, get, parse, states);
}

}  // namespace

std::vector<Option> plugins() {
  std::vector<std::string> names;
  for (const plugin::Description& description : plugin::built_in_plugins()) names.push_back(description.name);
  return {
      lens(),
      setting(
          {"plugin", "\"NAME KEY=VALUE...\"", "Adds a stage before projection; NAME may be a library's path",
           of_view | repeats, "none"},
          Argument::text, [](const Settings& s) { return s.plugins.empty() ? "none" : join(s.plugins, "\n"); }, add,
          names),
      command({"plugin-set", "\"NAME KEY=VALUE...\"", "Changes parameters of a plugin in use", unrecorded}, change),
      command({"plugin-remove", "NAME", "Takes a plugin out", unrecorded}, remove),
      command({"plugins", "[NAME]", "Describes the built-in plugins, or the one named", optional | unrecorded},
              describe),
  };
}

}  // namespace hubble::rows
