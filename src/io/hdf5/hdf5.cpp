#include "io/hdf5/hdf5.hpp"

#include <algorithm>
#include <cmath>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/atlas/atlas.hpp"
#include "io/gadget/file_set.hpp"
#include "io/gadget/run.hpp"
#include "io/hdf5/atlas_reading.hpp"
#include "io/hdf5/dataset.hpp"
#include "io/hdf5/metadata.hpp"
#include "io/hdf5/pkdgrav.hpp"

namespace hubble::io::hdf5 {
namespace {

// "PartType4", or "ParticleType4" as some writers have it.
std::optional<int> type_of(std::string_view group) {
  for (const std::string_view prefix : {"PartType", "ParticleType"}) {
    const auto type = group.starts_with(prefix) ? parse_count(group.substr(prefix.size())) : std::nullopt;
    if (type && *type < 32) return static_cast<int>(*type);
  }
  return std::nullopt;
}

bool has_particle_groups(hid_t file) {
  return std::ranges::any_of(Node(file, "/").members(),
                             [](const std::string& name) { return type_of(name).has_value(); });
}

struct Entry {
  std::string name;  // Within its type's group.
  size_t width = 1;
  gadget::Stated stated;
  std::optional<double> constant;  // Of a data set that was given a fill value in place of values.
};

// Whether no value was ever written, so that the library would give its fill value for all.
bool is_unwritten(hid_t dataset, size_t rank) {
  const Handle creation(H5Dget_create_plist(dataset));
  const H5D_layout_t layout = H5Pget_layout(creation.id());
  if (layout == H5D_VIRTUAL) return false;
  // Finding the first chunk spares a walk over all of them.
  hsize_t bytes = 0;
  if (layout == H5D_CHUNKED) H5Dget_chunk_storage_size(dataset, std::vector<hsize_t>(rank).data(), &bytes);
  return bytes == 0 && H5Dget_storage_size(dataset) == 0;
}

// It is far quicker than opening the member.
bool may_lie_elsewhere(const Node& group, const std::string& name) {
  H5L_info_t link{};
  return name.find('/') != std::string::npos ||
         (H5Lget_info(group.id(), name.c_str(), &link, H5P_DEFAULT) >= 0 && link.type != H5L_TYPE_HARD);
}

// Reads the files of one snapshot. A type's data sets are listed in the first file that has it, and assumed in the
// rest.
class SetReader {
 public:
  SetReader(Assembly& assembly, gadget::Run& run) : assembly_(assembly), run_(run) {}

  gadget::SetMember read(const std::string& path) {
    const Handle file = open_hdf5(path);
    const Node header(file.id(), "Header");
    const double files = header.number("Virtual") == 1.0 ? 1 : header.number("NumFilesPerSnapshot").value_or(1);
    gadget::SetMember member{header.number("Time").value_or(0), converted<int64_t>(files)};
    for (const double total : header.numbers("NumPart_Total")) member.totals.push_back(converted<int64_t>(total));
    for (const std::string& name : Node(file.id(), "/").members()) {
      const std::optional<int> type = type_of(name);
      if (!type) continue;
      SourcedPart part = read_type(Node(file.id(), name), path, name, *type);
      if (part.about.count > 0) member.types[*type] = std::move(part);
    }
    if (run_.code == gadget::Code::pkdgrav) {
      // Older versions keep black holes in type 3 but count them as type 5, and give the totals as each file's counts.
      if (auto holes = member.types.extract(3); holes && !member.types.contains(5))
        member.types[5] = std::move(holes.mapped());
      return member;
    }
    const std::vector<double> counted = header.numbers("NumPart_ThisFile");
    if (member.files <= 1 && std::ranges::count(member.totals, 0) == std::ssize(member.totals)) {
      member.totals.clear();  // Without totals, a lone file is held to its own counts.
      for (const double count : counted) member.totals.push_back(converted<int64_t>(count));
    }
    if (member.types.empty() && any_positive(counted)) {
      throw data_error("{}: its header counts particles, but it has no Coordinates; is it still being written?", path);
    }
    for (size_t type = 0; type < counted.size(); ++type) {
      const auto found = member.types.find(static_cast<int>(type));
      const uint64_t held = found == member.types.end() ? 0 : found->second.about.count;
      if (counted[type] == static_cast<double>(held)) continue;
      // A shortfall against the totals is told once the whole set is read.
      if (counted[type] > held && (type >= member.totals.size() || member.totals[type] < counted[type])) {
        warn("{}: its header counts {} particles of type {}, but {} were found; it is a cut-out, or is unfinished",
             path, format_count(converted<int64_t>(counted[type])), type, format_count(held));
      }
      assembly_.note(
          held == 0
              ? fmt::format("The header counts particles of type {}, but they have no positions", type)
              : fmt::format("The header's count of type {} is not that of its Coordinates, which is taken", type));
    }
    return member;
  }

 private:
  void add_source(const std::string& source, const std::string& of_file) {
    std::vector<std::string>& files = assembly_.info.files;
    if (source != of_file && std::ranges::find(files, source) == files.end()) files.push_back(source);
  }

