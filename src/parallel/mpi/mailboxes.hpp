// Streams of messages over MPI_Isend and MPI_Irecv.
#pragma once

#include "parallel/mpi/patience.hpp"
#include "parallel/transport.hpp"

namespace hubble {

struct Link {
  MPI_Comm communicator;
  int peer;
  int tag;
  Patience patience;
};

std::unique_ptr<Outbox> mpi_outbox(const Link& link);
std::unique_ptr<Inbox> mpi_inbox(const Link& link);

}  // namespace hubble
