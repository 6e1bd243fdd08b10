// What a saved map says about itself.
#pragma once

#include <string>

#include "jobs/draw.hpp"
#include "output/fits.hpp"

namespace hubble {

std::string unit_of_map(const Scene& scene);  // Of its first layer, as unit_name() spells it.

// What a FITS file says about the first layer of a scene.
FitsHeader fits_header(const Shot& shot, const Facts& facts, std::string view_text);

}  // namespace hubble
