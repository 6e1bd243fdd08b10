#pragma once

#include <cstddef>

namespace hubble::bench {

// The least time, of several tries, in which the GPU reads so many bytes of its own memory. 0 if it cannot.
double gpu_bare_read_ms(size_t bytes);

}  // namespace hubble::bench
