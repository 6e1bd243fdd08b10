// Gadget's binary formats 1 and 2.
#pragma once

#include "io/assembly.hpp"
#include "io/file.hpp"

namespace hubble::io::gadget {

std::shared_ptr<const Snapshot> open_binary(const FilePtr& file, Assembly assembly, const OpenOptions& options);

}  // namespace hubble::io::gadget
