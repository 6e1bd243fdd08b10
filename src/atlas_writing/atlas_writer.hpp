#pragma once

#include <string>

#include "atlas_writing/slice.hpp"
#include "io/atlas/layout.hpp"

namespace hubble::atlas_writing {

// Collective. Makes the file at `path`, which exists on all ranks, an atlas of the job's snapshot. If that is an atlas
// or was made from one, `ancestor` is its layout.
void write_into(const Job& job, const std::string& path, const io::atlas::Layout* ancestor);

}  // namespace hubble::atlas_writing
