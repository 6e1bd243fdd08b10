#include "jobs/save.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>
#include <vector>

#include "core/atomic_file.hpp"
#include "core/cancel.hpp"
#include "core/log.hpp"
#include "jobs/film.hpp"
#include "jobs/finding.hpp"
#include "jobs/halo_files.hpp"
#include "jobs/panels.hpp"
#include "jobs/still.hpp"
#include "output/numbered_name.hpp"
#include "session/phase.hpp"
#include "session/shown.hpp"
#include "session/stacks.hpp"

namespace hubble {
namespace {

bool holds_values(OutputFormat format) { return format == OutputFormat::npy || format == OutputFormat::fits; }

bool is_file_of_each_halo(const Settings& settings, const std::string& path) {
  return settings.film.each_halo && NumberedName::parse(path);
}

void check_each_halo(const Settings& settings, OutputFormat format, bool is_numbered) {
  if (!settings.film.each_halo) return;
  if (format == OutputFormat::mp4 || (holds_values(format) && !is_numbered)) {
    throw usage_error(
        "each-halo saves a file for each halo, such as halo%03d.png, .npy or .fits, or else a contact sheet, such as "
        "sheet.png or .pdf; give one of these names, or no-each-halo");
  }
  if (!is_numbered && (has_phase(settings) || !settings.panels.text.empty())) {
    throw usage_error(
        "a contact sheet has one map of each halo; for panels or phase, give a name such as halo%03d.png");
  }
}

}  // namespace

void check_saveable(const Settings& settings, const Facts& facts, const std::string& path) {
  const OutputFormat format = output_format(path);
  check_available(format);
  check_writable(path);
  if (holds_values(format)) check_room_for_planes(settings, 1, format == OutputFormat::fits ? 3 : 2);
  check_drawable(settings, facts);
  check_panels(settings, format, Size::largest_side);
  check_each_halo(settings, format, is_file_of_each_halo(settings, path));
  if (is_movie(format) && !settings.film.each_halo) check_film(settings, facts);
}

void save(const Master& master, Settings& settings, std::span<const std::string> paths, const ViewWriter& write_view,
          Sequel sequel) {
  const auto has_frames = [&](const std::string& path) {
    return is_movie(output_format(path)) || is_file_of_each_halo(settings, path);
  };
  std::vector<std::string> movies;
  std::ranges::copy_if(paths, std::back_inserter(movies), has_frames);
  Still still(master, settings, write_view, movies.empty() ? sequel : Sequel::more);
  for (const std::string& path : paths) {
    throw_if_cancelled();
    if (has_frames(path)) continue;
    if (holds_values(output_format(path)) && NumberedName::parse(path))
      warn("{}: is one map, under just that name; for a map of each moment, give a script with a save for each", path);
    write_file(path, still.encode(output_format(path)));
  }
  if (movies.empty()) return;
  if (settings.film.each_halo) return save_halo_files(master, settings, movies, write_view);
  if (settings.follow && !can_follow(settings)) {
    throw usage_error("follow needs marked particles or a halo; use mark, mark-ids or center halo:N first");
  }
  settle(master, settings);
  save_film(master, settings, movies, write_view);
}

std::string save_under_new_name(const Master& master, Settings& settings, const ViewWriter& write_view, Sequel sequel,
                                std::string stem) {
  if (stem.empty()) stem = master.source.facts(settings).title;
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
  check_each_halo(settings, format, false);
  check_panels(settings, format, Size::largest_side / 2);  // It is asked for from afar, and held in memory.
  const double side = Size::largest_side / 2.0, pixels = settings.grid.cells > 0
                                                             ? std::pow(settings.grid.cells, 2)
                                                             : static_cast<double>(settings.size.area());
  if (holds_values(format) && pixels * planes_of(settings) > 2 * side * side)
    throw usage_error("so large a cube or grid is not held in memory as a file; give its name to save");
  return Still(master, settings, write_view, Sequel::more, Size::largest_side / 2).encode(format);
}

}  // namespace hubble
