#include "io/hdf5/atlas_reading.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "io/atlas/checksums.hpp"
#include "io/hdf5/atlas_schema.hpp"
#include "io/hdf5/dataset.hpp"

namespace hubble::io::hdf5 {
namespace {

using atlas::Array;
using atlas::levels_path;
using atlas::particles_path;

[[noreturn]] void refuse(const std::string& path, const std::string& reason) {
  throw data_error("{}: is a damaged or altered atlas, since {}; copy it again, or write it again", path, reason);
}

class AttributeReader {
 public:
  AttributeReader(hid_t file, std::string name, const std::string& path)
      : file_(file), name_(std::move(name)), node_(file, name_), path_(path) {}

  void operator()(const char* name, double& value) const { value = numbers(name, 1)[0]; }
  void operator()(const char* name, std::optional<double>& value) const { value = node_.number(name); }
  void operator()(const char* name, Vec3& value) const {
    const std::vector<double> all = numbers(name, 3);
    value = {all[0], all[1], all[2]};
  }
  template <std::integral T>
  void operator()(const char* name, T& value) const {
    const double number = numbers(name, 1)[0];
    require(number >= 0 && number <= std::min<double>(std::numeric_limits<T>::max(), 0x1p53), name);
    value = static_cast<T>(number);
  }
  void operator()(const char* name, std::string& text) const {
    require(node_.has(name), name);
    text = node_.text(name);
  }
  void operator()(const char* name, std::vector<std::string>& texts) const {
    const std::string text = node_.text(name);
    for (const std::string_view line : words(text, "\n")) texts.emplace_back(line);
  }
  void operator()(const char* name, Family& family) const {
    const auto* found = std::ranges::find(all_families, node_.text(name), [](Family one) { return name_of(one); });
    require(found != all_families.end(), name);
    family = *found;
  }

  template <class T>
  void list(const char* name, std::vector<T>& items) const {
    items.resize(Node(node_.id(), name).members().size());
    for (size_t k = 0; k < items.size(); ++k)
      visit_attributes(AttributeReader(file_, fmt::format("{}/{}/{}", name_, name, k), path_), items[k]);
  }

 private:
  void require(bool condition, const char* name) const {
    if (!condition) refuse(path_, fmt::format("the attribute {} of /{} is missing or wrong", name, name_));
  }

  std::vector<double> numbers(const char* name, size_t count) const {
    std::vector<double> all = node_.numbers(name);
    require(all.size() == count && std::ranges::none_of(all, [](double value) { return std::isnan(value); }), name);
    return all;
  }

  hid_t file_;
  std::string name_;
  Node node_;
  const std::string& path_;
};

class PartReader {
 public:
  PartReader(hid_t file, const std::string& path, int group) : file_(file), path_(path), part_{.group = group} {}

  atlas::PartLayout read() && {
    const std::string levels = levels_path(part_.group);
    visit_attributes(AttributeReader(file_, levels, path_), part_);
    for (const atlas::Column& column : part_.columns) {
      if (atlas::find_array(part_.arrays, column.array) == nullptr)
        part_.arrays.push_back(array(particles_path(part_.group), column.array, part_.count));
      if (column.component >= atlas::find_array(part_.arrays, column.array)->width)
        refuse(path_, fmt::format("{} lacks the component that is {}", column.array, column.quantity.name));
    }
    check_quantities();
    for (const Array& real : part_.arrays) {
      if (real.is_floating()) part_.merged.push_back(array_like(real, atlas::merged_path(part_.group)));
    }
    part_.merged.push_back(array(atlas::merged_path(part_.group), atlas::names::spreads, part_.merged_rows));
    for (const char* name : {atlas::names::positions, atlas::names::densities})
      part_.densest.push_back(array_like(*atlas::find_array(part_.arrays, name), atlas::densest_path(part_.group)));
    part_.blocks_offset = find_table(levels + "/Blocks", part_.block_rows, block_type().id());
    return std::move(part_);
  }

