#pragma once

#include "core/buffer.hpp"
#include "hubble/fof.hpp"

namespace hubble {

// As fof(), without the copy into a vector. With 0 threads it uses those of the context.
Buffer<int64_t> fof_labels(const Context& context, const ParticleArrays& particles, double link,
                           const ArrayHeader& header, const FofOptions& options, int threads = 0);

}  // namespace hubble
