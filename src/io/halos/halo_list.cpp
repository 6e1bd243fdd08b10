// Any table with x, y and z, among them the one that `save-halos` writes.
#include <algorithm>
#include <cmath>
#include <set>

#include "core/local_context.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "io/halos/formats.hpp"
#include "io/halos/text_columns.hpp"
#include "io/sphere_units.hpp"
#include "io/text/column_unit.hpp"

namespace hubble::io::halos {
namespace {

using text::Column;

constexpr std::string_view saved_columns = "halo count mass x y z vx vy vz r200c m200c";

// From the numbers that are shown in a system of units to the file's.
Scales scales_from(UnitSystem system, const Units& units) {
  if (system == UnitSystem::file) return {};
  const auto scale = [&](const Dimension& dimension) {
    return can_convert(units, dimension, system) ? 1 / conversion(units, dimension, system).factor : not_known;
  };
  return {scale(dimensions::length), scale(dimensions::mass), scale(dimensions::velocity)};
}

class HaloList {
 public:
  HaloList(const FilePtr& file, const text::Form& form, const SnapshotInfo& snapshot)
      : path_(file->path()), snapshot_(snapshot), columns_(file, form), sources_(path_, columns_.rows()) {}

  HaloCatalog read(UnitSystem system) && {
    if (is_saved()) unnamed_ = scales_from(system_of_saved(system), snapshot_.units);
    take("number", columns_.find("halo halo_id halo_number number group group_id GroupNr"), "id");
    take("host", columns_.find("host hostHalo host_id pid parent parent_id"));
    take("count", columns_.find("count npart np num_p n_particles GroupLen SubhaloLen"));
    take("r200c", columns_.find("r200c r200crit rcrit200 Group_R_Crit200"), "", dimensions::length);
    take("m200c", columns_.find("m200c m200crit mcrit200 Group_M_Crit200"), "", dimensions::mass);
    take("radius", nullptr, "radius", dimensions::length);
    take("mass", nullptr, "mass", dimensions::mass);
    take("heavy_share", columns_.find("heavy_share"));
    for (const Family family : all_families) {
      const std::string name = fmt::format("mass_{}", name_of(family));
      take(name, columns_.find(name), "", dimensions::mass);
    }
    for (const char axis : {'x', 'y', 'z'}) {
      take({axis}, nullptr, std::string{axis}, dimensions::length);
      take({'v', axis}, nullptr, std::string{'v', axis}, dimensions::velocity);
    }
    keep_the_others();
    catalog_.halos = sources_.read();
    place_in_box();
    settle_radii(catalog_.halos, snapshot_.units);
    find_subhalos(catalog_);
    return std::move(catalog_);
  }

 private:
  const Column& x() const { return *text::find_role(columns_.form().columns, "x"); }

  bool is_saved() const {
    return std::ranges::all_of(words(saved_columns), [&](std::string_view name) {
      const Column* column = columns_.find(name);
      return column != nullptr && column->unit.empty();
    });
  }

  // The name of a last column says if its numbers were converted. Should that be lost, m200c gives r200c only in the
  // right units.
  UnitSystem system_of_saved(UnitSystem given) {
    if (const Column* mark = columns_.find("physical comoving")) {
      taken_.insert(mark);
      return lower(mark->name) == "physical" ? UnitSystem::physical : UnitSystem::comoving;
    }
    if (columns_.find("heavy_share") != nullptr) given = UnitSystem::file;  // The table is whole.
    const auto first_values = [&](std::string_view name) {
      return sample(columns_.source_of(*columns_.find(name)), columns_.rows(), 1);
    };
    const std::vector<double> radii = first_values("r200c"), masses = first_values("m200c");
    const size_t row = std::ranges::find_if(radii, [](double radius) { return radius > 0; }) - radii.begin();
    if (row == radii.size() || std::isnan(radius_at_200c(masses[row], snapshot_.units))) return given;
    const Hush hush;
    for (const UnitSystem system : {given, UnitSystem::file, UnitSystem::physical, UnitSystem::comoving}) {
      const Scales scales = scales_from(system, snapshot_.units);
      const double ratio = radius_at_200c(masses[row] * scales.mass, snapshot_.units) / (radii[row] * scales.length);
      if (std::abs(ratio - 1) < 0.01) return system;
    }
    return given;
  }

  void take(const std::string& member, const Column* column, std::string_view role = "",
            const Dimension& dimension = {}) {
    if (column == nullptr && !role.empty()) column = text::find_role(columns_.form().columns, role);
    // Words may be names of haloes. In any other column they are an error, which reading them tells.
    if (column == nullptr || (!column->numeric && (member == "number" || member == "host"))) return;
    taken_.insert(column);
    sources_.add(member, columns_.source_of(*column), factor_of(*column, dimension, member.size() == 1));
  }

