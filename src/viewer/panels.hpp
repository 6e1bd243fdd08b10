// A figure of views by families, at one width.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "image/painter.hpp"

namespace hubble {

class Viewer;
struct Settings;

struct PanelPlan {
  std::vector<std::string> views;     // Columns: "face-on", "edge-on", an axis or "current".
  std::vector<std::string> families;  // Rows. None stands for the particles on show.
};

PanelPlan parse_panels(std::string_view text);  // Views and families in any order: "face-on,edge-on gas,star".

void check_panels(const Settings& settings, int largest_side);  // Of the whole figure's maps.

Drawing draw_panels(Viewer& viewer);

}  // namespace hubble
