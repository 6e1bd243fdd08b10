#include "commands/option_table.hpp"

#include <algorithm>

#include "commands/arguments.hpp"
#include "commands/undone_flags.hpp"
#include "core/text.hpp"

namespace hubble {
namespace {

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

const Option* OptionTable::find(std::string_view name) const {
  const auto found = std::ranges::find(rows_, name, &Option::name);
  return found == rows_.end() ? nullptr : &*found;
}

std::vector<std::string> OptionTable::sections() const {
  std::vector<std::string> names;
  for (const Topic topic : all_topics) {
    for (const Option& option : rows_) {
      if (option.topic == topic && std::ranges::count(names, option.section) == 0) names.push_back(option.section);
    }
  }
  return names;
}

void OptionTable::reject_unknown(const Command& command) const {
  std::vector<std::string> known;
  for (const Option& option : rows_) {
    known.push_back(option.name);
    if (!option.off.empty()) known.push_back("no-" + option.name);
  }
  const char* dashes = command.caller == Caller::flag ? "--" : "";
  const std::string nearest = nearest_name(command.name.substr(0, 60), known);
  throw usage_error("{}{}unknown option '{}{:.60}'; {}", command.place, command.place.empty() ? "" : ": ", dashes,
                    command.name,
                    nearest.empty() ? fmt::format("{}help lists them all", dashes)
                                    : fmt::format("did you mean '{}{}'?", dashes, nearest));
}

// `no-sobel` is `sobel off`, and `no-sobel = false` is `sobel on`.
Command OptionTable::spelled_out(Command command) const {
  const Option* option = command.name.starts_with("no-") ? find(command.name.substr(3)) : nullptr;
  if (option == nullptr || option->off.empty()) return command;
  blame(command, [&] {
    const bool meant = arguments::toggle(command.argument);
    if (!meant && option->argument != Argument::toggle) throw usage_error("takes no value");
    command.argument = meant ? option->off : "on";
  });
  command.name = option->name;
  return command;
}

Step OptionTable::compile(const Command& command) const {
  Step step{spelled_out(command)};
  step.option = find(step.command.name);
  if (step.option == nullptr) reject_unknown(command);
  blame(step.command, [&] {
    // A copy of the hubble.conf that comes with the program may say `serve = off` wherever it lies.
    const bool is_harmless = command.caller == Caller::local_config && !step.option->off.empty() &&
                             (step.command.argument == step.option->off ||
                              (step.option->get && step.command.argument == step.option->get(Session{})));
    if (!step.option->permits(command.caller) && !is_harmless) throw usage_error("{}", refusal(command.caller));
    check_argument(*step.option, step.command);
    step.action = step.option->parse(step.command);
  });
  return step;
}

std::vector<Step> OptionTable::compile(std::span<const Command> commands) const {
  std::vector<Step> steps;
  for (const Command& command : commands) steps.push_back(compile(command));
  return steps;
}

std::vector<Step> OptionTable::in_order(const std::vector<Step>& steps) const {
  std::vector<Step> ordered;
  for (const Option& option : rows_) {
    std::ranges::copy_if(steps, std::back_inserter(ordered), [&](const Step& step) { return step.option == &option; });
  }
  warn_of_undone_flags(ordered);
  return ordered;
}

}  // namespace hubble
