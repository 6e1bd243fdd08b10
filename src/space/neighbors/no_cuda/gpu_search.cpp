#include "space/neighbors/gpu_search.hpp"

namespace hubble::space {

std::unique_ptr<GpuSearch> open_gpu_search(int /*choice*/, int /*rivals*/) { return nullptr; }

}  // namespace hubble::space
