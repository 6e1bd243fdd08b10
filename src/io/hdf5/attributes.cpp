#include "io/hdf5/attributes.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace hubble::io::hdf5 {

Writable::Writable(Handle handle, std::string file_name)
    : handle_(std::move(handle)), file_name_(std::move(file_name)) {
  check(static_cast<bool>(handle_));
}

Writable Writable::member(const std::string& name) const {
  Handle found(H5Oopen(id(), name.c_str(), H5P_DEFAULT));
  if (!found) found = Handle(H5Gcreate2(id(), name.c_str(), with_intermediate_groups().id(), H5P_DEFAULT, H5P_DEFAULT));
  return {std::move(found), file_name_};
}

void Writable::set(const char* name, const std::string& text) const {
  constexpr size_t longest = 60'000;  // An attribute has less than 64 kB.
  const Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id(), std::clamp<size_t>(text.size(), 1, longest)) >= 0 &&
        H5Tset_strpad(type.id(), H5T_STR_NULLPAD) >= 0 && H5Tset_cset(type.id(), H5T_CSET_UTF8) >= 0);
  set(name, type.id(), text.c_str(), 0);
}

void Writable::set(const char* name, hid_t type, const void* values, hsize_t count) const {
  const Handle space(count == 0 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &count, nullptr));
  const Handle attribute(H5Acreate2(id(), name, type, space.id(), H5P_DEFAULT, H5P_DEFAULT));
  check(attribute && H5Awrite(attribute.id(), type, values) >= 0);
}

void Writable::check(bool succeeded) const {
  if (succeeded) return;
  throw environment_error("{}: HDF5 cannot write it ({}); free some space or choose another disk", file_name_,
                          last_failure());
}

Handle with_intermediate_groups() {
  Handle list(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(list.id(), 1);
  return list;
}

}  // namespace hubble::io::hdf5
