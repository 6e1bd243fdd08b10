// Commands that sum over a sphere or its shells.
#include <cmath>

#include "commands/results.hpp"
#include "commands/rows/rows.hpp"
#include "commands/rows/sphere_argument.hpp"
#include "core/atomic_file.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "jobs/profile.hpp"
#include "jobs/spheres.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;

constexpr uint64_t most_shells = 10'000;

Action parse_measure(const Command& command) {
  const SphereArgument typed(command.argument);
  return {[typed](Session& session, Source& source) { typed.in_file_units(session.settings, source); },
          [typed](Settings& settings, const Master& master) {
            const Sphere sphere = sphere_of(typed.in_file_units(settings, master.source), settings, master.source);
            Outcome outcome;
            for (const Measured& measured : sum_sphere(master, settings, sphere)) outcome.text += result_line(measured);
            return outcome;
          }};
}

RadialProfile profile_of(const Master& master, Settings& settings) {
  return profile_sphere(master, settings, sphere_of(settings.profile, settings, master.source));
}

Action parse_profile(const Command& command) {
  const SphereArgument typed(command.argument);
  return {[typed](Session& session, Source& source) {
            session.settings.profile = typed.in_file_units(session.settings, source);
          },
          [](Settings& settings, const Master& master) {
            const RadialProfile profile = profile_of(master, settings);
            return Outcome{csv_of(profile.columns()), profile.plot()};
          }};
}

Action parse_save_profile(const Command& command) {
  const std::string path = command.argument;
  if (!lower(path).ends_with(".csv")) throw usage_error("'{}' should end in .csv", path);
  return quietly(
      [path](Settings& settings, const Master& master) {
        write_file(path, csv_of(profile_of(master, settings).columns()));
        note("wrote {}", path);
      },
      [path](Session&, Source&) { check_writable(path); });
}

Action parse_shells(const Command& command) {
  std::vector<std::string_view> pieces = arguments::pieces(command.argument);
  const auto take = [&](std::string_view word) {
    return std::erase_if(pieces, [&](std::string_view piece) { return arguments::is_word(piece, word); }) > 0;
  };
  const bool linear = !take("log") && take("linear"), cylinder = take("cylinder");
  const std::string usual = std::to_string(Binning{}.shells);
  if (pieces.empty() && cylinder) pieces = {usual};
  if (pieces.empty() || pieces.size() > 2)
    throw usage_error("'{}' should be N[,INNER][,linear][,cylinder]", command.argument);
  const auto shells = static_cast<int>(arguments::count(pieces[0], 1, most_shells));
  const TypedLength innermost = pieces.size() == 2 ? arguments::positive_length(pieces[1]) : TypedLength{};
  return {[=](Session& session, Source& source) {
    session.settings.binning = {shells, source.in_file_units(innermost, session.settings), linear, cylinder};
  }};
}

std::string shells_text(const Session& session) {
  const Settings& settings = session.settings;
  const Binning& binning = settings.binning;
  return fmt::format("{}{}{}{}", binning.shells,
                     binning.innermost > 0 ? "," + arguments::text_of(binning.innermost) : "",
                     binning.linear ? ",linear" : "", binning.cylinder ? ",cylinder" : "");
}

}  // namespace

std::vector<Option> spheres() {
  return {
      command({"measure", "[[X,Y,Z,]R]", "Prints a sphere's count, masses, centre of mass and mean velocity",
               optional | prints, "off"},
              parse_measure),
      setting({"shells", "N[,INNER][,linear][,cylinder]", "A profile's shells or rings, and the radius of the first"},
              Argument::text, shells_text, parse_shells),
      command({"profile", "[[X,Y,Z,]R]", "Plots a sphere's radial profile, or with no window prints it",
               optional | prints, "off"},
              parse_profile)
          .with(&Option::shortcuts, {{"profile"}}),
      command({"save-profile", "FILE.csv", "Saves the profile of the sphere that profile last named", writes, "off"},
              parse_save_profile)};
}

}  // namespace hubble::rows
