// Rockstar's catalogues: out_14.list, or a halos_14.3.bin or .ascii for each chunk of the box. Consistent Trees keeps
// the columns and units of the first in its hlist files.
#include <algorithm>
#include <cmath>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/gadget/file_set.hpp"
#include "io/halos/formats.hpp"
#include "io/halos/id_lists.hpp"
#include "io/halos/rockstar_chunk.hpp"
#include "io/halos/text_columns.hpp"
#include "io/paths.hpp"

namespace hubble::io::halos {
namespace {

constexpr size_t rockstar_head_bytes = 1 << 14;
constexpr double kpc_per_mpc = 1e3;

// The files with the same name but for the chunk's number. No file says how many there are.
std::vector<std::string> rockstar_chunks(const std::string& path) {
  const std::optional<gadget::NumberedName> name = gadget::split_name(path);
  if (!name || (!name->after.starts_with(".bin") && !name->after.starts_with(".ascii"))) return {path};
  uint64_t last = 0;
  for (const std::string& other : names_in(folder_of(path))) {
    const std::optional<gadget::NumberedName> split = gadget::split_name(folder_of(path) + other);
    if (split && split->with(0) == name->with(0)) last = std::max(last, split->number);
  }
  std::vector<std::string> chunks;
  for (uint64_t k = 0; k <= last; ++k) {
    if (exists(chunks.emplace_back(name->with(k)))) continue;
    throw data_error("{}: is missing; it is one of Rockstar's files of this output, which must lie together",
                     chunks[k]);
  }
  return chunks;
}

bool is_of_consistent_trees(std::string_view head) { return head.starts_with("#scale(0) id(1) desc_scale(2)"); }

text::Universe rockstar_universe(std::string_view head) {
  if (RockstarChunk::has_signature(head)) return RockstarChunk::universe_in(head);
  const std::vector<std::string_view> all = lines(head);
  if (!is_of_consistent_trees(head)) return text::read_rockstar_comments(all, {});
  const auto row = std::ranges::find_if(all, text::has_content);
  return {.expansion = row == all.end() ? 0 : parse_number(words(*row)[0]).value_or(0)};
}

// It may be the right catalogue all the same, since Rockstar is told the cosmology of some formats by hand.
void warn_of_other_cosmology(const text::Universe& universe, const SnapshotInfo& snapshot, const std::string& path) {
  const auto compare = [&](std::string_view name, double theirs, double ours) {
    if (!(theirs > 0 && ours > 0) || std::abs(theirs / ours - 1) < 0.01) return;
    warn("{}: has {} = {:.4g}, but {} has {:.4g}; it is of another run, or else Rockstar's masses and radii are off",
         path, name, theirs, snapshot.path, ours);
  };
  compare("h", universe.little_h, snapshot.units.little_h);
  compare("Ωm", universe.omega_matter, snapshot.units.cosmology.omega_matter);
}

// For Rockstar's radii, which are in kpc/h. It throws if the catalogue is of another snapshot.
Scales rockstar_scales(const std::string& path, const SnapshotInfo& snapshot) {
  const text::Universe universe = rockstar_universe(open_file(path)->head(rockstar_head_bytes));
  const Scales scales = usual_scales(snapshot, universe.little_h, path);
  if (universe.expansion != 0) check_expansion(snapshot, universe.expansion, path);
  check_box(snapshot, universe.box * kpc_per_mpc * scales.length, path);
  warn_of_other_cosmology(universe, snapshot, path);
  return scales;
}

HaloCatalog rockstar_catalog(const HaloSources& sources, std::vector<std::string> files, const SnapshotInfo& snapshot) {
  HaloCatalog catalog{.halos = sources.read(), .format = "rockstar", .files = std::move(files)};
  shift(catalog.halos, corner_of_box(snapshot));
  check_inside_box(snapshot, catalog.halos, catalog.files[0]);
  const double of_unit_mass = radius_at_200c(1, snapshot.units);
  for (Halo& halo : catalog.halos.rows) {
    if (std::isnan(halo.r200c)) halo.r200c = of_unit_mass * std::cbrt(halo.m200c);
  }
  settle_radii(catalog.halos, snapshot.units);
  find_subhalos(catalog);
  return catalog;
}

// The binary files do not say what their masses are. Rockstar's record of its settings does.
std::string rockstar_definition(const std::string& path, int which) {
  const std::string key = "MASS_DEFINITION" + (which == 1 ? "" : std::to_string(which));
  const std::string settings = folder_of(path) + "rockstar.cfg",
                    text = exists(settings) ? read_text_file(settings) : "";
  for (const std::string_view line : lines(text)) {
    const std::vector<std::string_view> row = words(line, " \t=\"");
    if (row.size() >= 2 && row[0] == key) return lower(row[1]);
  }
  return std::string(words("vir 200b 200c 500c 2500c").at(which - 1));
}

class RockstarBinary {
 public:
  RockstarBinary(const std::string& path, SnapshotInfo snapshot)
      : snapshot_(std::move(snapshot)), scales_(rockstar_scales(path, snapshot_)), files_(rockstar_chunks(path)) {}

