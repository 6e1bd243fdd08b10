#include "io/phantom/phantom.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/progress.hpp"
#include "core/text.hpp"
#include "io/constants.hpp"
#include "io/phantom/dump.hpp"
#include "io/subset.hpp"
#include "io/tipsy/side_arrays.hpp"

namespace hubble::io::phantom {
namespace {

constexpr int gas_type = 1, boundary_type = 3, star_type = 4, dark_type = 5, bulge_type = 6;

void require(const Arrays& arrays, std::string_view tags, std::string_view owners, const std::string& path) {
  for (const std::string_view tag : words(tags)) {
    if (arrays.find(tag) != nullptr) continue;
    throw data_error("{}: has no array {} for its {} {}; the file is damaged", path, tag, format_count(arrays.rows),
                     owners);
  }
}

void check_count(const Dump& dump, const std::string& tag, uint64_t found, const std::string& path) {
  const double counted = dump.number(tag).value_or(0);
  if (counted <= static_cast<double>(found)) return;
  throw data_error("{}: its header counts {} in {}, but its arrays hold {}; it is damaged, or is one piece of a dump",
                   path, format_count(converted<int64_t>(counted)), tag, format_count(found));
}

SourcedPart part_of(const Arrays& arrays, RowSet rows, Family family) {
  SourcedPart part{{.family = family, .count = rows.size(), .double_positions = arrays.double_positions}};
  const std::vector<Source> columns = subset(arrays.columns, std::move(rows));
  for (size_t k = 0; k < columns.size(); ++k) part.set(arrays.tags[k], columns[k]);
  return part;
}

void give_dimension(SourcedPart& part, std::string_view tags, const Dimension& dimension) {
  for (const std::string_view tag : words(tags)) {
    if (part.about.has(tag)) part.set(tag, part.at(tag), dimension);
  }
}

// The types lie mixed. A dead particle has h = 0, and one that was accreted has its last h negated.
std::map<int, RowSet> living_by_type(const Arrays& particles, const std::string& path) {
  constexpr uint64_t batch = 1 << 16;
  Progress progress("Scanning " + path, particles.rows);
  std::map<int, RowSet> living;
  std::vector<float> h(std::min(batch, particles.rows)), types(h.size(), gas_type);
  for (uint64_t first = 0; first < particles.rows; first += batch) {
    const size_t count = std::min(batch, particles.rows - first);
    particles.find("h")->read(first, count, h.data());
    if (const Source* itype = particles.find("itype")) itype->read(first, count, types.data());
    for (size_t i = 0; i < count; ++i) {
      if (h[i] <= 0) continue;
      // A negative type marks a particle that is between two of its own time steps.
      if (!(std::abs(types[i]) >= 1 && std::abs(types[i]) < 128))
        throw data_error("{}: particle {} has type {}, which Phantom does not know; the file is damaged", path,
                         first + i + 1, types[i]);
      living[static_cast<int>(std::abs(types[i]))].add(first + i);
    }
    progress.advance(count);
  }
  return living;
}

Family family_of(Assembly& assembly, int type) {
  if (type == boundary_type) assembly.note("Type 3 is the boundary, and is taken as gas");
  if (type == gas_type || type == boundary_type) return Family::gas;
  if (type == star_type || type == bulge_type) return Family::star;
  if (type != dark_type) assembly.note(fmt::format("Type {} is dust, and is shown as the family dark", type));
  return Family::dark;
}

// Neither is stored. Each level of adaptive refinement halves the mass, and h = hfact (m / density)^(1/3).
void add_mass_and_density(Assembly& assembly, SourcedPart& part, const Dump& dump) {
  const std::optional<double> mass = dump.number("massoftype", part.about.type - 1);
  if (!mass)
    throw data_error("{}: its header has no mass for type {}; the file is damaged", assembly.info.path,
                     part.about.type);
  const Source* level = part.find("apr_level");
  part.set("mass", level == nullptr ? constant(*mass)
                                    : derived({*level}, [m = *mass](auto row) { return m * std::exp2(1 - row[0]); }));
  const double hfact = dump.number("hfact").value_or(0);
  if (!(hfact > 0)) return;
  part.set("density", derived({part.at("mass"), part.at("h")}, [hfact](auto row) {
             const double ratio = hfact / row[1];
             return row[0] * ratio * ratio * ratio;
           }));
  assembly.note(fmt::format("The density is m (hfact / h)³, with hfact = {:.4g}", hfact));
  if (std::abs(hfact - 1.2) > 0.05)
    assembly.note("A dump does not name its kernel; it is taken to end at 2h, as the cubic one does");
}

void add_particles(Assembly& assembly, const Dump& dump) {
  const std::string& path = assembly.info.path;
  check_count(dump, "nparttot", dump.particles.rows, path);
  if (dump.particles.rows == 0) return;
  require(dump.particles, "x y z h", "particles", path);
  if (const double gamma = dump.number("gamma").value_or(0); gamma >= 1) assembly.info.gas.adiabatic_index = gamma;
  uint64_t left_out = dump.particles.rows;
  for (auto& [type, rows] : living_by_type(dump.particles, path)) {
    left_out -= rows.size();
    SourcedPart part = part_of(dump.particles, std::move(rows), family_of(assembly, type));
    part.about.type = type;
    part.rename("iorig", "id");
    add_mass_and_density(assembly, part, dump);
    give_dimension(part, "u", {.velocity = 2});
    if (part.about.has("u")) assembly.info.gas.energy = "u";
    give_dimension(part, "dt tstop", dimensions::time);
    give_dimension(part, "divv curlvx curlvy curlvz", {.time = -1});
    give_dimension(part, "poten", {.mass = 1, .velocity = 2});
    give_dimension(part, "pressure", {.length = -3, .mass = 1, .velocity = 2});
    give_dimension(part, "Tdust", dimensions::temperature);
    assembly.parts.push_back(std::move(part));
  }
  if (left_out > 0) assembly.note(fmt::format("{} dead or accreted particles are left out", format_count(left_out)));
}

// The rows' numbers, from -1 down.
class NegativeNumbers final : public Table {
 public:
  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override {
    for (const Wanted& one : wanted) {
      std::visit(
          [&]<class T>(T* out) {
            for (size_t i = 0; i < count; ++i) out[i] = -static_cast<T>(first + i + 1);
          },
          one.values);
    }
  }
};

void add_sinks(Assembly& assembly, const Dump& dump) {
  Arrays sinks = dump.sinks;
  check_count(dump, "nptmass", sinks.rows, assembly.info.path);
  if (sinks.rows == 0) return;
  require(sinks, "x y z m", "sinks", assembly.info.path);
  if (dump.particles.find("iorig") != nullptr) {  // A sink keeps its place in the list, and has no other identity.
    sinks.tags.emplace_back("id");
    sinks.columns.push_back({std::make_shared<NegativeNumbers>()});
  }
  std::vector<double> masses(sinks.rows);
  sinks.find("m")->read(0, masses.size(), masses.data());
  RowSet living;
  for (size_t i = 0; i < masses.size(); ++i) {
    if (!(masses[i] < 0)) living.add(i);  // One that has merged into another has its last mass negated.
  }
  if (living.size() < sinks.rows)
    assembly.note(fmt::format("{} sinks that have merged are left out", format_count(sinks.rows - living.size())));
  if (living.size() == 0) return;

  SourcedPart part = part_of(sinks, std::move(living), Family::bh);
  part.rename("m", "mass");
  part.rename("h", "accretion_radius");
  part.rename("hsoft", "softening");
  part.set("h", constant(0));
  give_dimension(part, "maccreted", dimensions::mass);
  give_dimension(part, "spinx spiny spinz", {.length = 1, .mass = 1, .velocity = 1});
  give_dimension(part, "tlast tbirth", dimensions::time);
  assembly.parts.push_back(std::move(part));
  assembly.note("Sinks are points of the family bh");
}

// Only periodic runs write their box now. Older versions wrote one for every run, which the particles need not fit.
void set_period(Assembly& assembly, const Dump& dump) {
  Vec3 period{0}, center{0};
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name(1, "xyz"[axis]);
    const double low = dump.number(name + "min").value_or(0), high = dump.number(name + "max").value_or(0);
    if (!(high > low) || !std::isfinite(high - low)) return;
    period[axis] = high - low;
    center[axis] = 0.5 * (low + high);
    const auto is_outside = [&](double place) { return std::abs(place - center[axis]) > 0.55 * period[axis]; };
    for (const SourcedPart& part : assembly.parts) {
      if (part.about.family == Family::bh || std::ranges::none_of(sample(part.at(name), part.about.count), is_outside))
        continue;
      assembly.note("Particles lie outside the header's box, so the run is not taken as periodic");
      return;
    }
  }
  assembly.info.period = period;
  assembly.info.box_center = center;
}

void set_units(Units& units, const Dump& dump) {
  const double cm = dump.number("udist").value_or(0), grams = dump.number("umass").value_or(0);
  const double seconds = dump.number("utime").value_or(0);
  if (!std::ranges::all_of(std::array{cm, grams, seconds}, [](double unit) { return unit > 0 && std::isfinite(unit); }))
    return;
  units.length_kpc = cm / cm_per_kpc;
  units.mass_msun = grams / grams_per_msun;
  units.velocity_kms = cm / seconds / 1e5;
  units.source = "the dump's header";
}

}  // namespace

std::shared_ptr<const Snapshot> open(const FilePtr& file, Assembly assembly, const OpenOptions& options) {
  const Dump dump = read_dump(file);
  choose_frame(assembly, options);
  assembly.info.format = "phantom";
  assembly.info.time = dump.number("time").value_or(dump.number("gt").value_or(0));
  assembly.note(fmt::format("It is a {} dump, {}-endian", dump.is_small ? "small" : "full",
                            dump.order == ByteOrder::big ? "big" : "little"));
  add_particles(assembly, dump);
  add_sinks(assembly, dump);
  set_period(assembly, dump);
  set_units(assembly.info.units, dump);
  apply_given_units(assembly.info.units, options);
  tipsy::add_given_arrays(assembly, options);
  return std::make_shared<AssembledSnapshot>(std::move(assembly));
}

}  // namespace hubble::io::phantom
