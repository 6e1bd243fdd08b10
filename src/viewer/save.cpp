#include "viewer/save.hpp"

#include <algorithm>
#include <filesystem>

#include "core/atomic_file.hpp"
#include "core/log.hpp"
#include "output/bmp.hpp"
#include "output/fits.hpp"
#include "output/npy.hpp"
#include "output/pdf.hpp"
#include "output/png.hpp"
#include "viewer/draw.hpp"
#include "viewer/film/film.hpp"
#include "viewer/panels.hpp"
#include "viewer/quantities.hpp"
#include "viewer/version.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

// One view, drawn at most once however many formats ask for it.
class Still {
 public:
  Still(Viewer& viewer, bool is_last) : viewer_(viewer), is_last_(is_last) {}

  std::string encode(OutputFormat format) {
    if (format == OutputFormat::npy) return encode_npy(*values().frame.layers[0].map);
    if (format == OutputFormat::fits) return encode_fits(*values().frame.layers[0].map, fits_header());
    if (format == OutputFormat::pdf) {
      const Drawing drawing = page();
      return encode_pdf(drawing, embedded_options(viewer_));
    }
    const Picture picture = has_panels() ? rasterize(page()) : paint(shot().frame);
    return format == OutputFormat::bmp ? encode_bmp(picture) : encode_png(picture, embedded_options(viewer_));
  }

 private:
  bool has_panels() const { return !viewer_.settings().style.panels.empty(); }

  const Shot& shot() {
    if (!shot_) shot_ = shoot(viewer_, is_last_);
    return *shot_;
  }

  // An array holds one map, so layered families go into it together.
  const Shot& values() {
    if (viewer_.settings().layers.empty()) return shot();
    if (merged_) return *merged_;
    viewer_.view();
    const Interlude interlude(viewer_.settings());
    Selection families = families_on_show(viewer_.settings());
    families.cuts = viewer_.settings().selection.cuts;
    viewer_.settings().selection = std::move(families);
    viewer_.settings().layers.clear();
    return merged_.emplace(shoot(viewer_, is_last_));
  }

  Drawing page() {
    if (has_panels()) {
      if (!panels_) panels_ = draw_panels(viewer_);
      return *panels_;
    }
    Picture picture;
    paint_maps(shot().frame, picture);
    return decorated(std::move(picture), shot().frame.decorations);
  }

  FitsHeader fits_header() {
    const Scene& scene = values().scene;
    const View& view = scene.interaction.view;
    const Conversion length = viewer_.shown(dimensions::length);
    const Units units = viewer_.units();
    return {.source = title_of(viewer_),
            .mode = find_option("mode")->get(viewer_.settled()),
            .quantity = scene.legends[0].name,
            .unit = scene.legends[0].unit.fits_label,
            .pixel = view.pixel() * length.factor,
            .length_unit = length.fits_label,
            .center = view.center,
            .rotation = view.rotation,
            .time = viewer_.time(),
            .redshift = units.cosmological ? std::optional(units.redshift()) : std::nullopt,
            .options = embedded_options(viewer_)};
  }

  Viewer& viewer_;
  bool is_last_;
  std::optional<Shot> shot_, merged_;
  std::optional<Drawing> panels_;
};

}  // namespace

void check_saveable(Viewer& viewer, const std::string& path) {
  const OutputFormat format = output_format(path);
  check_available(format);
  check_writable(path);
  for (const std::string& input : viewer.info().files) {
    std::error_code absent;
    if (std::filesystem::equivalent(input, path, absent)) {
      throw usage_error("{} is a file of the snapshot; choose another name", path);
    }
  }
  check_drawable(viewer);
  check_panels(viewer.settings(), Size::largest_side);
  if (is_movie(format)) check_film(viewer);
}

void save(Viewer& viewer, std::span<const std::string> paths, bool is_last) {
  std::vector<std::string> movies;
  std::ranges::copy_if(paths, std::back_inserter(movies), [](auto& path) { return is_movie(output_format(path)); });
  Still still(viewer, is_last && movies.empty());
  for (const std::string& path : paths) {
    if (const OutputFormat format = output_format(path); !is_movie(format)) write_file(path, still.encode(format));
  }
  if (!movies.empty()) save_film(viewer, movies);
}

std::string save_under_new_name(Viewer& viewer, bool is_last) {
  const std::string stem = title_of(viewer);
  check_writable(stem + ".new.png");
  const std::string bytes = Still(viewer, is_last).encode(OutputFormat::png);
  for (int number = 1;; ++number) {
    std::string name = number == 1 ? stem + ".png" : fmt::format("{}-{}.png", stem, number);
    if (std::filesystem::exists(std::filesystem::symlink_status(name))) continue;
    AtomicFile file(name);
    file.write(bytes);
    if (file.commit_if_new()) return name;
  }
}

std::string encode(Viewer& viewer, OutputFormat format) {
  if (is_movie(format)) throw usage_error("a movie is written to a file; give its name to save");
  check_available(format);
  check_panels(viewer.settings(), Size::largest_side / 2);  // It is asked for from afar, and held in memory.
  return Still(viewer, false).encode(format);
}

std::string embedded_options(Viewer& viewer) {
  const std::string heading = fmt::format("Hubble {}: {} at time {}", version(), title_of(viewer), viewer.time());
  std::string text = Command{"#", heading}.text() + "\n";
  for (const Command& command : view_commands(viewer.settled())) text += command.text() + "\n";
  return text;
}

std::vector<Step> steps_in_picture(const std::string& path) {
  std::vector<Step> steps;
  for (const Command& command : parse_commands(read_embedded_options(path), Caller::picture, path)) {
    try {
      steps.push_back(compile(command));
    } catch (const Error& error) {
      warn("{}; that line is passed over", error.what());
    }
  }
  return steps;
}

std::string title_of(Viewer& viewer) {
  const Input input = viewer.timeline().input(static_cast<size_t>(viewer.settings().position));
  if (!input.sample.empty()) return input.sample;
  const std::filesystem::path path = std::filesystem::absolute(input.path).lexically_normal();
  return (path.has_filename() ? path : path.parent_path()).filename();
}

}  // namespace hubble
