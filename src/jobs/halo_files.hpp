// The numbered files of `each-halo`.
#pragma once

#include <span>
#include <string>

#include "jobs/master.hpp"
#include "jobs/view_writer.hpp"

namespace hubble {

// Draws each halo once for all the paths, which are numbered names. Each file is the one that `center halo:N` saves.
void save_halo_files(const Master& master, const Settings& settings, std::span<const std::string> paths,
                     const ViewWriter& write_view);

}  // namespace hubble
