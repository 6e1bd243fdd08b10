// The plugin stage.
#include <algorithm>

#include "commands/rows/rows.hpp"
#include "core/text.hpp"
#include "plugin/catalog.hpp"
#include "plugin/files.hpp"
#include "plugin/spec.hpp"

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

std::vector<std::string>::iterator in_use(Settings& settings, const std::string& name) {
  const auto found = last_named(settings.plugins, name);
  if (found == settings.plugins.end()) throw usage_error("'{}' is not in use; add it with plugin", name);
  return found;
}

Action add(const Command& command) {
  if (arguments::is_off(command.argument)) return HUBBLE_SETTING(plugins).set({});
  return {[text = permitted_spec(command).text()](Session& session, Source&) {
    if (session.settings.plugins.size() == most_plugins) throw usage_error("at most {} can chain", most_plugins);
    plugin::validate(text);
    session.settings.plugins.push_back(text);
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
  return {[wanted = Spec::parse(command.argument), caller = command.caller](Session& session, Source&) {
    std::string& text = *in_use(session.settings, wanted.name);
    Spec spec = Spec::parse(text);
    for (const auto& [key, value] : wanted.arguments) spec.set(key, value);
    if (spec.names_library() && !may_load_libraries(caller) && free_texts(spec.text()) != free_texts(text)) {
      throw usage_error("a library's text could name a file, so only its numbers and points can be changed from here");
    }
    plugin::validate(spec.text());
    text = spec.text();
  }};
}

Action remove(const Command& command) {
  return {[name = Spec::parse(command.argument).name](Session& session, Source&) {
    session.settings.plugins.erase(in_use(session.settings, name));
  }};
}

Action describe_plugins(const Command& command) {
  const std::string name = command.argument.empty() ? "" : permitted_spec(command).text();
  return {.work = [name](Settings&, const Master&) {
    std::vector<std::string> texts;
    for (const auto& one : name.empty() ? plugin::built_in_plugins() : std::vector{plugin::describe(name)}) {
      texts.push_back(plugin::help_text(one));
    }
    return Outcome{join(texts, "\n")};
  }};
}

Option lens() {
  static const std::vector<std::string> states{"off", "follow", "hold"};
  const auto get = [](const Session& s) {
    std::vector<std::string> plugins = s.settings.plugins;
    return states[last_named(plugins, "lens") == plugins.end() ? 0 : s.controls.lens_follows ? 1 : 2];
  };
  const auto parse = [](const Command& c) {
    return Action{[state = states[arguments::choice(c.argument, states)]](Session& session, Source&) {
      std::vector<std::string>& plugins = session.settings.plugins;
      const auto found = last_named(plugins, "lens");
      if (state == "off" && found != plugins.end()) plugins.erase(found);
      if (state != "off" && found == plugins.end()) plugins.emplace_back("lens");
      session.controls.lens_follows = state != "hold";
    }};
  };
  return setting({"lens", "STATE", "off, follow or hold: a magnifying glass, and whether it follows the cursor",
                  unrecorded, "off"},
                 Argument::choice, get, parse, states);
}

}  // namespace

std::vector<Option> plugins() {
  std::vector<std::string> names;
  for (const plugin::Description& description : plugin::built_in_plugins()) names.push_back(description.name);
  std::vector<Option> rows{
      lens(),
      setting(
          {"plugin", "\"NAME KEY=VALUE...\"",
           "Moves or changes particles before they are drawn; NAME may be a library's path", of_view | repeats, "none"},
          Argument::text,
          [](const Session& s) { return s.settings.plugins.empty() ? "none" : join(s.settings.plugins, "\n"); }, add,
          names)
          .with(&Option::inputs, plugin::files_of)
          .shown_as(Control::plugins),
      command({"plugin-set", "\"NAME KEY=VALUE...\"", "Changes parameters of a plugin in use", unrecorded}, change)
          .with(&Option::inputs, plugin::files_of)
          .shown_as(Control::elsewhere),
      command({"plugin-remove", "NAME", "Takes a plugin out", unrecorded}, remove).shown_as(Control::elsewhere),
      command({"plugins", "[NAME]",
               "Lists the built-in plugins, such as lens and blur, with their parameters; or one of them, or a library",
               optional | unrecorded | prints},
              describe_plugins)
          .with(&Option::inputs, plugin::files_of),
  };
  for (Option& row : rows) row.section = "Plugins";
  return rows;
}

}  // namespace hubble::rows
