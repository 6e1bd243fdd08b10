// A figure of views by families, at one width.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "image/painter.hpp"

namespace hubble {

class Viewer;

struct PanelPlan {
  std::vector<std::string> views;     // Columns: "face-on", "edge-on", an axis or "current".
  std::vector<std::string> families;  // Rows. None stands for the particles on show.
};

PanelPlan parse_panels(std::string_view text);  // Views and families in any order: "face-on,edge-on gas,star".

Drawing draw_panels(Viewer& viewer);

}  // namespace hubble
