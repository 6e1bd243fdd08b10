#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "hubble/map.hpp"

namespace hubble {

// The calibration of a map of starlight, in the Vega system.
struct FitsBand {
  std::string name;
  double wavelength = 0;       // In micrometres.
  double solar_magnitude = 0;  // Absolute.
  double zero_flux = 0;        // Of magnitude 0, in janskys.
  // The magnitude of a square arcsecond where a pixel is 1. A map that is in magnitudes has none.
  std::optional<double> zero_point;
};

// What a FITS file says about its map. Units are in the standard's spelling, "solMass kpc-2", or empty if unknown.
// All but `length_unit` may begin with any number, as "0.5 km s-1" does.
struct FitsHeader {
  std::string source;    // The snapshot's name.
  std::string mode;      // "project", and so on.
  std::string quantity;  // What a pixel holds, such as "surface density".
  std::string unit;      // Of the values.
  double a_power = 0;    // The values times a to this power are physical.
  double pixel = 1;      // In `length_unit`.
  std::string length_unit;
  // The pixel's side in a length of the file that the standard cannot spell. The main axes then have that, and no unit.
  std::optional<double> stored_pixel;
  bool comoving = false;  // The lengths of the main axes are. The standard has no spelling for that.
  Vec3 center{0};         // In the file's coordinates.
  Quat rotation{1, 0, 0, 0};
  double time = 0;  // As in the file.
  std::optional<double> redshift;
  std::string options;          // The commands that made the map, one a line.
  Bins bins;                    // Of a cube. With the unit `spectral_unit` they make a spectral axis.
  std::vector<MapAxis> axes;    // Of a phase diagram.
  std::vector<FitsBand> bands;  // One, or else one for each plane.

  double detail = 0;            // Of a map that is not exact: about how many merged particles were drawn.
  std::optional<double> error;  // Its estimated L1 error.

  static constexpr const char* spectral_unit = "km s-1";
};

std::string encode_fits(const Map& map, const FitsHeader& header);

// Nothing if the header has none. Throws if it is no FITS file.
std::optional<std::string> read_fits_options(const std::string& path);

void require_fits();  // Throws in a build without cfitsio.

}  // namespace hubble
