#include "viewer/option.hpp"

namespace hubble {

std::vector<Option> measure_options() { return {}; }

}  // namespace hubble
