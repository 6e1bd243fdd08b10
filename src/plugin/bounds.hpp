// What each kind of stage makes of a cell.
#pragma once

#include "plugin/pipeline.hpp"

namespace hubble::plugin {

void carry_through(const Stages& stages, CellImage& image);
void carry_through(const hubble_plugin& plugin, const hubble_frame* frame, CellImage& image);

}  // namespace hubble::plugin
