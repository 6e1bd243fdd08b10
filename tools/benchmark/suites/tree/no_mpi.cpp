// A world of one rank has nothing to wait for or to merge.
#include "suites/tree/baseline.hpp"

namespace hubble::bench {

void mpi_barrier() {}
void mpi_reduce(std::span<float> /*values*/, bool /*is_sum*/) {}

}  // namespace hubble::bench
