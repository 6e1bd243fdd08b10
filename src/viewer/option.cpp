#include "viewer/option.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "viewer/arguments.hpp"
#include "viewer/options/rows.hpp"
#include "viewer/quantities.hpp"

namespace hubble {
namespace {

std::vector<Option> make_table() {
  using Rows = std::vector<Option> (*)();
  // Each group may need those before it: `center shrink` needs the families, and `width 50kpc` the units.
  const std::initializer_list<std::pair<Topic, Rows>> groups{
      {Topic::program, rows::program}, {Topic::files, rows::files},         {Topic::speed, rows::speed},
      {Topic::time, rows::series},     {Topic::particles, rows::particles}, {Topic::particles, rows::plugins},
      {Topic::picture, rows::picture}, {Topic::measure, id_options},        {Topic::view, rows::view},
      {Topic::view, rows::moves},      {Topic::measure, measure_options},   {Topic::time, rows::film},
      {Topic::files, rows::outputs}};
  std::vector<Option> table;
  for (const auto& [topic, make] : groups) {
    for (Option& option : make()) {
      option.topic = topic;
      table.push_back(std::move(option));
    }
  }
  return table;
}

[[noreturn]] void reject_unknown(const Command& command) {
  std::vector<std::string> known;
  for (const Option& option : options()) {
    known.push_back(option.name);
    if (!option.off.empty()) known.push_back("no-" + option.name);
  }
  const char* dashes = command.caller == Caller::flag ? "--" : "";
  throw usage_error("{}{}unknown option '{}{:.60}'; did you mean '{}{}'?", command.place,
                    command.place.empty() ? "" : ": ", dashes, command.name, dashes,
                    nearest_name(command.name.substr(0, 60), known));
}

// `no-sobel` is `sobel off`, and `no-sobel = false` is `sobel on`.
Command spelled_out(Command command) {
  const Option* option = command.name.starts_with("no-") ? find_option(command.name.substr(3)) : nullptr;
  if (option == nullptr || option->off.empty()) return command;
  blame(command, [&] {
    const bool meant = arguments::toggle(command.argument);
    if (!meant && option->argument != Argument::toggle) throw usage_error("takes no value");
    command.argument = meant ? option->off : "on";
  });
  command.name = option->name;
  return command;
}

std::string_view refusal(Caller caller) {
  switch (caller) {
    case Caller::local_config:
      return "is not taken from a hubble.conf in the working directory; give it as a flag, or name the file with "
             "--config";
    case Caller::web: return "is not taken from the browser";
    case Caller::picture: return "is not taken from a picture";
    default: return "works only when the program starts; give it as a flag";
  }
}

void check_argument(const Option& option, const Command& command) {
  const bool given = !trim(command.argument).empty();
  if (option.argument == Argument::none) {
    if (given && !arguments::is_word(command.argument, "true") && command.argument != option.off)
      throw usage_error("takes no value");
  } else if (!given && option.argument != Argument::toggle && !option.has(Option::optional)) {
    throw usage_error("needs a value: {}", option.placeholder);
  }
}

}  // namespace

std::string_view name_of(Topic topic) {
  constexpr std::array names{"View",  "Particles", "Picture", "Measure", "Time and movies", "Files and units",
                             "Speed", "Program"};
  return names.at(static_cast<size_t>(topic));
}

bool Option::permits(Caller caller) const {
  switch (caller) {
    case Caller::flag:
    case Caller::user_config: return true;
    case Caller::local_config: return !has(launches) && !has(writes);
    case Caller::script:
    case Caller::window: return !has(launches);
    case Caller::web: return !has(launches) && !has(writes) && !has(reads) && !has(costly);
    case Caller::picture: return has(of_view);
  }
  return false;
}

std::span<const Option> options() {
  static const std::vector<Option> table = make_table();
  return table;
}

const Option* find_option(std::string_view name) {
  const auto found = std::ranges::find(options(), name, &Option::name);
  return found == options().end() ? nullptr : &*found;
}

std::vector<std::string> choices_of(const Option& option, Viewer& viewer) {
  std::vector<std::string> choices = option.choices;
  if (option.name == "family") {
    choices = family_names(viewer.info());
    choices.insert(choices.begin(), "all");
  } else if (option.name == "quantity" || option.name == "weight") {
    choices = quantity_names(parts_on_show(viewer.info(), viewer.settings()));
    std::erase(choices, option.off);
    choices.insert(choices.begin(), option.off);
  } else if (option.name == "view") {
    for (const auto& [name, camera] : viewer.settings().named_views) choices.push_back(name);
  }
  return choices;
}

void blame(const Command& command, const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    const bool names_itself = error.fault() != Fault::usage;
    if (names_itself && command.place.empty()) throw;
    const std::string place = command.place.empty() ? "" : command.place + ": ";
    const std::string flag = command.name == "save" ? "-o" : "--" + command.name;
    const std::string name = names_itself ? "" : (command.caller == Caller::flag ? flag : command.name) + ": ";
    throw Error(error.fault(), place + name + error.what());
  }
}

Step compile(const Command& command) {
  Step step{spelled_out(command)};
  step.option = find_option(step.command.name);
  if (step.option == nullptr) reject_unknown(command);
  blame(step.command, [&] {
    // A copy of the hubble.conf that comes with the program may say `serve = off` wherever it lies.
    const bool is_harmless = command.caller == Caller::local_config && !step.option->off.empty() &&
                             (step.command.argument == step.option->off ||
                              (step.option->get && step.command.argument == step.option->get(Settings{})));
    if (!step.option->permits(command.caller) && !is_harmless) throw usage_error("{}", refusal(command.caller));
    check_argument(*step.option, step.command);
    step.action = step.option->parse(step.command);
  });
  return step;
}

std::vector<Step> compile(std::span<const Command> commands) {
  std::vector<Step> steps;
  for (const Command& command : commands) steps.push_back(compile(command));
  return steps;
}

std::vector<Command> commands_for(const Option& option, const std::string& value) {
  if (!option.has(Option::repeats)) return {{option.name, value}};
  std::vector<Command> commands{{option.name, option.off}};
  for (const std::string_view line : split(value, '\n')) {
    if (line != option.off) commands.push_back({option.name, std::string(line)});
  }
  return commands;
}

std::vector<Command> view_commands(const Settings& settings) {
  std::vector<Command> commands;
  for (const Option& option : options()) {
    if (!option.has(Option::of_view)) continue;
    for (Command& command : commands_for(option, option.get(settings))) commands.push_back(std::move(command));
  }
  return commands;
}

}  // namespace hubble
