#include "core/error.hpp"
#include "output/pdf.hpp"

namespace hubble {

void require_pdf() {
  throw environment_error("this build has no PDF support; install Cairo (libcairo2-dev) and build again, or use .png");
}

std::string encode_pdf(const Drawing& /*drawing*/, std::string_view /*options*/) {
  require_pdf();
  return {};
}

}  // namespace hubble
