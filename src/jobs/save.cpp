#include "jobs/save.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>
#include <vector>

#include "core/atomic_file.hpp"
#include "core/cancel.hpp"
#include "io/atlas/layout.hpp"
#include "io/named_unit.hpp"
#include "jobs/film.hpp"
#include "jobs/panels.hpp"
#include "output/bmp.hpp"
#include "output/fits.hpp"
#include "output/npy.hpp"
#include "output/pdf.hpp"
#include "output/png.hpp"
#include "scene/develop.hpp"
#include "session/phase.hpp"
#include "session/shown.hpp"
#include "session/stacks.hpp"

namespace hubble {
namespace {

bool holds_values(OutputFormat format) { return format == OutputFormat::npy || format == OutputFormat::fits; }

// Velocities are in km/s whatever the units shown, since a spectral axis can have no multiple of a unit.
Bins bins_of(const CubeAxis& axis, const Units& units, UnitSystem system) {
  const bool is_spectral = kind_of(axis.dimension) == UnitKind{.length = 1, .time = -1} &&
                           can_convert(units, axis.dimension, UnitSystem::physical);
  if (!is_spectral) return {axis.name, axis.low, axis.high, unit_name(units, axis.dimension, system)};
  const double factor =
      conversion(units, axis.dimension, parse_unit("km/s"), UnitSystem::physical).factor / axis.unit.factor;
  return {axis.name, axis.low * factor, axis.high * factor, FitsHeader::spectral_unit};
}

double a_power_of_map(const Scene& scene) {
  const Legend& legend = scene.legends[0];
  if (legend.has_named_unit) return comoving_power(parse_unit(scene.style.map_unit), scene.units, scene.style.units);
  return scene.units.cosmological && scene.style.units == UnitSystem::comoving ? legend.dimension.length : 0;
}

// Gives the file's lengths a unit, where they have a known one.
void name_stored_lengths(FitsHeader& header, const Units& units) {
  constexpr double rounding = 1e-6;  // Codes give the parsec to seven digits.
  const double kpc = physical_factor(units, dimensions::length);
  if (kpc == 0) return;
  header.length_unit = "kpc";
  if (std::abs(kpc - 1) < rounding) {
    header.comoving = false;
    return;
  }
  if (header.bins.unit == FitsHeader::spectral_unit) {
    header.comoving = false;  // Its main axes are on the sky.
  } else {
    header.stored_pixel = header.pixel;
  }
  header.pixel *= kpc;
}

// An overview has only merged particles.
double detail_of(const Scene& scene, const Facts& facts) {
  const uint64_t asked = scene.interaction.detail.count;
  return static_cast<double>(asked == 0 && io::atlas::is_overview(facts.info()) ? facts.info().count() : asked);
}

// One view, drawn at most once however many formats ask for it.
class Still {
 public:
  Still(const Master& master, Settings& settings, const ViewWriter& write_view, Sequel sequel)
      : master_(master), settings_(settings), write_view_(write_view), sequel_(sequel) {}

  std::string encode(OutputFormat format) {
    if (format == OutputFormat::npy) return encode_npy(*values().frame.layers[0].map);
    if (format == OutputFormat::fits) {
      const Shot& drawn = values();
      warn_of_guessed_labels(drawn.scene);
      return encode_fits(*drawn.frame.layers[0].map, fits_header(drawn, master_.source.facts(settings_), view_text()));
    }
    if (!has_panels() && !settings_.style.bare) warn_of_guessed_labels(shot().scene);
    if (format == OutputFormat::pdf) {
      const Drawing drawing = page();
      return encode_pdf(drawing, view_text());
    }
    const Picture picture = has_panels() ? rasterize(page()) : paint(shot().frame);
    return format == OutputFormat::bmp ? encode_bmp(picture) : encode_png(picture, view_text());
  }

 private:
  bool has_panels() const { return !settings_.panels.text.empty() && !has_phase(settings_); }
  std::string view_text() const { return write_view_(settings_, master_.source.facts(settings_)); }

  const Shot& shot() {
    settle(master_, settings_);
    if (!shot_) shot_ = shoot(master_, settings_, sequel_);
    return *shot_;
  }

  const Shot& values() {
    if (settings_.layers.empty() && planes_of(settings_) == 0) return shot();
    settle(master_, settings_);
    if (!merged_) merged_ = shoot_as_one_map(master_, settings_, sequel_);
    return *merged_;
  }

  Drawing page() {
    if (has_panels()) {
      if (!panels_) panels_ = draw_panels(master_, settings_);
      return *panels_;
    }
    return page_of(shot().frame);
  }

