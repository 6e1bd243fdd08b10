// libhdf5's handles, with owners. The library is not built for threads everywhere, so all calls hold a Lock.
#pragma once

#include <hdf5.h>

#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace hubble::io::hdf5 {

class Lock {
 public:
  Lock();

 private:
  std::unique_lock<std::recursive_mutex> lock_;
};

class Handle {
 public:
  explicit Handle(hid_t id = H5I_INVALID_HID) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle();

  explicit operator bool() const { return id_ >= 0; }
  hid_t id() const { return id_; }

 private:
  hid_t id_;
};

std::string last_failure();  // The library's reason.
Handle without_locks();      // A list of properties for opening a file.
Handle open_hdf5(const std::string& path);

// A group or a data set. What is absent gives a Node without members or attributes.
class Node {
 public:
  Node(hid_t parent, const std::string& name);

  explicit operator bool() const { return static_cast<bool>(handle_); }
  hid_t id() const { return handle_.id(); }
  bool is_group() const { return handle_ && H5Iget_type(id()) == H5I_GROUP; }
  bool is_dataset() const { return handle_ && H5Iget_type(id()) == H5I_DATASET; }
  std::vector<std::string> members() const;

  // Attributes.
  bool has(const char* name) const { return handle_ && H5Aexists(id(), name) > 0; }
  std::vector<double> numbers(const char* name) const;
  std::optional<double> number(const char* name) const;  // The first, also where it is stored as text.
  std::string text(const char* name) const;

 private:
  Handle handle_;
};

std::vector<hsize_t> shape_of(hid_t dataset);

}  // namespace hubble::io::hdf5
