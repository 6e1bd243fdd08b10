#define HUBBLE_SCALAR_LANES
#include "plugin/passes-inl.hpp"

namespace hubble::plugin {

void run_scalar(const Stages& stages, const hubble_batch& batch, size_t first) {
  for (size_t i = first; i < batch.count; ++i) scalar::pass_at(stages, batch, i);
}

}  // namespace hubble::plugin