  const Master& master_;
  Settings& settings_;
  const ViewWriter& write_view_;
  Sequel sequel_;
  std::optional<Shot> shot_, merged_;
  std::optional<Drawing> panels_;
};

}  // namespace

std::string unit_of_map(const Scene& scene) {
  const Legend& legend = scene.legends[0];
  return legend.has_named_unit ? legend.unit.fits_label : unit_name(scene.units, legend.dimension, scene.style.units);
}

FitsHeader fits_header(const Shot& shot, const Facts& facts, std::string view_text) {
  const Scene& scene = shot.scene;
  const View& view = scene.interaction.view;
  std::vector<MapAxis> axes;
  for (const DiagramAxis& axis : scene.axes)
    axes.emplace_back(axis.values).unit = unit_name(scene.units, axis.dimension, scene.style.units);
  FitsHeader header{.source = facts.title,
                    .mode = std::string(info_of(scene.interaction.layers[0].mode).name),
                    .quantity = scene.legends[0].name,
                    .unit = unit_of_map(scene),
                    .a_power = a_power_of_map(scene),
                    .pixel = view.pixel() * scene.length.factor,
                    .length_unit = scene.length.fits_label,
                    .comoving = scene.length.comoving,
                    .center = view.center,
                    .rotation = view.rotation,
                    .time = facts.time,
                    .redshift = facts.units.cosmological ? std::optional(facts.units.redshift()) : std::nullopt,
                    .options = std::move(view_text),
                    .bins = scene.cube ? bins_of(*scene.cube, scene.units, scene.style.units) : Bins{},
                    .axes = std::move(axes),
                    .detail = detail_of(scene, facts),
                    .error = io::atlas::is_overview(facts.info()) ? std::nullopt : shot.frame.likeness.error};
  if (scene.style.units == UnitSystem::file) name_stored_lengths(header, scene.units);
  return header;
}

void check_saveable(const Settings& settings, const Facts& facts, const std::string& path) {
  const OutputFormat format = output_format(path);
  check_available(format);
  check_writable(path);
  if (holds_values(format)) check_room_for_planes(settings, 1, format == OutputFormat::fits ? 3 : 2);
  check_drawable(settings, facts);
  check_panels(settings, format, Size::largest_side);
  if (is_movie(format)) check_film(settings, facts);
}

void save(const Master& master, Settings& settings, std::span<const std::string> paths, const ViewWriter& write_view,
          Sequel sequel) {
  std::vector<std::string> movies;
  std::ranges::copy_if(paths, std::back_inserter(movies), [](auto& path) { return is_movie(output_format(path)); });
  Still still(master, settings, write_view, movies.empty() ? sequel : Sequel::more);
  for (const std::string& path : paths) {
    throw_if_cancelled();
    if (const OutputFormat format = output_format(path); !is_movie(format)) write_file(path, still.encode(format));
  }
  if (movies.empty()) return;
  if (settings.follow && !settings.marks) {
    throw usage_error("follow needs marked particles; use mark or mark-ids first");
  }
  settle(master, settings);
  save_film(master, settings, movies, write_view);
}

std::string save_under_new_name(const Master& master, Settings& settings, const ViewWriter& write_view, Sequel sequel) {
  const std::string stem = master.source.facts(settings).title;
  check_writable(stem + ".new.png");
  const std::string bytes = Still(master, settings, write_view, sequel).encode(OutputFormat::png);
  for (int number = 1;; ++number) {
    std::string name = number == 1 ? stem + ".png" : fmt::format("{}-{}.png", stem, number);
    if (std::filesystem::exists(std::filesystem::symlink_status(name))) continue;
    AtomicFile file(name);
    file.write(bytes);
    if (file.commit_if_new()) return name;
  }
}

std::string encode(const Master& master, Settings& settings, OutputFormat format, const ViewWriter& write_view) {
  if (is_movie(format)) throw usage_error("a movie is written to a file; give its name to save");
  check_available(format);
  check_panels(settings, format, Size::largest_side / 2);  // It is asked for from afar, and held in memory.
  const double side = Size::largest_side / 2.0, pixels = settings.grid.cells > 0
                                                             ? std::pow(settings.grid.cells, 2)
                                                             : static_cast<double>(settings.size.area());
  if (holds_values(format) && pixels * planes_of(settings) > 2 * side * side)
    throw usage_error("so large a cube or grid is not held in memory as a file; give its name to save");
  return Still(master, settings, write_view, Sequel::more).encode(format);
}

}  // namespace hubble