  HaloCatalog catalog() const {
    std::vector<Piece> pieces;
    uint64_t rows = 0;
    for (const RockstarChunk& chunk : chunks()) {
      if (chunk.halos() > 0) rows += pieces.emplace_back(chunk.records()).rows;
    }
    const TablePtr table = concatenated(std::move(pieces));
    HaloSources sources(files_[0], rows);
    const auto add = [&](const std::string& name, std::string_view field, const Dimension& dimension,
                         double times = 1) {
      sources.add(name, {table, RockstarChunk::column_of(field)}, times * scales_.of(dimension));
    };
    const auto keep = [&](const std::string& name, std::string_view field, const Dimension& dimension) {
      sources.keep(name, {table, RockstarChunk::column_of(field)}, scales_.of(dimension), dimension);
    };
    add("number", "id", dimensions::number);
    add("count", "num_p", dimensions::number);
    add("mass", "mgrav", dimensions::mass);
    add("radius", "r", dimensions::length);
    for (const char axis : {'x', 'y', 'z'}) {
      add({axis}, std::string{axis}, dimensions::length, kpc_per_mpc);
      add({'v', axis}, std::string{'v', axis}, dimensions::velocity);
    }
    keep("Vmax", "vmax", dimensions::velocity);
    keep("Vrms", "vrms", dimensions::velocity);
    keep("Rvmax", "rvmax", dimensions::length);
    keep("Rs", "rs", dimensions::length);
    keep("Spin", "spin", dimensions::number);
    keep("R" + rockstar_definition(files_[0], 1), "r", dimensions::length);
    bool has_m200c = false;
    for (int which = 1; const std::string_view field : words("mgrav m200b m200c m500c m2500c")) {
      const std::string definition = rockstar_definition(files_[0], which++);
      if (definition != "200c") {
        keep("M" + definition, field, dimensions::mass);
      } else if (!std::exchange(has_m200c, true)) {
        add("m200c", field, dimensions::mass);
      }
    }
    HaloCatalog catalog = rockstar_catalog(sources, files_, snapshot_);
    if (!exists(folder_of(files_[0]) + "rockstar.cfg"))
      catalog.notes.emplace_back("There is no rockstar.cfg, so the masses are taken to have their default definitions");
    return catalog;
  }

  std::vector<Labels> labels(const AssembledSnapshot& particles) const {
    const std::vector<RockstarChunk> all = chunks();
    uint64_t entries = 0;
    for (const RockstarChunk& chunk : all) entries += chunk.particles();
    const auto lists = std::make_shared<IdLists>(entries, files_[0]);
    for (const RockstarChunk& chunk : all) add_lists(chunk, *lists);
    std::vector<Labels> labels{labels_of(ids_or_places(particles), lists)};
    constexpr double reach = 10;  // The members are all those that were linked, bound or not.
    if (!best_placed(labels, particles, catalog().halos, spread_runs(snapshot_), reach))
      throw misplaced_members(files_[0], snapshot_);
    return labels;
  }

 private:
  std::vector<RockstarChunk> chunks() const {
    std::vector<RockstarChunk> all;
    double volume = 0;
    for (const std::string& path : files_) {
      const RockstarChunk& chunk = all.emplace_back(path);
      check_expansion(snapshot_, chunk.universe().expansion, path);
      const Vec3 sides = chunk.bounds().size() / chunk.universe().box;
      volume += sides.x * sides.y * sides.z;
    }
    // A run on one processor gives the bounds of its haloes, and not those of a chunk.
    if (all[0].halos() > 0 && all[0].bounds().low == Vec3{0} && volume > 0 && volume < 0.99) {
      warn("{}: the {} of this output cover only {:.0f}% of the box, so haloes are missing; put all together",
           files_[0], all.size() == 1 ? "haloes" : "files", 100 * volume);
    }
    return all;
  }

