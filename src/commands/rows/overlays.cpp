// Contours and arrows over the map.
#include <algorithm>
#include <array>

#include "commands/rows/rows.hpp"
#include "core/text.hpp"
#include "dataset/quantities.hpp"
#include "session/shown.hpp"
#include "session/typed.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;
using arguments::text_of;

constexpr size_t most_levels = 32;

using Filler = void (*)(OverlayChoice& choice, std::string_view text, Vocabulary& vocabulary);

bool knows(Vocabulary& vocabulary, std::string_view name) {
  try {
    vocabulary.checked_quantity(name);
    return true;
  } catch (const Error&) {
    return false;
  }
}

// The isophotes of `light` have neither families nor a quantity.
void fill_contour(OverlayChoice& choice, std::string_view text, Vocabulary& vocabulary) {
  const std::optional<Selection> families = choice.families ? std::nullopt : arguments::families_if_any(text);
  if (families) {
    choice.families = families;
  } else if (choice.families || !arguments::is_word(text, "light") || knows(vocabulary, text)) {
    choice.quantities = {vocabulary.checked_quantity(text)};
  }
}

void fill_arrows(OverlayChoice& choice, std::string_view text, Vocabulary& vocabulary) {
  const std::vector<std::string_view> pieces = arguments::split_outside_brackets(text, ",");
  if (pieces.size() == 3) {
    for (const std::string_view piece : pieces) choice.quantities.push_back(vocabulary.checked_quantity(piece));
    choice.vector_name = fmt::format("({})", join(choice.quantities));
    return;
  }
  choice.vector_name = text;
  const std::string stem = arguments::is_word(text, "velocity") ? "v" : choice.vector_name + "_";
  try {
    for (const char axis : {'x', 'y', 'z'}) choice.quantities.push_back(vocabulary.checked_quantity(stem + axis));
  } catch (const Error&) {
    throw usage_error(
        "'{0}' is no vector, for there are no {1}x, {1}y and {1}z; give velocity, a stored vector's name, "
        "or three expressions such as vx,vy,0",
        text, stem);
  }
}

// Its argument may begin with families and a colon.
Option overlay(Row row, Slot<OverlayChoice> slot, Filler fill) {
  const auto parse = [=](const Command& c) {
    if (arguments::is_off(c.argument)) return slot.set({});
    return Action{[=, typed = on_one_line(c.argument)](Session& session, Source& source) {
      const auto [families, text] = split_families(typed);
      OverlayChoice choice{typed, families};
      const Facts facts = source.facts(session.settings);
      Vocabulary vocabulary = vocabulary_of(session.settings, facts);
      fill(choice, text, vocabulary);
      slot.of(session) = std::move(choice);
    }};
  };
  return setting(
      row, Argument::text, [=](const Session& s) { return slot.read(s).text.empty() ? "off" : slot.read(s).text; },
      parse);
}

std::vector<std::string> contour_offers(const Session& session, const SnapshotInfo& info) {
  std::vector<std::string> names = family_names(info);
  names.insert(names.begin(), "off");
  if (!session.settings.light.bands.empty()) names.emplace_back("light");
  for (std::string& name : quantity_names(parts_on_show(info, session.settings))) names.push_back(std::move(name));
  return names;
}

std::vector<std::string> arrow_offers(const Session& session, const SnapshotInfo& info) {
  std::vector<std::string> names{"off"};
  for (const std::string& name : quantity_names(parts_on_show(info, session.settings))) {
    if (name == "vx") names.emplace_back("velocity");
    if (name.ends_with("_x")) names.push_back(name.substr(0, name.size() - 2));
  }
  return names;
}

Action set_levels(const Command& command) {
  std::vector<double> levels;
  if (!arguments::is_automatic(command.argument)) {
    for (const std::string_view piece : arguments::pieces(command.argument)) levels.push_back(arguments::number(piece));
  }
  if (levels.size() > most_levels) throw usage_error("there can be {} levels", most_levels);
  std::ranges::sort(levels);
  return HUBBLE_SETTING(style.overlays.levels).set(levels);
}

std::string levels_text(const Session& session) {
  const std::vector<double>& levels = session.settings.style.overlays.levels;
  std::vector<std::string> texts(levels.size());
  std::ranges::transform(levels, texts.begin(), [](double level) { return text_of(level); });
  return texts.empty() ? "auto" : join(texts, ",");
}

Option number_or_auto(Row row, Slot<std::optional<double>> slot, double (*parse)(std::string_view)) {
  return setting(
      row, Argument::text, [=](const Session& s) { return slot.read(s) ? text_of(*slot.read(s)) : "auto"; },
      [=](const Command& c) {
        return slot.set(arguments::is_automatic(c.argument) ? std::nullopt : std::optional(parse(c.argument)));
      });
}

double blur_in_pixels(std::string_view text) {
  const double pixels = arguments::number(text);
  if (pixels < 0 || pixels > Size::largest_side)
    throw usage_error("'{}' should be from 0 to {} pixels", text, Size::largest_side);
  return pixels;
}

}  // namespace

std::vector<Option> overlays() {
  std::vector<Option> all{
      overlay({"contour", "FAMILY|EXPR",
               "Contours of a family's density, of light, or of a mean such as gas:temperature", of_view, "off"},
              HUBBLE_SETTING(contour), fill_contour)
          .with(&Option::offers, contour_offers),
      setting({"contour-levels", "A,B,...", "The contours' values, in the system that units names", of_view, "auto"},
              Argument::text, levels_text, set_levels),
      number_or_auto(
          {"contour-blur", "PIXELS", "The sigma of the Gaussian that smooths the contours' map", of_view, "auto"},
          HUBBLE_SETTING(style.overlays.blur), blur_in_pixels),
      overlay({"arrows", "VECTOR", "Mass-weighted arrows of velocity, a stored vector or X,Y,Z; also gas:velocity",
               of_view, "off"},
              HUBBLE_SETTING(arrows), fill_arrows)
          .with(&Option::offers, arrow_offers),
      count({"arrow-count", "N", "The arrows along the picture's longer side", of_view},
            HUBBLE_SETTING(style.overlays.arrows_across), 1, 200),
      number_or_auto(
          {"arrow-scale", "VALUE", "The value at which an arrow is long enough to reach the next", of_view, "auto"},
          HUBBLE_SETTING(style.overlays.arrow_scale), arguments::positive)};
  for (Option& option : all) option.section = "Contours and arrows";
  return all;
}

}  // namespace hubble::rows
