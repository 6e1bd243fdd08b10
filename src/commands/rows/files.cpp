// What is read, and what is written.
#include "commands/rows/rows.hpp"
#include "commands/saved_view.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "io/param.hpp"
#include "jobs/save.hpp"
#include "jobs/write_particles.hpp"
#include "output/film.hpp"
#include "output/numbered_name.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;

Option sample() {
  static const std::vector<std::string> names{"galaxy", "spiral", "box"};
  return setting(
      {"sample", "NAME",
       "Generated particles in place of a file: galaxy (rich in gas), spiral (like the Milky Way) or box",
       costly | unrecorded, "none"},
      Argument::choice, [](const Session& s) { return s.settings.sample.empty() ? "none" : s.settings.sample; },
      [](const Command& c) {
        const std::string name = arguments::is_off(c.argument) ? "" : names[arguments::choice(c.argument, names)];
        return Action{[name, is_config = is_config(c.caller)](Session& session, Source& source) {
          if (!name.empty() && !is_config && !source.is_generated()) {
            throw usage_error("takes the place of a file; give one or the other");
          }
          session.settings.sample = name;
        }};
      },
      names);
}

Option param() {
  return setting(
      {"param", "FILE", "The run's .param file, for units and the period; auto looks beside the snapshot", reads,
       "none"},
      Argument::text,
      [](const Session& s) { return s.settings.open.param_file.empty() ? "auto" : s.settings.open.param_file; },
      [](const Command& c) {
        return HUBBLE_SETTING(open.param_file).set(arguments::is_automatic(c.argument) ? "" : c.argument);
      });
}

Action view_from(const OptionTable& table, const std::string& path) {
  const auto restore = [&table, path](Session& session, Source& source) {
    for (const Step& step : steps_in_picture(table, path)) {
      if (step.action.change) blame(step.command, [&] { step.action.change(session, source); });
    }
  };
  return {.change = restore, .restores = path};
}

Action save_to(const OptionTable& table, const std::string& path) {
  output_format(path);
  Action action =
      quietly([&table, path](Settings& settings,
                             const Master& master) { save(master, settings, std::span(&path, 1), view_writer(table)); },
              [path](Session& session, Source& source) {
                check_saveable(session.settings, source.facts(session.settings), path);
              });
  action.saves = path;
  return action;
}

std::vector<std::string> files_replaced_by(const std::string& path) {
  const OutputFormat format = output_format(path);
  if (format == OutputFormat::mp4) return files_of_mp4_film(path);
  std::vector<std::string> files = NumberedName::parse(path) ? files_of_png_film(path) : std::vector<std::string>{};
  if (format != OutputFormat::numbered_png) files.push_back(path);  // Only each-halo numbers the other formats.
  return files;
}

Action write_to(const Command& command) {
  const std::string path = command.argument;
  return quietly([path](Settings& settings, const Master& master) { write_particles(master, settings, path); },
                 [path](Session& session, Source& source) {
                   check_particles_writable(session.settings, source.facts(session.settings), path);
                 });
}

Option keep() {
  return setting(
      {"keep", "NAMES",
       "The quantities that write puts in an atlas, besides position, mass, h, density and id; or all, or none",
       unrecorded, "all"},
      Argument::text,
      [](const Session& s) {
        return !s.settings.keep ? "all" : s.settings.keep->empty() ? "none" : join(*s.settings.keep, ",");
      },
      [](const Command& c) {
        if (arguments::is_word(c.argument, "all")) return HUBBLE_SETTING(keep).set(std::nullopt);
        std::vector<std::string> names;
        if (!arguments::is_off(c.argument)) {
          for (const std::string_view name : arguments::pieces(c.argument)) names.emplace_back(name);
          if (names.empty() || std::ranges::count(names, "") > 0)
            throw usage_error("'{}' should be names with commas between them, or all, or none", c.argument);
        }
        return HUBBLE_SETTING(keep).set(names);
      });
}

Action screenshot(const OptionTable& table) {
  return quietly([&table](Settings& settings, const Master& master) {
    note("wrote {}", save_under_new_name(master, settings, view_writer(table)));
  });
}

}  // namespace

std::vector<Option> files(const OptionTable& table) {
  return {
      sample(),
      count({"particles", "N", "How many particles the sample has", costly | unrecorded, "auto"},
            HUBBLE_SETTING(sample_particles), 1, uint64_t{1} << 48),
      toggle(
          {"pot", "", "Reads a TIPSY file as a .pot, whose eps and phi hold smoothing lengths and densities", costly},
          HUBBLE_SETTING(open.pot)),
      text({"density", "FILE", "A file with each particle's density, in place of SNAP.den", reads, "auto"},
           HUBBLE_SETTING(open.density_file)),
      text({"hsm", "FILE", "A file with each particle's smoothing length, in place of SNAP.hsm", reads, "auto"},
           HUBBLE_SETTING(open.hsm_file)),
      param(),
      text({"length-unit", "LENGTH", "The file's unit of length, such as 50Mpc", of_view, "auto"},
           HUBBLE_SETTING(open.length_unit), [](const std::string& unit) { arguments::positive_length(unit); }),
      text({"mass-unit", "MASS", "The file's unit of mass, such as 1e10Msun/h", of_view, "auto"},
           HUBBLE_SETTING(open.mass_unit), [](const std::string& unit) { parse_mass(unit); }),
      choice({"units", "SYSTEM", "file, physical or comoving: for values, the range and labels", of_view},
             HUBBLE_SETTING(style.units), {"file", "physical", "comoving"}),
      command({"view-from", "FILE", "Restores the view of a PNG or FITS file that Hubble saved", reads | unrecorded,
               "none"},
              [&table](const Command& c) { return view_from(table, c.argument); }),
  };
}

std::vector<Option> outputs(const OptionTable& table) {
  return {
      keep(),
      command(
          {"write", "FILE",
           "Saves the particles with their densities and smoothing lengths. NAME.hdf5 is an atlas, a sorted copy that "
           "opens at once at any size; NAME.pot is a TIPSY file",
           writes | comes_last, "none"},
          write_to)
          .with(&Option::outputs, [](const std::string& path) { return std::vector{path, io::own_param_path(path)}; }),
      command({"save", "FILE",
               "Also -o. A picture (.png, .bmp, .pdf), the values (.npy, .fits) or a movie (.mp4, NAME%04d.png)",
               writes | repeats | comes_last, "none"},
              [&table](const Command& c) { return save_to(table, c.argument); })
          .with(&Option::outputs, files_replaced_by),
      command({"screenshot", "", "Saves a PNG in the working directory, under a new name", writes | comes_last},
              [&table](const Command&) { return screenshot(table); })
          .with(&Option::shortcuts, {{"screenshot"}}),
  };
}

}  // namespace hubble::rows
