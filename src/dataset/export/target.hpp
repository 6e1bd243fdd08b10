#pragma once

#include <string>

#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "io/open.hpp"
#include "io/paths.hpp"

namespace hubble {

// Throws unless particles can be written to the path. They replace nothing but another snapshot.
inline void check_snapshot_target(const std::string& path) {
  if (io::exists(path) && !io::is_folder(path) && !looks_like_snapshot(path)) {
    throw usage_error("{}: exists and is no snapshot, so it is not replaced; choose another name, or remove it", path);
  }
  check_writable(path);
}

}  // namespace hubble
