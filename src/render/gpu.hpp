// The CUDA back end, or its absence.
#pragma once

#include <memory>
#include <string>

#include "render/projector.hpp"

namespace hubble {

// Why there is no GPU to draw on, with the remedy; empty if there is one.
std::string why_no_gpu();

// The ranks of a node take its GPUs in turn.
std::unique_ptr<Projector> make_gpu_projector(int rank_on_node);

}  // namespace hubble
