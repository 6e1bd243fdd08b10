#pragma once

#include <exception>
#include <string>

#include "core/error.hpp"

namespace hubble {

// An error on its way to other ranks.
struct Failure {
  Fault fault = Fault::bug;
  std::string message;

  static Failure of(const std::exception_ptr& thrown) {
    const Error error = as_error(thrown);
    return {error.fault(), error.what()};
  }
  [[noreturn]] void raise() const { throw Error(fault, message); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(fault, message);
  }
};

}  // namespace hubble
