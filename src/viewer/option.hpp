// The one table of options and commands. A row gives the flag, the key of hubble.conf, the script command, the help
// line and the control in the window and the browser.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/command.hpp"

namespace hubble {

class Viewer;
struct Settings;

enum class Topic { view, particles, picture, measure, time, files, speed, program };
std::string_view name_of(Topic topic);  // A heading: "View", "Particles" and so on.

// What an option takes, and so which control suits it.
enum class Argument {
  none,    // A button.
  toggle,  // on or off.
  number,  // Also a length, which may have a unit.
  count,
  choice,
  text,
};

// What a command does, in two steps; either may be empty. Checking a script runs the first steps alone, on a copy.
struct Action {
  std::function<void(Viewer&)> change;  // Quick: it makes no request, and changes only the settings.
  std::function<void(Viewer&)> work;    // It needs particles, prints or writes.
};

struct Option {
  enum Trait : unsigned {
    of_view = 1,      // Shapes the picture: saved inside it, and restored by view-from.
    repeats = 2,      // Each use adds to the earlier ones.
    optional = 4,     // The argument may be left out.
    reads = 8,        // Names a file to read.
    writes = 16,      // Names a file to write.
    launches = 32,    // Says what the program is to do, so it has no place in a script or a front end.
    unrecorded = 64,  // A recorded script leaves it out, and holds its effect on the view, if any.
    costly = 128,     // Could exhaust the machine or end the job, so a browser may not set it.
  };

  std::string name;
  Argument argument = Argument::text;
  std::string placeholder;  // "X,Y,Z".
  std::string help;
  unsigned traits = 0;
  std::string off;  // The argument that `no-NAME` stands for; empty where there is no such form.
  // The value as text that `parse` reads back, a line for each if it repeats. Empty for a command, which has none.
  std::function<std::string(const Settings&)> get;
  // Checks the text, which needs no file. Throws a usage error; the caller adds the name and the place.
  std::function<Action(const Command&)> parse;
  std::vector<std::string> choices;  // All that a choice takes, or suggestions for text.
  Topic topic = Topic::view;         // Set by the table.

  bool has(Trait trait) const { return (traits & trait) != 0; }
  bool permits(Caller caller) const;
};

// In the order in which flags take effect, whatever their order on the command line.
std::span<const Option> options();
const Option* find_option(std::string_view name);

// The option's own, or this file's quantities or families, or the named views.
std::vector<std::string> choices_of(const Option& option, Viewer& viewer);

// The measuring commands, from viewer/measure. Marks by id need no view, and `center marks` needs them.
std::vector<Option> id_options();
std::vector<Option> measure_options();

// A command that has passed every check that needs no file.
struct Step {
  Command command;  // With `no-NAME` spelled out.
  const Option* option = nullptr;
  Action action;
};
Step compile(const Command& command);
std::vector<Step> compile(std::span<const Command> commands);

// Runs `body`, and puts the command's place and name before the message of any usage error.
void blame(const Command& command, const std::function<void()>& body);

// The commands that give an option the value that its `get` returned.
std::vector<Command> commands_for(const Option& option, const std::string& value);
// The options with the trait `of_view`, as commands that restore them.
std::vector<Command> view_commands(const Settings& settings);

}  // namespace hubble
