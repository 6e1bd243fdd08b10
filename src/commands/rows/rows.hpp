// What the rows of the option table are made with.
#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "commands/arguments.hpp"
#include "commands/rows/groups.hpp"

// A member of the session, for a row: HUBBLE_SLOT(launch.info). Most are settings: HUBBLE_SETTING(style.sobel).
#define HUBBLE_SLOT(member)                                        \
  ::hubble::rows::Slot<decltype(std::declval<Session>().member)> { \
    [](Session& s) -> auto& { return s.member; }                   \
  }
#define HUBBLE_SETTING(member) HUBBLE_SLOT(settings.member)

namespace hubble::rows {

using Parser = std::function<Action(const Command&)>;
using Getter = std::function<std::string(const Session&)>;

template <class T>
struct Slot {
  T& (*of)(Session&);

  const T& read(const Session& session) const { return of(const_cast<Session&>(session)); }  // It only finds it.
  Action set(T value) const {
    return {[of = of, value = std::move(value)](Session& session, Source&) { of(session) = value; }};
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

// Where a length of the view keeps its value in r200, if it was given so.
using Multiple = std::optional<double> HaloLengths::*;
// Notes how the length was given. It returns nothing for one in r200 while there is no halo yet.
std::optional<double> take_length(const TypedLength& length, Multiple multiple, Settings& settings, Source& source);
// The value as a number, or as "4r200" if the haloes that it is for are yet to come.
std::string length_text(std::string value, Multiple multiple, const Settings& settings);

Option distance(Row row, Slot<double> slot, Multiple multiple);  // A length that is above 0, or else off.

// A script and a saved view have one line for each option.
std::string on_one_line(std::string_view text);

// "gas:temperature" as the families and the rest. A text that does not begin so stays whole.
std::pair<std::optional<Selection>, std::string_view> split_families(std::string_view text);

// It takes a name or an expression, which is kept as text: see session/typed.hpp.
Option quantity(Row row, Slot<std::string> slot);

// The choices are in the order of the enum.
template <class Enum>
Option choice(Row row, Slot<Enum> slot, const std::vector<std::string>& choices) {
  return setting(
      row, Argument::choice, [=](const Session& s) { return choices.at(static_cast<size_t>(slot.read(s))); },
      [=](const Command& c) { return slot.set(static_cast<Enum>(arguments::choice(c.argument, choices))); }, choices);
}

// The same, or "auto".
template <class Enum>
Option choice(Row row, Slot<std::optional<Enum>> slot, const std::vector<std::string>& choices) {
  return setting(
      row, Argument::choice,
      [=](const Session& s) { return slot.read(s) ? choices.at(static_cast<size_t>(*slot.read(s))) : "auto"; },
      [=](const Command& c) {
        if (arguments::is_automatic(c.argument)) return slot.set(std::nullopt);
        return slot.set(static_cast<Enum>(arguments::choice(c.argument, choices)));
      },
      choices);
}

// "A:B" or "all", for things of which `one` and `many` are the names.
FrameSpan span_of(const std::string& text, const char* one, const char* many, uint64_t most);
std::string text_of_span(const FrameSpan& span);

// A job that has nothing to tell.
Action quietly(std::function<void(Settings&, const Master&)> work, std::function<void(Session&, Source&)> change = {});

// From the first three.
Vec3 point_in_file_units(std::span<const TypedLength> lengths, const Settings& settings, Source& source);

}  // namespace hubble::rows
