#include "commands/option.hpp"

#include "core/text.hpp"

namespace hubble {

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

std::string Option::in_effect(const Session& session) const {
  const std::string value = get(session);
  // Which of several are on show may also depend on other options.
  return automatic && (value == "auto" || control == Control::several_of) ? automatic(session) : value;
}

std::vector<Command> Option::commands_for(const std::string& value) const {
  if (!has(Option::repeats)) return {{name, value}};
  std::vector<Command> commands{{name, off}};
  for (const std::string_view line : split(value, '\n')) {
    if (line != off) commands.push_back({name, std::string(line)});
  }
  return commands;
}

void blame(const Command& command, const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    const bool names_itself = error.fault() != Fault::usage;
    if (names_itself && command.place.empty()) throw;
    const std::string place = command.place.empty() ? "" : command.place + ": ";
    const std::string flag = command.flag();
    const std::string name = names_itself ? "" : (command.caller == Caller::flag ? flag : command.name) + ": ";
    throw Error(error.fault(), place + name + error.what());
  }
}

}  // namespace hubble
