// Tables of x y z [mass], as spreadsheets and scripts save them.
#pragma once

#include "io/assembly.hpp"
#include "io/file.hpp"

namespace hubble::io {

// Null if the text has no row of three numbers near its start.
std::shared_ptr<const Snapshot> open_text_table(const FilePtr& file, Assembly assembly, const OpenOptions& options);

}  // namespace hubble::io
