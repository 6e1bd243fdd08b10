#pragma once

#include <mpi.h>

#include <utility>

namespace hubble {

inline bool is_mpi_running() {
  int started = 0, finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  return started != 0 && finished == 0;
}

// Owns an MPI communicator.
class Communicator {
 public:
  static Communicator copy_of(MPI_Comm other) {
    Communicator copy;
    MPI_Comm_dup(other, &copy.handle_);
    return copy;
  }
  Communicator(Communicator&& other) noexcept : handle_(std::exchange(other.handle_, MPI_COMM_NULL)) {}
  ~Communicator() {
    if (handle_ != MPI_COMM_NULL && is_mpi_running()) MPI_Comm_free(&handle_);  // A World may outlive MPI.
  }

  // The ranks that share this one's memory.
  Communicator node() const {
    Communicator node;
    MPI_Comm_split_type(handle_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node.handle_);
    return node;
  }
  // The ranks that join, in their order. It is null on the others.
  Communicator part(bool joins) const {
    Communicator part;
    MPI_Comm_split(handle_, joins ? 0 : MPI_UNDEFINED, 0, &part.handle_);
    return part;
  }
  int rank() const {
    int rank = 0;
    MPI_Comm_rank(handle_, &rank);
    return rank;
  }
  int size() const {
    int size = 0;
    MPI_Comm_size(handle_, &size);
    return size;
  }
  MPI_Comm get() const { return handle_; }

 private:
  Communicator() = default;
  MPI_Comm handle_ = MPI_COMM_NULL;
};

}  // namespace hubble
