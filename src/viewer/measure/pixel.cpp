// Commands about one pixel of the picture.
#include <cmath>

#include "analysis/cursor.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "viewer/arguments.hpp"
#include "viewer/draw.hpp"
#include "viewer/measure/measure.hpp"

namespace hubble::measure {
namespace {

using Pixel = std::vector<double>;  // A column and a row; empty for the middle of the picture.

Pixel parse_pixel(std::string_view text) { return trim(text).empty() ? Pixel{} : arguments::numbers(text, 2); }

void check_inside(const Pixel& pixel, Size size) {
  if (pixel.empty() || (pixel[0] >= 0 && pixel[0] < size.width && pixel[1] >= 0 && pixel[1] < size.height)) return;
  throw usage_error("{:g},{:g} is outside the picture, whose pixels go from 0,0 at the bottom left to {},{}", pixel[0],
                    pixel[1], size.width - 1, size.height - 1);
}

Sight sight_of(Viewer& viewer, const Pixel& pixel) {
  viewer.load(viewer.selection());  // This settles the period.
  const View view = viewer.view();
  return {view, viewer.mode(), viewer.settings().quantity, pixel.empty() ? view.size.width / 2.0 : pixel[0],
          pixel.empty() ? view.size.height / 2.0 : pixel[1]};
}

Sight sight_of_particles(Viewer& viewer, const Pixel& pixel) {
  if (!viewer.settings().plugins.empty()) note_once("particles are picked where the file has them, before any plugin");
  return sight_of(viewer, pixel);
}

Action at_pixel(const Command& command, void (*work)(Viewer&, const Pixel&)) {
  const Pixel pixel = parse_pixel(command.argument);
  return {[pixel](Viewer& viewer) { check_inside(pixel, viewer.settings().size); },
          [pixel, work](Viewer& viewer) { work(viewer, pixel); }};
}

Error nothing_at(const Sight& sight) {
  return usage_error("no particle is drawn near the pixel {:.0f},{:.0f}; try nearer to one", std::floor(sight.column),
                     std::floor(sight.row));
}

void print_value(Viewer& viewer, const Pixel& pixel) {
  const Frame frame = shoot(viewer).frame;
  const Sight sight = sight_of(viewer, pixel);
  const View& view = frame.view;
  const auto column = static_cast<int>(sight.column), row = static_cast<int>(sight.row);
  const Vec3 screen{column + 0.5 - view.size.width / 2.0, row + 0.5 - view.size.height / 2.0, 0};
  Report report(viewer);
  report.add("pixel", fmt::format("{},{}", column, row));
  report.add_position("position", view.to_file(view.pixel() * screen));
  for (const FrameLayer& layer : frame.layers) {
    const std::string name = layer.particles.empty() ? layer.name : layer.particles + " " + layer.name;
    report.add(name, fmt::format("{}", layer.map->at(column, row)), layer.unit);
  }
  report.print();
}

void print_particle(Viewer& viewer, const PickedParticle& particle) {
  if (const double position = viewer.settings().position; position != std::floor(position)) {
    note_once("between two outputs, a particle's position is interpolated, and the rest is as it was stored");
  }
  Report report(viewer);
  report.add("id", fmt::format("{}", particle.id));
  report.add("family", name_of(particle.family));
  report.add_position("position", particle.position);
  for (const auto& [name, value] : particle.properties) report.add(name, value, viewer.dimension_of(name));
  report.print();
}

void pick_at(Viewer& viewer, const Pixel& pixel) {
  const Sight sight = sight_of_particles(viewer, pixel);
  const std::optional<PickedParticle> particle = ask<pick>(viewer, viewer.selection(), sight);
  if (!particle) throw nothing_at(sight);
  print_particle(viewer, *particle);
}

Action parse_pick(const Command& command) {
  if (!lower(trim(command.argument)).starts_with("id:")) return at_pixel(command, pick_at);
  const int64_t id = arguments::id(trim(command.argument).substr(3));
  return {{}, [id](Viewer& viewer) { print_particle(viewer, ask<pick_id>(viewer, {.families = {}}, id)); }};
}

void center_at(Viewer& viewer, const Pixel& pixel) {
  const Sight sight = sight_of_particles(viewer, pixel);
  const std::optional<Vec3> point = ask<point_under>(viewer, viewer.selection(), sight);
  if (!point) throw nothing_at(sight);
  Viewpoint& camera = viewer.settings().camera;
  viewer.remember_for_undo(camera);
  camera.center = point;
  camera.z_shift = 0;  // The slice or slab then holds the point.
}

}  // namespace

std::vector<Option> click_rows() {
  return {rows::command(
      {"center-at", "COLUMN,ROW", "Centres on what a pixel shows, in depth too; 0,0 is the bottom left", 0, "off"},
      [](const Command& command) { return at_pixel(command, center_at); })};
}

std::vector<Option> pixel_rows() {
  using enum Option::Trait;
  return {rows::command({"value", "[COLUMN,ROW]", "Prints a pixel's value and position; by default the middle one's",
                         optional | unrecorded, "off"},
                        [](const Command& command) { return at_pixel(command, print_value); }),
          rows::command({"pick", "[COLUMN,ROW|id:N]", "Prints the id and properties of the particle there",
                         optional | unrecorded, "off"},
                        parse_pick)};
}

}  // namespace hubble::measure