  double factor_of(const Column& column, const Dimension& dimension, bool is_position) const {
    const Units& units = snapshot_.units;
    if (!dimension.has_powers()) return 1;
    if (dimension.length != 0)
      return snapshot_lengths_in(column, x(), {}, units, path_) * (is_position ? 1 : unnamed_.length);
    if (column.unit.empty()) {
      if (!x().unit.empty())
        warn(
            "{}: '{}' names no unit, so it is taken to be in the snapshot's; if it is not, head it as in mass [Msun/h]",
            path_, column.name);
      // These are Subfind's, which are not stored as the particles' velocities are.
      const std::string name = lower(column.name);
      if (name.starts_with("groupvel")) return stored_per_peculiar(units) / units.expansion;
      return name.starts_with("subhalovel") ? stored_per_peculiar(units) : unnamed_.of(dimension);
    }
    const std::optional<NamedUnit> unit = text::find_column_unit(column.unit);
    const bool fits = unit && unit->kind == kind_of(dimension);
    if (fits && can_convert(units, dimension, UnitSystem::physical) && (unit->little_h == 0 || units.little_h > 0))
      return static_cast<double>(physical_size(*unit, units, UnitSystem::physical) / physical_size(dimension, units));
    warn("{}: '{}' is left out, since its {} cannot be converted to the snapshot's unit; {}", path_, column.name,
         column.unit, fits ? "give --param FILE" : "head it as in mass [Msun/h] or vx [km/s]");
    return not_known;
  }

  void keep_the_others() {
    for (const Column& column : columns_.form().columns) {
      if (!column.numeric || column.name.empty() || taken_.contains(&column)) continue;
      const std::optional<NamedUnit> unit = column.unit.empty() ? std::nullopt : find_unit(column.unit);
      const bool is_plain = unit && unit->little_h == 0 && unit->comoving == 0;
      sources_.keep(column.name, columns_.source_of(column), 1, is_plain ? fixed_dimension(*unit) : Dimension{});
    }
  }

  // Finders count from the box's corner, and a table with units may have come from one.
  void place_in_box() {
    HaloTable& table = catalog_.halos;
    Box bounds;
    for (const Halo& halo : table.rows) bounds.include(halo.position);
    const Vec3 corner = corner_of_box(snapshot_);
    const bool may_be_from_corner = is_periodic(snapshot_.period) && corner != Vec3{0} && !is_saved() &&
                                    !bounds.empty() && largest(-bounds.low) <= 0;
    if (may_be_from_corner && largest(bounds.high - corner - 1.001 * snapshot_.period) > 0) {
      shift(table, corner);
      note_once("{}: its positions reach beyond the snapshot's box, so they are taken to count from its corner", path_);
    } else if (may_be_from_corner && !x().unit.empty()) {
      warn(
          "{}: its positions are taken to count from the middle of the box, as the snapshot's do; if they count from "
          "its corner, subtract half the box",
          path_);
    }
    check_inside_box(snapshot_, table, path_);
    if (corner == Vec3{0} && crowd_about(corner, snapshot_, table))
      warn("{}: all its haloes lie in one corner of the box; if they are in Mpc/h, head them as in x [Mpc/h]", path_);
  }

  std::string path_;
  const SnapshotInfo& snapshot_;
  TextColumns columns_;
  HaloSources sources_;
  HaloCatalog catalog_{.format = "table", .files = {path_}};
  Scales unnamed_;  // Of the columns without a unit, other than the positions.
  std::set<const Column*> taken_;
};

// Without a header the first three numbers are the position. What the others are is anyone's guess.
void name_first_three(text::Form& form, const std::string& path) {
  size_t numbers = 0;
  for (Column& column : form.columns) {
    if (column.numeric && numbers++ < 3) column.role = std::string(1, "xyz"[numbers - 1]);
  }
  if (numbers > 3 && !form.has_unused_header)
    warn("{}: no header names its {} columns, so the first three are taken as x, y and z, and no others", path,
         numbers);
}

// As `save-halos` writes it where none were found.
bool is_header_alone(const File& file) {
  const std::string head = file.head(4096);
  return head.starts_with("halo,count,mass,x,y,z,") && words(head, "\r\n").size() == 1 && head.ends_with('\n');
}

}  // namespace

std::optional<OpenCatalog> open_halo_list(const std::string& path, const SnapshotInfo& snapshot) {
  const FilePtr file = open_file(path);
  if (is_header_alone(*file))
    return OpenCatalog{[path](UnitSystem) { return HaloCatalog{.format = "table", .files = {path}}; }};
  std::optional<text::Form> form = text::find_form(*file, {.roles = {"x", "y", "z"}, .unnamed_numbers = 3});
  if (form && !form->has_header) name_first_three(*form, path);
  if (!form || text::find_role(form->columns, "z") == nullptr) return std::nullopt;
  return OpenCatalog{[=](UnitSystem system) { return HaloList(file, *form, snapshot).read(system); }};
}

}  // namespace hubble::io::halos
