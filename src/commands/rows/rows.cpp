#include "commands/rows/rows.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace hubble::rows {
namespace {

bool means_off(const Row& row, const std::string& argument) {
  return *row.off != 0 && (arguments::is_off(argument) || arguments::is_word(argument, row.off));
}

template <class T>
Option count_of(Row row, Slot<T> slot, T least, T most) {
  const Session defaults;
  const T unset = slot.read(defaults);
  return setting(
             row, Argument::count,
             [=](const Session& s) {
               return *row.off != 0 && slot.read(s) == unset ? row.off : std::to_string(slot.read(s));
             },
             [=](const Command& c) {
               return slot.set(means_off(row, c.argument) ? unset
                                                          : static_cast<T>(arguments::count(c.argument, least, most)));
             })
      .with(&Option::limits, Option::Limits{static_cast<double>(least), static_cast<double>(most)});
}

}  // namespace

Option command(Row row, Parser parse, std::vector<std::string> choices) {
  return setting(
      row, *row.placeholder == 0 ? Argument::none : Argument::text, {},
      [row, parse = std::move(parse)](const Command& c) { return means_off(row, c.argument) ? Action{} : parse(c); },
      std::move(choices));
}

Option setting(Row row, Argument argument, Getter get, Parser parse, std::vector<std::string> choices) {
  return {row.name, argument,       row.placeholder,  row.help,          row.traits,
          row.off,  std::move(get), std::move(parse), std::move(choices)};
}

Option toggle(Row row, Slot<bool> slot) {
  row.off = "off";
  return setting(
      row, Argument::toggle, [=](const Session& s) { return slot.read(s) ? "on" : "off"; },
      [=](const Command& c) { return slot.set(arguments::toggle(c.argument)); });
}

Option count(Row row, Slot<uint64_t> slot, uint64_t least, uint64_t most) { return count_of(row, slot, least, most); }
Option count(Row row, Slot<int> slot, int least, int most) { return count_of(row, slot, least, most); }

Option text(Row row, Slot<std::string> slot, std::function<void(const std::string&)> check) {
  return setting(
      row, Argument::text, [=](const Session& s) { return slot.read(s).empty() ? row.off : slot.read(s); },
      [=, check = std::move(check)](const Command& c) {
        if (means_off(row, c.argument)) return slot.set("");
        if (check) check(c.argument);
        return slot.set(c.argument);
      });
}

std::optional<double> take_length(const TypedLength& length, Multiple multiple, Settings& settings, Source& source) {
  settings.camera.in_r200.*multiple = length.is_in_r200 ? std::optional(length.amount.value) : std::nullopt;
  if (length.is_in_r200 && !settings.camera.r200) return std::nullopt;
  return source.in_file_units(length, settings);
}

std::string length_text(std::string value, Multiple multiple, const Settings& settings) {
  const std::optional<double>& in_r200 = settings.camera.in_r200.*multiple;
  const bool is_to_come = !settings.camera.r200 || settings.film.each_halo;
  return in_r200 && is_to_come ? arguments::text_of(*in_r200) + "r200" : std::move(value);
}

Option distance(Row row, Slot<double> slot, Multiple multiple) {
  const double unset = slot.read(Session{});
  return setting(
      row, Argument::number,
      [=](const Session& s) {
        return length_text(slot.read(s) == unset ? row.off : arguments::text_of(slot.read(s)), multiple, s.settings);
      },
      [=](const Command& c) {
        const bool is_unset = arguments::is_off(c.argument) || arguments::is_word(c.argument, row.off) ||
                              parse_number(c.argument) == unset;
        const TypedLength length = is_unset ? TypedLength{{unset}} : arguments::positive_length(c.argument);
        return Action{[=](Session& session, Source& source) {
          slot.of(session) = take_length(length, multiple, session.settings, source).value_or(unset);
        }};
      });
}

std::string on_one_line(std::string_view text) {
  std::string line(trim(text));
  std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return line;
}

std::pair<std::optional<Selection>, std::string_view> split_families(std::string_view text) {
  const size_t colon = text.find(':');
  const std::optional<Selection> families =
      colon == std::string_view::npos ? std::nullopt : arguments::families_if_any(text.substr(0, colon));
  return {families, families ? trim(text.substr(colon + 1)) : text};
}

Action quietly(std::function<void(Settings&, const Master&)> work, std::function<void(Session&, Source&)> change) {
  return {std::move(change), [work = std::move(work)](Settings& settings, const Master& master) {
            work(settings, master);
            return Outcome{};
          }};
}

Vec3 point_in_file_units(std::span<const TypedLength> lengths, const Settings& settings, Source& source) {
  Vec3 point;
  for (int axis = 0; axis < 3; ++axis) point[axis] = source.in_file_units(lengths[axis], settings);
  return point;
}

}  // namespace hubble::rows