 private:
  void check_quantities() const {
    namespace names = atlas::names;
    for (const auto& [name, array] : {std::pair{"x", names::positions},
                                      {"y", names::positions},
                                      {"z", names::positions},
                                      {"mass", names::masses},
                                      {"h", names::supports},
                                      {"density", names::densities}}) {
      const auto found = std::ranges::find(part_.columns, name, [](const auto& one) { return one.quantity.name; });
      if (found == part_.columns.end() || found->array != array ||
          !atlas::find_array(part_.arrays, array)->is_floating())
        refuse(path_, fmt::format("its particles of type {} have no {}", part_.group, name));
    }
  }

  // It is opened, and has this many rows.
  Node dataset(const std::string& name, uint64_t rows) const {
    Node node(file_, name);
    if (!node.is_dataset()) refuse(path_, fmt::format("/{} is missing", name));
    const std::vector<hsize_t> shape = shape_of(node.id());
    if (rows == 0 || width_of(shape) == 0 || shape[0] != rows)
      refuse(path_, fmt::format("/{} does not have {} rows", name, format_count(rows)));
    return node;
  }

  uint64_t offset_of(const Node& dataset, const std::string& name) const {
    const haddr_t offset = H5Dget_offset(dataset.id());
    if (offset != HADDR_UNDEF) return offset;
    throw data_error(
        "{}: /{} is not stored in one plain piece, as an atlas needs; if the file was compressed, undo that with "
        "h5repack -f NONE -l CONTI, and otherwise write it again",
        path_, name);
  }

  Array array(const std::string& group, const std::string& name, uint64_t rows) const {
    const std::string full_name = group + "/" + name;
    const Node node = dataset(full_name, rows);
    const auto type = plain_type(Handle(H5Dget_type(node.id())).id());
    if (!type || type->second != ByteOrder::little) refuse(path_, fmt::format("/{} has another type", full_name));
    Array found{name, type->first, width_of(shape_of(node.id()))};
    if (H5Dget_storage_size(node.id()) == 0) found.constant = chosen_fill(node.id());
    if (found.constant) return found;
    found.offset = offset_of(node, full_name);
    found.checksums_offset =
        find_table(atlas::checksums_path(full_name), atlas::pieces_in(rows * found.row_bytes()), H5T_STD_U32LE);
    return found;
  }

  Array array_like(const Array& real, const std::string& group) const {
    Array found = array(group, real.name, part_.merged_rows);
    if (found.width != real.width) refuse(path_, fmt::format("/{}/{} has another shape", group, real.name));
    return found;
  }

  uint64_t find_table(const std::string& name, uint64_t rows, hid_t type) const {
    const Node node = dataset(name, rows);
    if (H5Tequal(Handle(H5Dget_type(node.id())).id(), type) <= 0)
      refuse(path_, fmt::format("/{} has another type", name));
    return offset_of(node, name);
  }

  hid_t file_;
  const std::string& path_;
  atlas::PartLayout part_;
};

}  // namespace

std::optional<atlas::Layout> read_atlas_layout(const std::string& path) {
  const Lock lock;
  const Handle file = open_hdf5(path);
  const Node root(file.id(), "Atlas");
  if (!root.is_group()) return std::nullopt;
  const AttributeReader attributes(file.id(), "Atlas", path);
  int version = 0;
  attributes("Version", version);
  if (version > atlas::version) {
    throw data_error("{}: is an atlas of version {}, and this Hubble reads version {}; use a newer Hubble", path,
                     version, atlas::version);
  }
  if (version != atlas::version) refuse(path, "it has no version");
  atlas::Layout layout;
  visit_attributes(attributes, layout);
  for (int group = 0; group < atlas::most_groups; ++group) {
    if (Node(file.id(), levels_path(group)) || Node(file.id(), particles_path(group)))
      layout.parts.push_back(PartReader(file.id(), path, group).read());
  }
  uint64_t stated = 0;
  attributes("Types", stated);
  if (stated == 0 || stated != layout.parts.size()) refuse(path, "a type of particles is missing");
  return layout;
}

}  // namespace hubble::io::hdf5
