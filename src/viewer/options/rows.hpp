// The groups of the option table, and what their rows are made with.
#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "viewer/arguments.hpp"
#include "viewer/option.hpp"
#include "viewer/viewer.hpp"

// A member of the settings, for a row: HUBBLE_SETTING(style.sobel).
#define HUBBLE_SETTING(member)                                      \
  ::hubble::rows::Slot<decltype(std::declval<Settings>().member)> { \
    [](Settings& s) -> auto& { return s.member; }                   \
  }

namespace hubble::rows {

std::vector<Option> program();
std::vector<Option> files();
std::vector<Option> speed();
std::vector<Option> series();
std::vector<Option> particles();
std::vector<Option> plugins();
std::vector<Option> picture();
std::vector<Option> view();
std::vector<Option> moves();
std::vector<Option> film();
std::vector<Option> outputs();

using Parser = std::function<Action(const Command&)>;
using Getter = std::function<std::string(const Settings&)>;

template <class T>
struct Slot {
  T& (*of)(Settings&);

  const T& read(const Settings& settings) const { return of(const_cast<Settings&>(settings)); }  // It only finds it.
  Action set(T value) const {
    return {[of = of, value = std::move(value)](Viewer& viewer) { of(viewer.settings()) = value; }};
  }
};

// What every row has. The rest of an Option comes from the functions below.
struct Row {
  const char* name;
  const char* placeholder;
  const char* help;
  unsigned traits = 0;
  const char* off = "";
};

// The row's `off` does nothing, so that a flag can cancel a line of hubble.conf.
Option command(Row row, Parser parse, std::vector<std::string> choices = {});
Option setting(Row row, Argument argument, Getter get, Parser parse, std::vector<std::string> choices = {});

// Where a row of these has an `off`, it stands for the member's value in default settings.
Option toggle(Row row, Slot<bool> slot);
Option count(Row row, Slot<uint64_t> slot, uint64_t least, uint64_t most);
Option count(Row row, Slot<int> slot, int least, int most);
Option text(Row row, Slot<std::string> slot, std::function<void(const std::string&)> check = {});

// The choices are in the order of the enum.
template <class Enum>
Option choice(Row row, Slot<Enum> slot, const std::vector<std::string>& choices) {
  return setting(
      row, Argument::choice, [=](const Settings& s) { return choices.at(static_cast<size_t>(slot.read(s))); },
      [=](const Command& c) { return slot.set(static_cast<Enum>(arguments::choice(c.argument, choices))); }, choices);
}

// The same, or "auto".
template <class Enum>
Option choice(Row row, Slot<std::optional<Enum>> slot, const std::vector<std::string>& choices) {
  return setting(
      row, Argument::choice,
      [=](const Settings& s) { return slot.read(s) ? choices.at(static_cast<size_t>(*slot.read(s))) : "auto"; },
      [=](const Command& c) {
        if (arguments::is_automatic(c.argument)) return slot.set(std::nullopt);
        return slot.set(static_cast<Enum>(arguments::choice(c.argument, choices)));
      },
      choices);
}

Vec3 point_in_file_units(Viewer& viewer, std::span<const Length> lengths);  // From the first three.

}  // namespace hubble::rows
