// Phase diagrams, and the commands that select the particles in a box on one.
#include "session/phase.hpp"

#include <algorithm>
#include <array>

#include "commands/rows/marks.hpp"
#include "commands/rows/rows.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "dataset/quantities.hpp"
#include "jobs/analyse.hpp"
#include "jobs/marking.hpp"
#include "session/framing.hpp"
#include "session/phase_box.hpp"
#include "session/shown.hpp"
#include "session/typed.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;

template <size_t count>
std::array<std::string, count> texts_of(const Command& command, std::string_view form) {
  const std::vector<std::string_view> pieces = arguments::pieces(command.argument);
  if (pieces.size() != count || std::ranges::count(pieces, "") > 0)
    throw usage_error("'{}' should be {}", command.argument, form);
  std::array<std::string, count> texts;
  std::ranges::transform(pieces, texts.begin(), on_one_line);
  return texts;
}

Action set_phase(const Command& command) {
  if (arguments::is_off(command.argument)) return HUBBLE_SETTING(phase.quantities).set({});
  return {[typed = texts_of<2>(command, "two quantities, such as density,temperature")](Session& session,
                                                                                        Source& source) {
    const Facts facts = source.facts(session.settings);
    Vocabulary vocabulary = vocabulary_of(session.settings, facts);
    session.settings.phase.quantities = {vocabulary.checked_quantity(typed[0]), vocabulary.checked_quantity(typed[1])};
  }};
}

std::string phase_text(const Session& session) {
  return has_phase(session.settings) ? join(session.settings.phase.quantities, ",") : "off";
}

std::vector<std::string> usual_phases(const Session& session, const SnapshotInfo& info) {
  const std::vector<const Part*> parts = parts_on_show(info, session.settings);
  std::vector<std::string> offers{"off"};
  if (any_serves(parts, "temperature")) offers.emplace_back("density,temperature");
  if (any_serves(parts, "vx")) offers.insert(offers.end(), {"r,v_r", "R,v_phi"});
  offers.emplace_back("r,density");
  return offers;
}

TypedBox parse_limits(const Command& command) {
  TypedBox limits;
  if (!arguments::is_automatic(command.argument))
    limits = texts_of<4>(command, "X0,X1,Y0,Y1, any of which may be auto");
  std::ranges::replace_if(limits, arguments::is_automatic, "");
  return limits;
}

Action set_limits(const Command& command) { return HUBBLE_SETTING(phase.limits).set(parse_limits(command)); }

std::string limits_text(const Session& session) {
  std::array limits = session.settings.phase.limits;
  if (std::ranges::count(limits, "") == std::ssize(limits)) return "auto";
  std::ranges::replace(limits, "", "auto");
  return join(limits, ",");
}

Action set_scales(const Command& command) {
  std::vector<std::string_view> pieces = arguments::pieces(command.argument);
  if (pieces.size() == 1) pieces.push_back(pieces.front());
  if (pieces.size() != 2) throw usage_error("'{}' should be one scale or two, such as log,linear", command.argument);
  const std::array<std::string, 2> names{"log", "linear"};
  std::array<std::optional<Scale>, 2> scales;
  for (size_t i = 0; i < scales.size(); ++i) {
    if (!arguments::is_automatic(pieces[i])) scales.at(i) = find_scale(names.at(arguments::choice(pieces[i], names)));
  }
  return HUBBLE_SETTING(phase.scales).set(scales);
}

std::string scales_text(const Session& session) {
  const auto [x, y] = session.settings.phase.scales;
  return x || y ? fmt::format("{},{}", x ? name_of(*x) : "auto", y ? name_of(*y) : "auto") : "auto";
}

Settings with_box(Settings settings, Source& source, const TypedBox& box) {
  if (!has_phase(settings)) throw usage_error("there is no diagram; give phase X,Y first");
  set_box(settings, source, box);
  return settings;
}

void warn_of_empty_box(const Master& master, Settings settings) {
  choose_center(settings, master.source);
  if (analyse<count_selected>(master, settings, selection_of(settings, master.source)) == 0)
    warn("phase-cut: {}", empty_box_text(settings, master.source.facts(settings)));
}

Action cut_to_box(const Command& command) {
  const TypedBox box = arguments::is_word(command.argument, "all") ? TypedBox{} : parse_limits(command);
  const auto cut = [box](Session& session, Source& source) {
    session.settings = with_box(session.settings, source, box);
  };
  // A viewer outlines the box on the diagram, and a count would hold up the drag.
  if (is_live(command.caller) || box == TypedBox{}) return {cut};
  return quietly([](const Settings& settings, const Master& master) { warn_of_empty_box(master, settings); }, cut);
}

Action mark_box(const Command& command) {
  const TypedBox box = parse_limits(command);
  const auto mark = [box](Settings& settings, const Master& master) {
    choose_center(settings, master.source);
    const std::vector<int64_t> ids = markable_ids(master, with_box(settings, master.source, box), {Vec3{0}, infinity});
    if (ids.empty()) throw usage_error("{}", empty_box_text(settings, master.source.facts(settings)));
    mark_and_tell(settings, master.source, ids);
  };
  return quietly(mark, [box](Session& session, Source& source) { with_box(session.settings, source, box); });
}

}  // namespace

std::vector<Option> phase() {
  return {
      setting({"phase", "X,Y", "A histogram over two quantities, such as density,temperature", of_view, "off"},
              Argument::text, phase_text, set_phase)
          .with(&Option::offers, usual_phases),
      setting({"phase-range", "X0,X1,Y0,Y1", "The limits of its axes, in the units shown", of_view, "auto"},
              Argument::text, limits_text, set_limits),
      setting({"phase-scale", "X,Y", "log or linear, for each axis; auto is log if all its values are positive",
               of_view, "auto"},
              Argument::text, scales_text, set_scales,
              {"auto", "log,log", "log,linear", "linear,log", "linear,linear"}),
  };
}

std::vector<Option> phase_boxes() {
  return {
      command({"phase-cut", "X0,X1,Y0,Y1|all", "Shows only the particles in this box of the phase diagram", unrecorded,
               "off"},
              cut_to_box)
          .shown_as(Control::elsewhere),
      command({"phase-mark", "X0,X1,Y0,Y1", "Marks the particles in this box of the phase diagram", repeats, "off"},
              mark_box)
          .shown_as(Control::elsewhere),
  };
}

}  // namespace hubble::rows