  void list(const Node& group, const std::string& prefix, uint64_t rows, std::vector<Entry>& entries) {
    for (const std::string& name : group.members()) {
      const Node node(group.id(), name);
      if (node.is_group() && prefix.empty()) list(node, name + "/", rows, entries);
      if (!node.is_dataset()) continue;
      const Handle type(H5Dget_type(node.id()));
      const H5T_class_t kind = H5Tget_class(type.id());
      const std::vector<hsize_t> shape = shape_of(node.id());
      if ((kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM) || width_of(shape) == 0) continue;
      Entry entry{prefix + name, width_of(shape), stated_by(node)};
      // Without its masses a snapshot is unfinished, so those stay listed, and reading them is an error.
      if (is_unwritten(node.id(), shape.size())) {
        entry.constant = chosen_fill(node.id());
        if (!entry.constant && std::ranges::count(words(gadget::mass_names), entry.name) == 0) {
          assembly_.note(fmt::format("{} was created but never written, and is left out", entry.name));
          continue;
        }
      }
      // One of the wrong length stays listed, so that asking for it tells what is wrong.
      if (shape[0] != rows)
        assembly_.note(fmt::format("{}{} has {} rows for {} particles", prefix, name, shape[0], rows));
      entries.push_back(std::move(entry));
    }
  }

  SourcedPart read_type(const Node& group, const std::string& path, const std::string& group_name, int type) {
    const std::string position_name = Node(group.id(), "Coordinates") ? "Coordinates" : "IntCoordinates";
    const Node positions(group.id(), position_name);
    const std::vector<hsize_t> shape = positions.is_dataset() ? shape_of(positions.id()) : std::vector<hsize_t>{};
    if (shape.empty() || shape[0] == 0) return {};
    const std::string full_name = group_name + "/" + position_name;
    if (shape.size() != 2 || shape[1] != 3)
      throw data_error("{}: {} does not have x, y and z in each row; write it so", path, full_name);
    check_complete(positions.id(), path, full_name);
    for (const std::string& source : virtual_sources(positions.id(), path)) add_source(source, path);
    const std::string holder_of_group = holder_of(group.id());
    const size_t number_bytes = H5Tget_size(Handle(H5Dget_type(positions.id())).id());
    SourcedPart part{{.count = shape[0], .double_positions = number_bytes > 4 || position_name != "Coordinates"}};

    std::vector<Entry>& entries = entries_[group_name];
    if (entries.empty()) list(group, "", shape[0], entries);
    // What a data set says holds for each of the quantities that its columns become.
    const auto add = [&](std::string_view name, const std::vector<Source>& columns, const gadget::Stated& stated) {
      part.set(name, columns);
      for (const Quantity& quantity : std::span(part.about.quantities).last(columns.size()))
        run_.stated.try_emplace({type, quantity.name}, stated);
    };
    const auto open = [&](const std::string& name, size_t width) {
      std::string holder = holder_of_group;
      if (may_lie_elsewhere(group, name)) {
        if (const Node node(group.id(), name); node) holder = holder_of(node.id());
      }
      add_source(holder, path);
      return dataset_columns(open_, {path, group_name + "/" + name, holder}, shape[0], width);
    };
    for (const Entry& entry : entries) {
      if (entry.name == position_name || entry.name == "position") continue;
      const bool is_velocity = (entry.name == "Velocities" || entry.name == "Velocity") && entry.width == 3;
      add(is_velocity ? "velocity" : entry.name,
          entry.constant ? std::vector(entry.width, constant(*entry.constant)) : open(entry.name, entry.width),
          entry.stated);
    }
    if (run_.code == gadget::Code::pkdgrav)
      add_implied_arrays(group, path, part, [&](const std::string& name) { return open(name, 1)[0]; });
    std::vector<Source> columns = open(position_name, 3);
    for (size_t axis = 0; axis < 3 && position_name != "Coordinates"; ++axis) {
      // Gadget-4 divides the box into as many steps as the integers have values. Those above 2^63 arrive negative.
      columns[axis] =
          derived({columns[axis]}, [steps = std::exp2(8.0 * number_bytes), side = largest(run_.box)](auto row) {
            return (row[0] < 0 ? row[0] + steps : row[0]) / steps * side;
          });
    }
    // The factor of integer coordinates is that of one step, and they are in the box's unit by now.
    add("position", columns, position_name == "Coordinates" ? stated_by(positions) : gadget::Stated{});
    return part;
  }

  Assembly& assembly_;
  gadget::Run& run_;
  std::shared_ptr<OpenDatasets> open_ = std::make_shared<OpenDatasets>();
  std::map<std::string, std::vector<Entry>> entries_;
};

gadget::Run read_set(const std::string& path, Assembly& assembly) {
  const Lock lock;
  const Handle file = open_hdf5(path);
  if (!has_particle_groups(file.id()) && !Node(file.id(), "Header").has("NumPart_ThisFile")) {
    throw data_error("{}: is an HDF5 file with no PartType groups, and so no snapshot; check the name", path);
  }
  gadget::Run run = read_run(file.id(), assembly);
  SetReader reader(assembly, run);
  gadget::assemble_set(assembly, path, reader.read(path), [&](const std::string& other) { return reader.read(other); });
  return run;
}

}  // namespace

bool is_foreign(const std::string& path) {
  const Lock lock;
  try {
    const Handle file = open_hdf5(path);
    return !has_particle_groups(file.id()) && !Node(file.id(), "Header").has("NumPart_ThisFile");
  } catch (const Error&) {
    return false;
  }
}

std::shared_ptr<const Snapshot> open(const std::string& path, Assembly assembly, const OpenOptions& options) {
  if (const std::optional<atlas::Layout> layout = read_atlas_layout(path))
    return atlas::open(*layout, open_file(path), std::move(assembly), options);
  assembly.info.format = "hdf5";
  gadget::Run run = read_set(path, assembly);
  if (run.header_units.length_cm <= 0 || !options.param_file.empty()) {
    const ParamStyle style = run.code == gadget::Code::pkdgrav ? ParamStyle::tipsy : ParamStyle::gadget;
    gadget::take_params(run, find_params(assembly, path, options, style));
  }
  gadget::interpret(assembly, run, options);
  return std::make_shared<AssembledSnapshot>(std::move(assembly));
}

}  // namespace hubble::io::hdf5
