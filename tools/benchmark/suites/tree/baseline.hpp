// MPI's own calls, on all the launched ranks.
#pragma once

#include <span>

namespace hubble::bench {

void mpi_barrier();
void mpi_reduce(std::span<float> values, bool is_sum);  // In place on the master: the sum, or else the maximum.

}  // namespace hubble::bench
