#include "render/gpu.hpp"

#include "core/error.hpp"

namespace hubble {

std::string why_no_gpu() { return "this build has no CUDA; build it again with nvcc 12 or later on the PATH"; }

std::unique_ptr<Projector> make_gpu_projector(int /*rank_on_node*/) { throw environment_error("{}", why_no_gpu()); }

}  // namespace hubble
