#include "core/error.hpp"
#include "plugin/passes.hpp"

namespace hubble::plugin {

int run_cuda(const Stages& /*stages*/, const hubble_batch& /*batch*/, void* /*stream*/) {
  throw environment_error("this Hubble was built without CUDA");
}

}  // namespace hubble::plugin
