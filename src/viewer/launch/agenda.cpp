#include "viewer/launch/agenda.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"
#include "viewer/arguments.hpp"
#include "viewer/launch/flags.hpp"
#include "viewer/launch/help.hpp"
#include "viewer/save.hpp"
#include "viewer/version.hpp"

namespace hubble {
namespace {

namespace fs = std::filesystem;

constexpr const char* config_name = "hubble.conf";

const Step* last_step(const std::vector<Step>& steps, std::string_view name) {
  const auto found =
      std::ranges::find(steps.rbegin(), steps.rend(), name, [](const Step& s) -> auto& { return s.option->name; });
  return found == steps.rend() ? nullptr : &*found;
}

std::optional<fs::path> user_config() {
  const char *folder = std::getenv("XDG_CONFIG_HOME"), *home = std::getenv("HOME");
  const bool has_folder = folder != nullptr && *folder == '/';
  if (!has_folder && (home == nullptr || *home != '/')) return std::nullopt;
  const fs::path base = has_folder ? fs::path(folder) : fs::path(home) / ".config";
  for (const fs::path& path : {base / "hubble" / config_name, base / config_name}) {
    if (std::error_code absent; fs::is_regular_file(path, absent)) return path;
  }
  return std::nullopt;
}

std::vector<Step> read_config(const std::string& path, Caller caller) {
  return compile(parse_commands(read_text_file(path), caller, path));
}

std::vector<Step> config_steps(const std::vector<Step>& flags) {
  if (const Step* named = last_step(flags, "config")) {
    const std::string& path = named->command.argument;
    return arguments::is_off(path) ? std::vector<Step>{} : read_config(path, Caller::user_config);
  }
  const std::optional<fs::path> own = user_config();
  std::error_code absent;
  if (fs::is_regular_file(config_name, absent) && !(own && fs::equivalent(*own, config_name, absent))) {
    return read_config(config_name, Caller::local_config);
  }
  return own ? read_config(*own, Caller::user_config) : std::vector<Step>{};
}

// Options that set the same thing share a key, so that one from a stronger source drops them all.
std::string_view key_of(const Step& step) {
  const std::string& name = step.option->name;
  if (name == "look" || name == "face-on" || name == "edge-on") return "quat";
  if (name == "time") return "at";
  return name == "layers" ? "family" : std::string_view(name);
}

void override_with(std::vector<Step>& steps, const std::vector<Step>& stronger) {
  std::erase_if(steps, [&](const Step& step) {
    return std::ranges::any_of(stronger, [&](const Step& other) {
      const bool does_nothing = !other.action.change && !other.action.work;
      return does_nothing ? other.option == step.option : key_of(other) == key_of(step);
    });
  });
  steps.insert(steps.end(), stronger.begin(), stronger.end());
}

std::vector<Step> in_table_order(const std::vector<Step>& steps) {
  std::vector<Step> ordered;
  for (const Option& option : options()) {
    std::ranges::copy_if(steps, std::back_inserter(ordered), [&](const Step& step) { return step.option == &option; });
  }
  return ordered;
}

std::optional<std::string> answer_to(const std::vector<Step>& flags) {
  if (const Step* help = last_step(flags, "help")) return help_text(help->command.argument);
  if (last_step(flags, "version") != nullptr) return version_text();
  if (last_step(flags, "default-config") != nullptr) return default_config();
  return std::nullopt;
}

}  // namespace

Agenda make_agenda(std::span<const std::string> words) {
  Flags flags = split_flags(words);
  const std::vector<Step> from_flags = compile(flags.commands);
  Agenda agenda{answer_to(from_flags), std::move(flags.files)};
  if (agenda.answer) return agenda;

  agenda.steps = config_steps(from_flags);
  if (const Step* from = last_step(from_flags, "view-from"); from != nullptr && from->action.change) {
    override_with(agenda.steps, steps_in_picture(from->command.argument));
  }
  override_with(agenda.steps, from_flags);
  std::erase_if(agenda.steps, [](const Step& step) {
    return step.option->name == "view-from" && step.command.caller == Caller::flag;
  });
  agenda.steps = in_table_order(agenda.steps);
  return agenda;
}

}  // namespace hubble
