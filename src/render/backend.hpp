#pragma once

#include <string_view>
#include <vector>

namespace hubble {

enum class Backend { automatic, scalar, simd, cuda };

// The back ends that this build can run on this machine, slowest first.
std::vector<Backend> available_backends();
std::string_view name_of(Backend backend);  // "auto", "scalar", "simd" or "cuda".

}  // namespace hubble
