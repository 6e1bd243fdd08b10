#pragma once

#include <hubble/plugin.h>

#include <string>

namespace hubble::plugin {

// The plugin in a shared library. It is loaded once, and stays until the program ends.
const hubble_plugin& load_library(const std::string& path);

}  // namespace hubble::plugin
