#include "core/error.hpp"
#include "output/fits.hpp"

namespace hubble {

void require_fits() {
  throw environment_error(
      "this build has no FITS support; install cfitsio (libcfitsio-dev) and build again, or use .npy");
}

std::string encode_fits(const Map& /*map*/, const FitsHeader& /*header*/) {
  require_fits();
  return {};
}

std::optional<std::string> read_fits_options(const std::string& /*path*/) {
  require_fits();
  return {};
}

}  // namespace hubble
