// A pass of built-in stages over a batch, on each back end.
#pragma once

#include <hubble/plugin.h>

#include "plugin/stages.hpp"

namespace hubble::plugin {

void run_scalar(const Stages& stages, const hubble_batch& batch, size_t first = 0);
void run_simd(const Stages& stages, const hubble_batch& batch);
int run_cuda(const Stages& stages, const hubble_batch& batch, void* stream);  // Returns a cudaError_t.

}  // namespace hubble::plugin
