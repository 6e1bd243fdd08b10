// Commands that sum over a sphere or its shells.
#include <cmath>

#include "core/atomic_file.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "viewer/arguments.hpp"
#include "viewer/measure/measure.hpp"
#include "viewer/measure/profile.hpp"

namespace hubble::measure {
namespace {

constexpr uint64_t most_shells = 10'000;

void print_sums(Viewer& viewer, Sphere sphere) {
  const SphereSums sums = ask<measure_sphere>(viewer, viewer.selection(), sphere);
  Report report(viewer);
  report.add_position("center", sphere.center);
  report.add("radius", sphere.radius, dimensions::length);
  report.add("particles", fmt::format("{}", sums.count()));
  report.add("mass", sums.mass(), dimensions::mass);
  for (const Family family : all_families) {
    const auto index = static_cast<size_t>(family);
    if (sums.counts[index] == 0) continue;
    report.add(fmt::format("{} particles", name_of(family)), fmt::format("{}", sums.counts[index]));
    report.add(fmt::format("{} mass", name_of(family)), sums.masses[index], dimensions::mass);
  }
  if (sums.center_of_mass) report.add_position("center of mass", *sums.center_of_mass);
  if (sums.velocity) report.add("mean velocity", *sums.velocity, dimensions::velocity);
  report.print();
}

Action parse_measure(const Command& command) {
  const SphereArgument typed(command.argument);
  return {[typed](Viewer& viewer) { typed.in_file_units(viewer); },
          [typed](Viewer& viewer) { print_sums(viewer, sphere_of(viewer, typed.in_file_units(viewer))); }};
}

Profile profile_of(Viewer& viewer) {
  const Sphere sphere = sphere_of(viewer, viewer.settings().profile);
  return {ask<measure_profile>(viewer, viewer.selection(), sphere, viewer.settings().binning), viewer.units(),
          viewer.settings().style.units};
}

Action parse_profile(const Command& command) {
  const SphereArgument typed(command.argument);
  return {[typed](Viewer& viewer) { viewer.settings().profile = typed.in_file_units(viewer); },
          [](Viewer& viewer) {
            const Profile profile = profile_of(viewer);
            viewer.hooks.plot ? viewer.plot(profile.plot()) : viewer.print(profile.csv());
          }};
}

Action parse_save_profile(const Command& command) {
  const std::string path = command.argument;
  if (!lower(path).ends_with(".csv")) throw usage_error("'{}' should end in .csv", path);
  return {[path](Viewer&) { check_writable(path); },
          [path](Viewer& viewer) {
            write_file(path, profile_of(viewer).csv());
            note("wrote {}", path);
          }};
}

Action parse_shells(const Command& command) {
  std::vector<std::string_view> pieces = arguments::pieces(command.argument);
  const bool linear = arguments::is_word(pieces.back(), "linear");
  if (linear || arguments::is_word(pieces.back(), "log")) pieces.pop_back();
  if (pieces.empty() || pieces.size() > 2) throw usage_error("'{}' should be N[,INNER][,linear]", command.argument);
  const auto shells = static_cast<int>(arguments::count(pieces[0], 1, most_shells));
  const Length innermost = pieces.size() == 2 ? arguments::positive_length(pieces[1]) : Length{};
  return {[=](Viewer& viewer) { viewer.settings().binning = {shells, viewer.in_file_units(innermost), linear}; }};
}

std::string shells_text(const Settings& settings) {
  const Binning& binning = settings.binning;
  return fmt::format("{}{}{}", binning.shells, binning.innermost > 0 ? "," + arguments::text_of(binning.innermost) : "",
                     binning.linear ? ",linear" : "");
}

}  // namespace

std::vector<Option> sphere_rows() {
  using enum Option::Trait;
  return {rows::command({"measure", "[[X,Y,Z,]R]", "Prints a sphere's count, masses, centre of mass and mean velocity",
                         optional | unrecorded, "off"},
                        parse_measure),
          rows::setting({"shells", "N[,INNER][,linear]", "A profile's shells, and the radius of the first"},
                        Argument::text, shells_text, parse_shells),
          rows::command({"profile", "[[X,Y,Z,]R]", "Plots a sphere's radial profile, or with no window prints it",
                         optional | unrecorded, "off"},
                        parse_profile),
          rows::command({"save-profile", "FILE.csv", "Saves the profile of the sphere that profile last named",
                         writes | unrecorded, "off"},
                        parse_save_profile)};
}

}  // namespace hubble::measure
