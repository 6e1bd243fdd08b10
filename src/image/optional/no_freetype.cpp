#include "image/typeface.hpp"

namespace hubble {

std::unique_ptr<Typeface> load_typeface(const std::string& /*path*/) { return nullptr; }

}  // namespace hubble
