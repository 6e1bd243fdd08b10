#include "io/hdf5/library.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace hubble::io::hdf5 {
namespace {

std::recursive_mutex library_mutex;

}  // namespace

Lock::Lock() : lock_(library_mutex) { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }

Handle::~Handle() {
  if (id_ < 0) return;
  const Lock lock;
  H5Idec_ref(id_);
}

std::string last_failure() {
  std::string reason;
  const auto keep_first = [](unsigned /*depth*/, const H5E_error2_t* error, void* kept) -> herr_t {
    auto& text = *static_cast<std::string*>(kept);
    if (error->desc == nullptr) return 0;
    // A missing filter's innermost reason is only the folder of plugins that was searched.
    if (text.empty() || std::string_view(error->desc).starts_with("required filter")) text = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &reason);
  return reason.empty() ? "no reason is given" : reason.substr(0, reason.find_first_of(":\n"));
}

Handle without_locks() {
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
  H5Pset_file_locking(access.id(), false, true);  // Many cluster file systems have no locks.
#endif
  return access;
}

Handle open_hdf5(const std::string& path) {
  const Handle access = without_locks();  // Closing it would clear the library's reason.
  Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access.id()));
  if (!file) {
    throw data_error("{}: HDF5 cannot open it ({}); copy it again, unpack it, or wait until it is written", path,
                     last_failure());
  }
  return file;
}

Node::Node(hid_t parent, const std::string& name) : handle_(H5Oopen(parent, name.c_str(), H5P_DEFAULT)) {}

std::vector<std::string> Node::members() const {
  std::vector<std::string> names;
  const auto add = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  if (is_group()) H5Literate(id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names);
  return names;
}

std::vector<double> Node::numbers(const char* name) const {
  if (!has(name)) return {};
  const Handle attribute(H5Aopen(id(), name, H5P_DEFAULT)), space(H5Aget_space(attribute.id()));
  const hssize_t count = H5Sget_simple_extent_npoints(space.id());
  if (count <= 0 || count > 4096) return {};
  std::vector<double> values(count);
  if (H5Aread(attribute.id(), H5T_NATIVE_DOUBLE, values.data()) < 0) return {};
  return values;
}

std::optional<double> Node::number(const char* name) const {
  const std::vector<double> values = numbers(name);
  const std::optional<double> value = values.empty() ? parse_number(text(name)) : values[0];
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string Node::text(const char* name) const {
  if (!has(name)) return "";
  const Handle attribute(H5Aopen(id(), name, H5P_DEFAULT)), space(H5Aget_space(attribute.id()));
  const Handle type(H5Aget_type(attribute.id()));
  if (H5Tget_class(type.id()) != H5T_STRING || H5Sget_simple_extent_npoints(space.id()) != 1) return "";
  if (H5Tis_variable_str(type.id()) > 0) {
    char* characters = nullptr;
    if (H5Aread(attribute.id(), type.id(), static_cast<void*>(&characters)) < 0 || characters == nullptr) return "";
    std::string value = characters;
    H5free_memory(characters);
    return value;
  }
  if (H5Tget_size(type.id()) > 65536) return "";
  std::string value(H5Tget_size(type.id()), '\0');
  if (H5Aread(attribute.id(), type.id(), value.data()) < 0) return "";
  return value.substr(0, value.find('\0'));
}

std::vector<hsize_t> shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  std::vector<hsize_t> shape(std::max(0, H5Sget_simple_extent_ndims(space.id())));
  if (!shape.empty()) H5Sget_simple_extent_dims(space.id(), shape.data(), nullptr);
  return shape;
}

}  // namespace hubble::io::hdf5
