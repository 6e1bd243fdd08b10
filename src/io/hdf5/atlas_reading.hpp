#pragma once

#include <string>

#include "io/atlas/layout.hpp"

namespace hubble::io::hdf5 {

// Nothing if the file is no atlas. It throws if it is a damaged or a newer one.
std::optional<atlas::Layout> read_atlas_layout(const std::string& path);

}  // namespace hubble::io::hdf5
