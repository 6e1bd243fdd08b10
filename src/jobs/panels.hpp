// A figure of views by families or quantities, at one width.
#pragma once

#include "image/painter.hpp"
#include "jobs/master.hpp"
#include "output/formats.hpp"

namespace hubble {

// Throws if there are panels, and the format cannot hold them or their maps together are larger than this.
void check_panels(const Settings& settings, OutputFormat format, int largest_side);

// It keeps the centre and the width that it chose in the settings.
Drawing draw_panels(const Master& master, Settings& settings);

}  // namespace hubble
