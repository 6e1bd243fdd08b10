#include <algorithm>

#include "core/text.hpp"
#include "io/atlas/checksums.hpp"
#include "io/atlas/creating.hpp"
#include "io/hdf5/atlas_schema.hpp"
#include "io/hdf5/attributes.hpp"
#include "io/hdf5/dataset.hpp"
#include "io/hdf5/gadget_attributes.hpp"

namespace hubble::io::atlas {
namespace {

using hdf5::Handle;
using hdf5::Writable;

struct AttributeWriter {
  Writable group;

  template <class T>
  void operator()(const char* name, const T& value) const {
    group.set(name, value);
  }
  void operator()(const char* name, const std::optional<double>& value) const {
    if (value) group.set(name, *value);
  }
  void operator()(const char* name, Vec3 value) const { group.set(name, std::array{value.x, value.y, value.z}); }
  void operator()(const char* name, const std::vector<std::string>& texts) const { group.set(name, join(texts, "\n")); }
  void operator()(const char* name, Family family) const { group.set(name, std::string(name_of(family))); }

  template <class T>
  void list(const char* name, std::vector<T>& items) const {
    for (size_t k = 0; k < items.size(); ++k)
      hdf5::visit_attributes(AttributeWriter{group.member(fmt::format("{}/{}", name, k))}, items[k]);
  }
};

// Returns its offset. The library writes none of its values.
uint64_t create(const Writable& file, const std::string& name, hid_t type, std::array<hsize_t, 2> shape,
                std::optional<double> constant) {
  const Handle space(H5Screate_simple(shape[1] == 1 ? 1 : 2, shape.data(), nullptr));
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_obj_track_times(creation.id(), false);  // The same particles then give the same bytes.
  if (constant) {
    H5Pset_fill_value(creation.id(), H5T_NATIVE_DOUBLE, &*constant);
  } else {
    H5Pset_alloc_time(creation.id(), H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(creation.id(), H5D_FILL_TIME_NEVER);
  }
  const Handle dataset(H5Dcreate2(file.id(), name.c_str(), type, space.id(), hdf5::with_intermediate_groups().id(),
                                  creation.id(), H5P_DEFAULT));
  file.check(static_cast<bool>(dataset));
  return constant ? 0 : H5Dget_offset(dataset.id());
}

void create_all(const Writable& file, const std::string& group, std::vector<Array>& arrays, uint64_t rows) {
  for (Array& array : arrays) {
    const std::string name = group + "/" + array.name;
    array.offset = create(file, name, hdf5::library_type(array.type), {rows, array.width}, array.constant);
    if (array.constant) continue;
    array.checksums_offset =
        create(file, checksums_path(name), H5T_STD_U32LE, {pieces_in(rows * array.row_bytes()), 1}, std::nullopt);
  }
}

void flush(const Writable& file) { file.check(H5Fflush(file.id(), H5F_SCOPE_LOCAL) >= 0); }

}  // namespace

void check_can_create(const std::string& /*name*/) {}

void create_datasets(const std::string& path, const std::string& name, Layout& layout) {
  constexpr hsize_t page = 4096;
  const hdf5::Lock lock;
  const Handle access = hdf5::without_locks();
  H5Pset_alignment(access.id(), 16 * page, page);
  const Writable file(Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access.id())), name);
  for (PartLayout& part : layout.parts) {
    create_all(file, particles_path(part.group), part.arrays, part.count);
    create_all(file, merged_path(part.group), part.merged, part.merged_rows);
    create_all(file, densest_path(part.group), part.densest, part.merged_rows);
    part.blocks_offset =
        create(file, levels_path(part.group) + "/Blocks", hdf5::block_type().id(), {part.block_rows, 1}, std::nullopt);
  }
  flush(file);
}

void describe(const std::string& path, const std::string& name, const Layout& layout) {
  const hdf5::Lock lock;
  const Writable file(Handle(H5Fopen(path.c_str(), H5F_ACC_RDWR, hdf5::without_locks().id())), name);
  hdf5::write_gadget_attributes(file, layout);
  Layout visited = layout;
  for (PartLayout& part : visited.parts)
    hdf5::visit_attributes(AttributeWriter{file.member(levels_path(part.group))}, part);
  const AttributeWriter root{file.member("Atlas")};
  hdf5::visit_attributes(root, visited);
  root("Types", uint64_t{layout.parts.size()});
  root("Version", version);
  flush(file);
}

}  // namespace hubble::io::atlas
