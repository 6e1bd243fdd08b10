#include <mpi.h>

#include "suites/tree/baseline.hpp"

namespace hubble::bench {

void mpi_barrier() { MPI_Barrier(MPI_COMM_WORLD); }

void mpi_reduce(std::span<float> values, bool is_sum) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Reduce(rank == 0 ? MPI_IN_PLACE : values.data(), values.data(), static_cast<int>(values.size()), MPI_FLOAT,
             is_sum ? MPI_SUM : MPI_MAX, 0, MPI_COMM_WORLD);
}

}  // namespace hubble::bench
