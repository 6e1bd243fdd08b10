#include "render/backend.hpp"

#include <array>

#include "render/gpu.hpp"

namespace hubble {

std::vector<Backend> available_backends() {
  std::vector backends{Backend::scalar, Backend::simd};
  if (why_no_gpu().empty()) backends.push_back(Backend::cuda);
  return backends;
}

std::string_view name_of(Backend backend) {
  constexpr std::array<std::string_view, 4> names{"auto", "scalar", "simd", "cuda"};
  return names.at(static_cast<size_t>(backend));
}

}  // namespace hubble
