// The catalogues that Gadget-4 and AREPO write beside a snapshot, in the run's own units.
#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "io/constants.hpp"
#include "io/gadget/file_set.hpp"
#include "io/halos/fitting.hpp"
#include "io/halos/formats.hpp"
#include "io/halos/group_order.hpp"
#include "io/halos/halo_sources.hpp"
#include "io/halos/subfind_file.hpp"
#include "io/paths.hpp"

namespace hubble::io::halos {
namespace {

// A data set with one number for each row, and what it becomes.
struct SubfindField {
  std::string_view dataset;
  Dimension dimension;
  std::string_view member = {};  // Without one, it is a column under its own name.
};

const std::vector<SubfindField>& subfind_fields() {
  using namespace dimensions;
  static const std::vector<SubfindField> fields{{"GroupLen", number, "count"},
                                                {"GroupMass", mass, "mass"},
                                                {"Group_R_Crit200", length, "r200c"},
                                                {"Group_M_Crit200", mass, "m200c"},
                                                {"Group_R_Crit500", length},
                                                {"Group_M_Crit500", mass},
                                                {"Group_R_Mean200", length},
                                                {"Group_M_Mean200", mass},
                                                {"Group_R_TopHat200", length},
                                                {"Group_M_TopHat200", mass},
                                                {"GroupNsubs", number},
                                                {"GroupFirstSub", number},
                                                {"GroupSFR", mass_rate},
                                                {"SubhaloLen", number, "count"},
                                                {"SubhaloMass", mass, "mass"},
                                                {"SubhaloGroupNr", number, "host"},
                                                {"SubhaloGrNr", number, "host"},
                                                {"SubhaloHalfmassRad", length, "radius"},
                                                {"SubhaloVmax", velocity},
                                                {"SubhaloVmaxRad", length},
                                                {"SubhaloVelDisp", velocity},
                                                {"SubhaloSFR", mass_rate}};
  return fields;
}

std::vector<std::string> subfind_datasets() {
  std::vector<std::string> names{"GroupPos",   "GroupCM",    "GroupVel",        "GroupMassType", "GroupLenType",
                                 "SubhaloPos", "SubhaloVel", "SubhaloMassType", "SubhaloLenType"};
  for (const SubfindField& field : subfind_fields()) names.emplace_back(field.dataset);
  return names;
}

// The rows of all files. A data set that some file with rows lacks is left out.
SubfindRows joined_rows(std::span<const SubfindFile> files, SubfindRows SubfindFile::* which) {
  SubfindRows all{.total = (files[0].*which).total};
  std::map<std::string, std::vector<Piece>> pieces;
  for (const SubfindFile& file : files) {
    const SubfindRows& rows = file.*which;
    all.count += rows.count;
    for (const auto& [name, columns] : rows.datasets) pieces[name].push_back({rows.count, columns});
  }
  for (auto& [name, some] : pieces) {
    const size_t width = some[0].columns.size();
    uint64_t count = 0;
    for (const Piece& piece : some) count += piece.columns.size() == width ? piece.rows : 0;
    if (count != all.count) continue;
    const TablePtr table = concatenated(std::move(some));
    for (size_t k = 0; k < width; ++k) all.datasets[name].push_back({table, k});
  }
  return all;
}

std::vector<uint64_t> whole_column(const Source& source, uint64_t rows, const std::string& path) {
  std::vector<int64_t> values(rows);
  source.read(0, rows, values.data());
  if (std::ranges::any_of(values, [](int64_t value) { return value < 0 || value > int64_t{1} << 48; }))
    throw data_error("{}: has impossible lengths or numbers of groups; the file is damaged, so copy it again", path);
  return {values.begin(), values.end()};
}

class Subfind {
 public:
  Subfind(std::string path, SnapshotInfo snapshot)
      : path_(std::move(path)), snapshot_(std::move(snapshot)), given_(read_subfind_file(path_, {})) {
    if (snapshot_.units.cosmological && given_.time > 0) {
      check_expansion(snapshot_, given_.time, path_);
    } else if (!is_same_time(given_.time, snapshot_.time)) {
      throw data_error("{}: is of time {:.6g}, but {} is of time {:.6g}; name the catalogue of that output", path_,
                       given_.time, snapshot_.path, snapshot_.time);
    }
    if (!is_same_box(snapshot_, given_.box) && states_units()) {
      scales_ = usual_scales(snapshot_, 0, path_);
      scales_.length *= given_.length_cm / cm_per_kpc;
      scales_.mass *= given_.mass_grams / grams_per_msun;
      scales_.velocity *= given_.velocity_cm_per_s / 1e5;
    } else {
      scales_.velocity = stored_per_peculiar(snapshot_.units);
    }
    check_box(snapshot_, given_.box * scales_.length, path_);
    find_files();
  }

