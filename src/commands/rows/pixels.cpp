// Commands about one pixel of the picture.
#include <algorithm>
#include <cmath>

#include "analysis/cursor.hpp"
#include "commands/results.hpp"
#include "commands/rows/marks.hpp"
#include "commands/rows/rows.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "dataset/quantities.hpp"
#include "io/ids.hpp"
#include "jobs/analyse.hpp"
#include "jobs/draw.hpp"
#include "jobs/phase.hpp"
#include "session/framing.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;

using Pixel = std::vector<double>;  // A column and a row; empty for the middle of the picture.

Pixel parse_pixel(std::string_view text) { return trim(text).empty() ? Pixel{} : arguments::numbers(text, 2); }

void check_inside(const Pixel& pixel, Size size) {
  if (pixel.empty() || (pixel[0] >= 0 && pixel[0] < size.width && pixel[1] >= 0 && pixel[1] < size.height)) return;
  throw usage_error("{:g},{:g} is outside the picture, whose pixels go from 0,0 at the bottom left to {},{}", pixel[0],
                    pixel[1], size.width - 1, size.height - 1);
}

Sight sight_of(const Master& master, Settings& settings, const Pixel& pixel) {
  const Facts facts = master.load(settings, selection_of(settings, master.source));  // This settles the period.
  const View view = choose_view(settings, master.source);
  return {view, mode_of(settings, facts.info()), resolve_quantity(settings.quantity, settings, facts).served,
          pixel.empty() ? view.size.width / 2.0 : pixel[0], pixel.empty() ? view.size.height / 2.0 : pixel[1]};
}

// What function(subject, sight) finds at a pixel, which must be something.
template <auto function>
auto find_at(const Master& master, Settings& settings, const Pixel& pixel) {
  if (!settings.plugins.empty()) note_once("particles are picked where the file has them, before any plugin");
  const Sight sight = sight_of(master, settings, pixel);
  if (auto found = analyse<function>(master, settings, selection_of(settings, master.source), sight)) return *found;
  throw usage_error("no particle is drawn near the pixel {:.0f},{:.0f}; try nearer to one", std::floor(sight.column),
                    std::floor(sight.row));
}

Action at_pixel(const Command& command, Outcome (*work)(const Master&, Settings&, const Pixel&)) {
  const Pixel pixel = parse_pixel(command.argument);
  return {[pixel](Session& session, Source&) { check_inside(pixel, session.settings.size); },
          [pixel, work](Settings& settings, const Master& master) { return work(master, settings, pixel); }};
}

Outcome value_at(const Master& master, Settings& settings, const Pixel& pixel) {
  settle(master, settings);
  const Frame frame = shoot(master, picture_of(settings)).frame;
  const Sight sight = sight_of(master, settings, pixel);
  const View& view = frame.view;
  const auto column = static_cast<int>(sight.column), row = static_cast<int>(sight.row);
  const Vec3 screen{column + 0.5 - view.size.width / 2.0, row + 0.5 - view.size.height / 2.0, 0};
  std::string text = result_line("pixel", fmt::format("{},{}", column, row));
  text += result_line(Gauge{}.position("position", view.to_file(view.pixel() * screen)));
  for (const FrameLayer& layer : frame.layers) {
    const std::string name = layer.particles.empty() ? layer.name : layer.particles + " " + layer.name;
    const double value = layer.map->value(column, row);
    const std::string digits =
        layer.map->is_wide() ? fmt::format("{:.8g}", value) : fmt::format("{}", layer.map->at(column, row));
    text += result_line(name, digits, layer.unit + layer.wording.suffix_of(value));
  }
  return {text};
}

Outcome describe(const PickedParticle& particle, const Settings& settings, const Master& master) {
  const Facts facts = master.source.facts(settings);
  const auto snapshot = master.ranks.inputs()->open(setup_of(settings, facts).holding.input);
  if (settings.position != std::floor(settings.position)) {
    note_once("between two outputs, a particle's position is interpolated, and the rest is as it was stored");
  }
  const Gauge gauge{facts.units, settings.style.units};
  std::string text =
      result_line("id", format_id(*snapshot, particle.id)) + result_line("family", name_of(particle.family));
  text += result_line(gauge.position("position", particle.position));
  for (const auto& [name, value] : particle.properties) {
    const auto whole = std::ranges::find(particle.digits, name, &std::pair<std::string, std::string>::first);
    text += whole != particle.digits.end() ? result_line(name, whole->second)
                                           : result_line(gauge.amount(name, {value}, dimension_of(facts.info(), name)));
  }
  return {text};
}

Outcome pick_at(const Master& master, Settings& settings, const Pixel& pixel) {
  return describe(find_at<pick>(master, settings, pixel), settings, master);
}

Action parse_pick(const Command& command) {
  if (!lower(trim(command.argument)).starts_with("id:")) return at_pixel(command, pick_at);
  return {.work = [id = arguments::id(trim(command.argument).substr(3))](Settings& settings, const Master& master) {
    return describe(analyse<pick_id>(master, settings, {.families = {}}, id), settings, master);
  }};
}

Outcome center_at(const Master& master, Settings& settings, const Pixel& pixel) {
  settings.camera.center = find_at<point_under>(master, settings, pixel);
  settings.camera.z_shift = 0;  // The slice or slab then holds the point.
  return {};
}

Action parse_mark_at(const Command& command) {
  const std::vector<double> numbers = arguments::numbers(command.argument, 3);
  const Pixel pixel{numbers[0], numbers[1]};
  if (!(numbers[2] > 0)) throw usage_error("the radius must be more than 0 pixels");
  return quietly(
      [pixel, radius = numbers[2]](Settings& settings, const Master& master) {
        const Vec3 center = find_at<point_under>(master, settings, pixel);
        const View view = choose_view(settings, master.source);
        // In perspective, a pixel covers less of what is nearer to the eye.
        const double distance = view.perspective > 0 ? 1 - view.to_screen(center).z / view.perspective : 1;
        mark_sphere(master, settings, {center, radius * view.pixel() * distance});
      },
      [pixel](Session& session, Source&) { check_inside(pixel, session.settings.size); });
}

}  // namespace

std::vector<Option> clicks() {
  return {command({"center-at", "COLUMN,ROW", "Centres on what a pixel shows, in depth too; 0,0 is the bottom left",
                   moves_view, "off"},
                  [](const Command& command) { return at_pixel(command, center_at); })
              .shown_as(Control::elsewhere),
          command({"mark-at", "COLUMN,ROW,R", "Marks a sphere of R pixels about what a pixel shows", repeats, "off"},
                  parse_mark_at)
              .shown_as(Control::elsewhere)};
}

std::vector<Option> pixels() {
  return {command({"value", "[COLUMN,ROW]", "Prints a pixel's value and position; by default the middle one's",
                   optional | prints, "off"},
                  [](const Command& command) { return at_pixel(command, value_at); }),
          command({"pick", "[COLUMN,ROW|id:N]", "Prints the id and properties of the particle there", optional | prints,
                   "off"},
                  parse_pick)};
}

}  // namespace hubble::rows
