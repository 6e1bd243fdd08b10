#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>

namespace hubble::python {

// Text that may quote a file or its name, and so need not be UTF-8.
inline nanobind::str text_of(std::string_view bytes) {
  PyObject* text = PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "backslashreplace");
  if (text == nullptr) throw nanobind::python_error();
  return nanobind::steal<nanobind::str>(text);
}

inline std::string string_of(const nanobind::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
inline nanobind::bytes bytes_of(const std::string& text) { return nanobind::bytes(text.data(), text.size()); }

}  // namespace hubble::python