  bool has_subhalos() const { return given_.subhalos.total > 0; }

  HaloCatalog catalog() const {
    const auto [groups, subhalos] = all_rows();
    HaloCatalog catalog{table_of(groups, "Group"), table_of(subhalos, "Subhalo"), "subfind", files_};
    if (files_.size() > 1) catalog.notes.push_back(fmt::format("The catalogue is in {} files", files_.size()));
    return catalog;
  }

  std::vector<Labels> labels(const Snapshot& particles) const {
    const auto [groups, subhalos] = all_rows();
    std::vector<Labels> labels(has_subhalos() ? 2 : 1);
    std::vector<RowRun> runs;
    constexpr uint64_t checked_groups = 64, checked_rows = 16;
    for (size_t part = 0; part < snapshot_.parts.size(); ++part) {
      const auto order = order_of_groups(groups, snapshot_.parts[part]);
      labels[0].push_back({order});
      if (has_subhalos()) labels[1].push_back({order_of_subhalos(subhalos, snapshot_.parts[part], *order)});
      for (uint64_t group = 0; group < checked_groups; group = 4 * group + 1) {
        const GroupOrder::Run run = order->run_of(static_cast<int64_t>(group));
        runs.push_back({part, run.first, std::min(run.count, checked_rows)});
      }
    }
    SubfindRows first = groups;
    first.count = std::min(first.count, checked_groups);
    constexpr double reach = 10;  // Linked groups are seldom round.
    if (!best_placed({labels.data(), 1}, particles, table_of(first, "Group"), runs, reach))
      throw misplaced_members(path_, snapshot_);
    return labels;
  }

 private:
  bool states_units() const {
    return given_.length_cm > 0 && given_.mass_grams > 0 && given_.velocity_cm_per_s > 0 &&
           snapshot_.units.length_kpc > 0 && snapshot_.units.little_h > 0;
  }

  void find_files() {
    const std::optional<gadget::NumberedName> name = gadget::split_name(path_);
    if (!name || given_.files <= 1) files_ = {path_};
    for (int64_t k = 0; name && given_.files > 1 && k < given_.files; ++k) {
      files_.push_back(name->with(k));
      if (exists(files_.back())) continue;
      throw data_error("{}: is missing; it is one of the {} files of this catalogue, which must lie together",
                       files_.back(), given_.files);
    }
  }

  std::pair<SubfindRows, SubfindRows> all_rows() const {
    const std::vector<std::string> names = subfind_datasets();
    std::vector<SubfindFile> files;
    for (const std::string& path : files_) {
      const SubfindFile& file = files.emplace_back(read_subfind_file(path, names));
      if (!is_same_time(file.time, given_.time) || file.groups.total != given_.groups.total)
        throw data_error("{}: is of another output than {}; put the files of one catalogue together", path, path_);
    }
    std::pair rows{joined_rows(files, &SubfindFile::groups), joined_rows(files, &SubfindFile::subhalos)};
    for (const auto& [some, what] : {std::pair{&rows.first, "groups"}, std::pair{&rows.second, "subhaloes"}}) {
      if (some->count == some->total) continue;
      throw data_error(
          "{}: its header counts {} {} in {} files, but {} were found; keep all files together, under their "
          "own names",
          path_, format_count(some->total), what, given_.files, format_count(some->count));
    }
    return rows;
  }

  // The first of these data sets that there is, with at least so many columns.
  const std::vector<Source>& needed(const SubfindRows& rows, const std::string& names, size_t width) const {
    for (const std::string_view name : words(names)) {
      const auto found = rows.datasets.find(name);
      if (found != rows.datasets.end() && found->second.size() >= width) return found->second;
    }
    throw data_error("{}: it, or another of its files, lacks {} or has too few columns of it; copy the catalogue whole",
                     path_, words(names)[0]);
  }

