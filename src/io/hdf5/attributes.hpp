// Writes groups and their attributes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "io/hdf5/library.hpp"

namespace hubble::io::hdf5 {

// A group or a data set of a file that is open for writing. All failures throw.
class Writable {
 public:
  Writable(Handle handle, std::string file_name);

  hid_t id() const { return handle_.id(); }
  Writable member(const std::string& name) const;  // What is absent is made, as a group.

  void set(const char* name, double value) const { set(name, H5T_NATIVE_DOUBLE, &value, 0); }
  void set(const char* name, int value) const { set(name, H5T_NATIVE_INT, &value, 0); }
  void set(const char* name, uint64_t value) const { set(name, H5T_NATIVE_UINT64, &value, 0); }
  void set(const char* name, std::span<const double> all) const {
    set(name, H5T_NATIVE_DOUBLE, all.data(), all.size());
  }
  void set(const char* name, std::span<const uint64_t> all) const {
    set(name, H5T_NATIVE_UINT64, all.data(), all.size());
  }
  void set(const char* name, const std::string& text) const;

  void check(bool succeeded) const;

 private:
  void set(const char* name, hid_t type, const void* values, hsize_t count) const;  // A count of 0 is for a scalar.

  Handle handle_;
  std::string file_name_;
};

Handle with_intermediate_groups();  // A list of properties for making links.

}  // namespace hubble::io::hdf5
