// NChilada: a file for each field, in a folder for each family, or loose as NAME.pos, NAME.mass and so on.
#pragma once

#include "io/assembly.hpp"

namespace hubble::io::nchilada {

bool is_field(std::string_view head);
bool names_positions(const std::string& path);
bool is_snapshot_folder(const std::string& path);

// `path` is the folder, its description.xml, or any field file.
std::shared_ptr<const Snapshot> open(const std::string& path, Assembly assembly, const OpenOptions& options);

}  // namespace hubble::io::nchilada
