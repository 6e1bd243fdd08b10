// Circling haloes, drawing each of them, and flying to one.
#include <algorithm>
#include <limits>

#include "commands/rows/rows.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "io/ids.hpp"
#include "jobs/finding.hpp"
#include "jobs/halo_tour.hpp"
#include "session/framing.hpp"
#include "session/halo_order.hpp"
#include "session/halo_view.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;

constexpr uint64_t most_circles = 5000;

Option circle_count() {
  Option option = count({"circles", "N", "Outlines and numbers the N largest haloes in view", of_view, "off"},
                        HUBBLE_SETTING(style.circles), 1, most_circles);
  option.parse = [parse = option.parse](const Command& c) {
    return Action{[set = parse(c).change, caller = c.caller](Session& session, Source& source) {
      set(session, source);
      if (session.settings.style.circles > 0 && !is_config(caller) && caller != Caller::picture)
        check_has_halos(session.settings, source.facts(session.settings));
    }};
  };
  return option;
}

Option sphere_style() {
  static const std::vector<std::string> styles{"glass", "outline"};
  return setting(
      {"sphere-style", "STYLE", "Draws the spheres as balls of glass, or each as an outline", of_view},
      Argument::choice, [](const Session& s) { return styles[s.settings.style.outlines_spheres ? 1 : 0]; },
      [](const Command& c) {
        return HUBBLE_SETTING(style.outlines_spheres).set(arguments::choice(c.argument, styles) == 1);
      },
      styles);
}

// It goes to the first of the haloes, so that the options after it mean what they do after `center halo:N`.
Action choose_each_halo(const Command& command) {
  if (arguments::is_off(command.argument)) return HUBBLE_SETTING(film.each_halo).set(std::nullopt);
  const FrameSpan span = span_of(command.argument, "halo", "haloes", std::numeric_limits<int64_t>::max());
  return quietly(
      [](Settings& settings, const Master& master) {
        const HaloTour tour(master, settings);
        const auto placed = std::ranges::find_if(tour.halos(), [](const Halo& h) { return !std::isnan(h.position.x); });
        center_on_halo(settings, placed == tour.halos().end() ? tour.halos().front() : *placed);
      },
      [span](Session& session, Source& source) {
        Settings& settings = session.settings;
        check_has_halos(settings, source.facts(settings));
        settings.film.each_halo = span;
        settings.framing.given_velocity.reset();
        settings.camera.halo = ChosenHalo{static_cast<int64_t>(span.first)};
      });
}

// The width is that of a halo's default view, unless it was given in r200.
void frame_halo(Settings& settings, Source& source, const Halo& halo) {
  Viewpoint& camera = settings.camera;
  const double width = *camera.width;
  if (camera.in_r200.width && camera.r200) camera.width = *camera.in_r200.width * *camera.r200;  // Zooms are undone.
  settings.framing.given_velocity.reset();
  center_on_halo(settings, halo);
  settings.followed_at = moment_of(settings, source);
  if (!camera.in_r200.width && camera.halo->radius > 0) camera.width.reset();
  const double zoom = choose_view(settings, source).width / width;
  if (!camera.in_r200.perspective) camera.perspective *= zoom;
  if (!camera.in_r200.z_shift) camera.z_shift = 0;
}

const Halo* halo_beside(const Session& session, const HaloTable& table, bool after) {
  const Halo* present =
      is_at_listed_halo(session.settings) ? table.find(session.settings.camera.halo->number) : nullptr;
  return HaloOrder(session.controls.halo_order).beside(table.rows, present, after);
}

// It puts the view at the halo, and leaves the way there to the live view.
Action fly_to(const Command& command) {
  const bool is_next = arguments::is_word(command.argument, "next");
  const std::optional<int64_t> number = parse_id(trim(command.argument));
  if (!number && !is_next && !arguments::is_word(command.argument, "previous"))
    throw usage_error("'{}' should be a halo's number, next or previous", command.argument);
  return {[=](Session& session, Source& source) {
    Settings& settings = session.settings;
    const Facts facts = source.facts(settings);
    check_has_halos(settings, facts);
    if (!facts.halos) throw usage_error("needs the viewer's list of haloes; until it is there, use center halo:N");
    const Halo* halo =
        number ? &halo_numbered(*facts.halos, *number) : halo_beside(session, facts.halos->halos, is_next);
    if (halo == nullptr) return note("there is no {} halo in the list", is_next ? "next" : "previous");
    choose_view(settings, source);
    const Viewpoint from = settings.camera;
    std::optional<Trip>& trip = session.controls.trip;
    if (trip && trip->is_on_course(from)) {  // Lengths in r200 are reckoned from the halo that it was bound for.
      settings.camera = trip->to;
      settings.camera.rotation = from.rotation;
    }
    frame_halo(settings, source, *halo);
    trip = Trip{from, settings.camera};
  }};
}

Action sort_halos(const Command& command) {
  const std::string text = lower(trim(command.argument));
  const HaloOrder order(text);
  return HUBBLE_SLOT(controls.halo_order).set(order.column().of == nullptr && !order.falls() ? "" : text);
}

std::vector<Option> under_halos(std::vector<Option> rows) {
  for (Option& row : rows) row.section = "Haloes";
  return rows;
}

}  // namespace

std::vector<Option> circles() {
  std::vector<Option> rows = under_halos({circle_count()});
  rows.insert(rows.begin(), sphere_style());
  return rows;
}

std::vector<Option> each_halo() {
  const auto span = [](const Session& s) {
    return s.settings.film.each_halo ? text_of_span(*s.settings.film.each_halo) : "off";
  };
  const auto order = [](const Session& s) { return s.controls.halo_order.empty() ? "halo" : s.controls.halo_order; };
  return under_halos(
      {setting({"each-halo", "A:B", "Saves the haloes from A to B-1: as NAME%03d.png, or on one sheet", 0, "off"},
               Argument::text, span, choose_each_halo),
       setting(
           {"sort-halos", "[-]COLUMN", "Sorts the viewer's list of haloes; with - the largest is first", unrecorded},
           Argument::text, order, sort_halos)
           .shown_as(Control::elsewhere),
       command({"fly-to", "N|next|previous", "Flies the live view to a halo of its list", unrecorded}, fly_to)
           .shown_as(Control::elsewhere)});
}

}  // namespace hubble::rows
