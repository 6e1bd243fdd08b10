#include "app/agenda.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "app/flags.hpp"
#include "commands/inputs.hpp"
#include "commands/options.hpp"
#include "commands/saved_view.hpp"
#include "core/text.hpp"

namespace hubble {
namespace {

namespace fs = std::filesystem;

constexpr const char* config_name = "hubble.conf";

LaunchOptions launch_options_of(const std::vector<Step>& steps) {
  Session session;
  Source none;
  for (const Step& step : steps) {
    if (step.option->has(Option::launches) && step.action.change) step.action.change(session, none);
  }
  return session.launch;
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

struct Config {
  std::string path;  // Empty for none.
  Caller caller = Caller::user_config;
};

Config find_config(const std::optional<std::string>& named) {
  if (named) return {*named};
  const std::optional<fs::path> own = user_config();
  std::error_code absent;
  if (fs::is_regular_file(config_name, absent) && !(own && fs::equivalent(*own, config_name, absent))) {
    return {config_name, Caller::local_config};
  }
  return {own.value_or("")};
}

std::vector<Step> config_steps(const Config& config) {
  if (config.path.empty()) return {};
  return options().compile(parse_commands(read_text_file(config.path), config.caller, config.path));
}

// Options that set the same thing share a key, so that one from a stronger source drops them all.
const std::string& key_of(const Step& step) {
  return step.option->replaces.empty() ? step.option->name : step.option->replaces;
}

void override_with(std::vector<Step>& steps, const std::vector<Step>& stronger) {
  std::erase_if(steps, [&](const Step& step) {
    return std::ranges::any_of(stronger, [&](const Step& other) {
      return other.action.has_effect() ? key_of(other) == key_of(step) : other.option == step.option;
    });
  });
  steps.insert(steps.end(), stronger.begin(), stronger.end());
}

std::vector<Step> merged_steps(const Config& config, const std::vector<Step>& flags) {
  std::vector<Step> steps = config_steps(config);
  const auto restores = [](const Step& step) { return !step.action.restores.empty(); };
  if (const auto first = std::ranges::find_if(flags, restores); first != flags.end()) {
    const Step& last = *std::ranges::find(flags.rbegin(), flags.rend(), first->option, &Step::option);
    if (restores(last)) override_with(steps, steps_in_picture(options(), last.action.restores));
  }
  override_with(steps, flags);
  std::erase_if(steps, [&](const Step& step) { return restores(step) && step.command.caller == Caller::flag; });
  return options().in_order(steps);
}

std::string read_standard_input() {
  std::string text;
  for (int c = 0; (c = std::getchar()) != EOF;) {
    text += static_cast<char>(c);
    if (c == 0) break;  // It is no script, and may have no end.
  }
  return text;
}

std::vector<Step> script_steps(const std::string& path) {
  if (path.empty()) return {};
  const bool piped = path == "-";
  std::vector<Step> steps = options().compile(parse_commands(piped ? read_standard_input() : read_text_file(path),
                                                             Caller::script, piped ? "standard input" : path));
  const auto last = std::ranges::find_if(steps, [](const Step& step) { return step.option->has(Option::ends_script); });
  if (last != steps.end()) steps.erase(last + 1, steps.end());
  return steps;
}

}  // namespace

Agenda make_agenda(std::span<const std::string> words) {
  Flags flags = split_flags(words);
  const std::vector<Step> from_flags = options().compile(flags.commands);
  for (const Step& step : options().in_order({from_flags.rbegin(), from_flags.rend()})) {
    if (step.action.answer) return {step.action.answer()};
  }

  const Config config = find_config(launch_options_of(from_flags).config);
  const std::vector<Step> steps = merged_steps(config, from_flags);
  Agenda agenda{.files = std::move(flags.files), .launch = launch_options_of(steps)};
  agenda.inputs = inputs_of(steps);
  std::ranges::move(inputs_of(from_flags), std::back_inserter(agenda.inputs));
  if (!config.path.empty()) agenda.inputs.push_back(config.path);
  if (const char* font = std::getenv("HUBBLE_FONT")) agenda.inputs.emplace_back(font);
  const LaunchOptions& launch = agenda.launch;
  if (launch.json && !launch.info && launch.benchmark == 0) throw usage_error("--json goes with --info");
  agenda.has_result = launch.info || launch.benchmark > 0 || !launch.script.empty();
  for (const Step& step : steps) {
    const Option& option = *step.option;
    if (option.has(Option::launches)) continue;
    (option.has(Option::comes_last) ? agenda.outputs : agenda.steps).push_back(step);
    agenda.has_result |= step.action.work && (option.has(Option::prints) || option.has(Option::writes));
  }
  std::ranges::move(script_steps(launch.script), std::back_inserter(agenda.steps));
  return agenda;
}

}  // namespace hubble
