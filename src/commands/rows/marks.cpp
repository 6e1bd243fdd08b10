// Commands that mark particles.
#include "commands/rows/marks.hpp"

#include "commands/rows/rows.hpp"
#include "commands/rows/sphere_argument.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "io/lists.hpp"
#include "jobs/marking.hpp"
#include "jobs/spheres.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;

void mark_listed(const Master& master, Settings& settings, const std::string& path) {
  const std::vector<int64_t> ids = read_id_file(path);
  add_marks(settings, master.source, ids);
  const uint64_t shown = count_marked(master, settings);
  if (shown == 0) return warn("{}: none of its ids belongs to a particle on show", path);
  note("marked the {} ids of {}; marked particles on show: {}", format_count(ids.size()), path, format_count(shown));
}

Action parse_mark(const Command& command) {
  const SphereArgument typed(command.argument);
  return quietly(
      [typed](Settings& settings, const Master& master) {
        mark_sphere(master, settings, sphere_of(typed.in_file_units(settings, master.source), settings, master.source));
      },
      [typed](Session& session, Source& source) { typed.in_file_units(session.settings, source); });
}

Action parse_mark_ids(const Command& command) {
  const std::string path = command.argument;
  return quietly([path](Settings& settings, const Master& master) { mark_listed(master, settings, path); },
                 [path](Session&, Source&) { read_id_file(path); });
}

}  // namespace

void mark_sphere(const Master& master, Settings& settings, Sphere sphere) {
  const std::vector<int64_t> ids = markable_ids(master, settings, sphere);
  if (ids.empty()) {
    throw usage_error("no particle on show lies within {:g} of {}; give a larger radius", sphere.radius,
                      arguments::text_of(sphere.center));
  }
  mark_and_tell(settings, master.source, ids);
}

void mark_and_tell(Settings& settings, Source& source, std::span<const int64_t> ids) {
  add_marks(settings, source, ids);
  note("marked {} particle{}", format_count(ids.size()), ids.size() == 1 ? "" : "s");
}

std::vector<Option> marks_by_id() {
  return {
      command({"unmark", "", "Clears the marks"}, [](const Command&) { return HUBBLE_SETTING(marks).set(nullptr); }),
      command({"mark-ids", "FILE", "Marks the particles whose ids a text file lists", repeats | reads, "off"},
              parse_mark_ids)};
}

std::vector<Option> marks() {
  return {
      command({"mark", "[X,Y,Z,]R", "Marks the shown particles in a sphere; marks keep to their ids", repeats, "off"},
              parse_mark),
      choice({"marks", "STYLE", "Shows marked particles: highlight, alone or off", 0, "off"},
             HUBBLE_SETTING(mark_style), {"highlight", "alone", "off"})};
}

}  // namespace hubble::rows
