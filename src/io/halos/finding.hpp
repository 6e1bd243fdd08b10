// Where each finder leaves its catalogue.
#pragma once

#include <string>

#include "io/snapshot.hpp"

namespace hubble::io::halos {

// The file that "auto", a folder or a name without its ending stands for. Any other name stands for itself.
std::string catalog_file(const std::string& name, const SnapshotInfo& snapshot);

}  // namespace hubble::io::halos