  HaloTable table_of(const SubfindRows& rows, const std::string& kind) const {
    if (rows.count == 0) return {};
    HaloSources sources(path_, rows.count);
    const std::vector<Source>& position = needed(rows, fmt::format("{0}Pos {0}CM", kind), 3);
    // A group's velocity is the code's inner one, which is a times the peculiar one. A subhalo's is peculiar.
    const double velocity = scales_.velocity / (kind == "Group" ? snapshot_.units.expansion : 1);
    for (int axis = 0; axis < 3; ++axis) {
      sources.add({"xyz"[axis]}, position[axis], scales_.length);
      if (rows.datasets.contains(kind + "Vel"))
        sources.add({'v', "xyz"[axis]}, needed(rows, kind + "Vel", 3)[axis], velocity);
    }
    for (const auto& [dataset, dimension, member] : subfind_fields()) {
      const auto found = rows.datasets.find(dataset);
      if (found == rows.datasets.end()) continue;
      if (member.empty()) {
        sources.keep(found->first, found->second[0], scales_.of(dimension), dimension);
      } else {
        sources.add(std::string(member), found->second[0], scales_.of(dimension));
      }
    }
    if (const auto found = rows.datasets.find(kind + "MassType"); found != rows.datasets.end())
      add_masses_of_types(sources, found->second);
    HaloTable table = sources.read();
    for (Halo& halo : table.rows) halo.heavy_share /= halo.mass;
    shift(table, is_periodic(snapshot_.period) ? corner_of_box(snapshot_) : Vec3{0});
    settle_radii(table, snapshot_.units);
    return table;
  }

  // A zoom run keeps its boundary particles in the dark types other than 1.
  void add_masses_of_types(HaloSources& sources, std::span<const Source> masses) const {
    constexpr std::array usual{Family::gas, Family::dark, Family::dark, Family::dark, Family::star, Family::bh};
    for (const Family family : all_families) sources.add(fmt::format("mass_{}", name_of(family)), constant(0));
    for (int type = 0; type < std::ssize(masses); ++type) {
      const auto part = std::ranges::find(snapshot_.parts, type, &Part::type);
      const bool is_there = part != snapshot_.parts.end();
      const Family family = is_there ? part->family : type < std::ssize(usual) ? usual.at(type) : Family::dark;
      sources.add(fmt::format("mass_{}", name_of(family)), masses[type], scales_.mass);
      if (is_there && family == Family::dark && type != 1) sources.add("heavy_share", masses[type], scales_.mass);
    }
  }

  std::vector<uint64_t> lengths_in(const SubfindRows& rows, const std::string& dataset, const Part& part) const {
    if (part.type < 0) {
      throw data_error("{}: its members are rows of the snapshot that was written with it, which {} is not; open that",
                       path_, snapshot_.path);
    }
    if (rows.count == 0) return {};
    return whole_column(needed(rows, dataset, part.type + 1)[part.type], rows.count, path_);
  }

  std::shared_ptr<GroupOrder> order_of_groups(const SubfindRows& groups, const Part& part) const {
    auto order = std::make_shared<GroupOrder>();
    int64_t group = 0;
    for (const uint64_t length : lengths_in(groups, "GroupLenType", part)) {
      order->add({group++, order->end(), length});
      if (order->end() <= part.count) continue;
      throw data_error(
          "{}: its groups hold more than the {} particles of type {} that {} has; open the whole snapshot "
          "that was written with it",
          path_, format_count(part.count), part.type, snapshot_.path);
    }
    return order;
  }

  // A group's rows begin with those of its subhaloes, in their order. Particles that are bound to none follow.
  std::shared_ptr<GroupOrder> order_of_subhalos(const SubfindRows& subhalos, const Part& part,
                                                const GroupOrder& groups) const {
    const std::vector<uint64_t> lengths = lengths_in(subhalos, "SubhaloLenType", part);
    const std::vector<uint64_t> hosts =
        whole_column(needed(subhalos, "SubhaloGroupNr SubhaloGrNr", 1)[0], subhalos.count, path_);
    auto order = std::make_shared<GroupOrder>();
    for (size_t k = 0; k < lengths.size(); ++k) {
      if (lengths[k] == 0) continue;
      const GroupOrder::Run host = groups.run_of(static_cast<int64_t>(hosts[k]));
      order->add({static_cast<int64_t>(k), std::max(host.first, order->end()), lengths[k]});
      if (order->end() > host.first + host.count)
        throw data_error("{}: subhalo {} does not fit in its group; the catalogue is damaged, so copy it again", path_,
                         k);
    }
    return order;
  }

  std::string path_;
  SnapshotInfo snapshot_;
  SubfindFile given_;
  Scales scales_;
  std::vector<std::string> files_;
};

}  // namespace

OpenCatalog open_subfind(const std::string& path, const SnapshotInfo& snapshot) {
  const auto subfind = std::make_shared<const Subfind>(path, snapshot);
  Membership membership{{"halo"}, [subfind](const Snapshot& particles) { return subfind->labels(particles); }, true};
  if (subfind->has_subhalos()) membership.quantities.emplace_back("subhalo");
  return {[subfind](UnitSystem) { return subfind->catalog(); }, membership};
}

}  // namespace hubble::io::halos
