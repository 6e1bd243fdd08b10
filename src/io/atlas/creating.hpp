// The two steps of writing an atlas that need the HDF5 library. One process takes them, and all others write the values
// in between.
#pragma once

#include <string>

#include "io/atlas/layout.hpp"

namespace hubble::io::atlas {

// Throws if this build cannot write an atlas.
void check_can_create(const std::string& name);

// Makes the file with its data sets, which are not yet written, and fills in their offsets. The name is for messages.
void create_datasets(const std::string& path, const std::string& name, Layout& layout);

// Adds all attributes, which makes the file an atlas.
void describe(const std::string& path, const std::string& name, const Layout& layout);

}  // namespace hubble::io::atlas
