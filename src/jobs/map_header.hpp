// What a saved map says about itself.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "jobs/draw.hpp"
#include "output/fits.hpp"

namespace hubble {

std::string unit_of_map(const Scene& scene);  // Of its first layer, as unit_name() spells it.

// The map that is saved or returned: the first layer's, or three bands as the planes of one.
std::shared_ptr<const Map> values_of(const Shot& shot);

std::vector<FitsBand> calibration_of(std::span<const Legend> legends);  // Of those that are bands.

// What a FITS file says about the first layer of a scene.
FitsHeader fits_header(const Shot& shot, const Facts& facts, std::string view_text);

}  // namespace hubble