  static void add_lists(const RockstarChunk& chunk, IdLists& lists) {
    if (chunk.halos() == 0) return;
    const Piece records = chunk.records();
    std::vector<int64_t> numbers(records.rows), counts(records.rows), ids(chunk.particles());
    records.columns[RockstarChunk::column_of("id")].read(0, numbers.size(), numbers.data());
    records.columns[RockstarChunk::column_of("num_p")].read(0, counts.size(), counts.data());
    chunk.ids().read(0, ids.size(), ids.data());
    for (size_t row = 0, next = 0; row < numbers.size(); ++row) {
      lists.begin_list({.number = numbers[row], .count = static_cast<uint64_t>(counts[row])});
      for (int64_t k = 0; k < counts[row]; ++k) lists.add(ids[next++]);
    }
  }

  SnapshotInfo snapshot_;
  Scales scales_;
  std::vector<std::string> files_;
};

HaloCatalog read_rockstar_text(const std::string& path, const SnapshotInfo& snapshot, const Scales& scales) {
  const std::vector<std::string> files = rockstar_chunks(path);
  const TextColumns columns(files);
  HaloSources sources(path, columns.rows());
  columns.feed(sources, "number", "id");
  columns.feed(sources, "host", "pid");
  columns.feed(sources, "count", "np num_p");
  // The main mass and radius are named after their definition, and come before the others.
  const auto first_with = [&](char letter) {
    for (const text::Column& column : columns.form().columns) {
      const std::string name = lower(column.name);
      if (name.size() > 2 && name[0] == letter && (name.substr(1) == "vir" || (name[1] >= '0' && name[1] <= '9')))
        return name;
    }
    return std::string();
  };
  const std::string mass = first_with('m');
  if (!mass.empty()) columns.feed(sources, "mass", fmt::format("mbound_{} {}", mass.substr(1), mass), scales.mass);
  columns.feed(sources, "radius", first_with('r'), scales.length);
  columns.feed(sources, "m200c", "m200c", scales.mass);
  columns.feed(sources, "r200c", "r200c", scales.length);
  for (const char axis : {'x', 'y', 'z'}) {
    columns.feed(sources, {axis}, std::string{axis}, kpc_per_mpc * scales.length);
    columns.feed(sources, {'v', axis}, std::string{'v', axis}, scales.velocity);
  }
  columns.keep(sources, "Mvir Mvir_all M200b M500c M2500c", dimensions::mass, scales);
  columns.keep(sources, "Rvir R200b R500c Rs Rvmax Xoff Halfmass_Radius", dimensions::length, scales);
  columns.keep(sources, "Vmax Vrms Voff", dimensions::velocity, scales);
  columns.keep(sources, "DescID Spin spin_bullock b_to_a c_to_a", dimensions::number, scales);
  return rockstar_catalog(sources, files, snapshot);
}

// The first binary file of the same output, whose haloes have the same numbers. It is empty if there is none.
std::string binary_beside(const std::string& path) {
  const std::string name = without_gz(file_name(path));
  std::string binary;
  if (name.starts_with("out_") && name.ends_with(".list"))
    binary = "halos_" + name.substr(4, name.size() - 9) + ".0.bin";
  if (name.ends_with(".ascii")) binary = name.substr(0, name.size() - 5) + "bin";
  return !binary.empty() && exists(folder_of(path) + binary) ? folder_of(path) + binary : "";
}

}  // namespace

bool is_rockstar_binary(std::string_view head) { return RockstarChunk::has_signature(head); }

bool is_rockstar_text(std::string_view head) {
  return head.find("#Units: Positions in ") != std::string_view::npos || is_of_consistent_trees(head);
}

std::optional<double> rockstar_expansion(const std::string& path) {
  const double expansion = rockstar_universe(open_file(path)->head(rockstar_head_bytes)).expansion;
  return expansion > 0 ? std::optional(expansion) : std::nullopt;
}

OpenCatalog open_rockstar_binary(const std::string& path, const SnapshotInfo& snapshot) {
  const auto binary = std::make_shared<const RockstarBinary>(path, snapshot);
  return {[binary](UnitSystem) { return binary->catalog(); },
          {{"halo"}, [binary](const AssembledSnapshot& particles) { return binary->labels(particles); }}};
}

OpenCatalog open_rockstar_text(const std::string& path, const SnapshotInfo& snapshot) {
  const Scales scales = rockstar_scales(path, snapshot);
  OpenCatalog text{[=](UnitSystem) { return read_rockstar_text(path, snapshot, scales); }};
  if (const std::string binary = binary_beside(path); !binary.empty()) {
    text.membership = {{"halo"}, [binary](const AssembledSnapshot& particles) {
                         return RockstarBinary(binary, particles.info()).labels(particles);
                       }};
  }
  return text;
}

}  // namespace hubble::io::halos
