// What carries bytes between ranks: MPI, or nothing in a world of one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/archive.hpp"
#include "parallel/reduction.hpp"

namespace hubble {

// A stream of messages to one rank. A few travel while the next is written.
class Outbox {
 public:
  virtual ~Outbox() = default;
  virtual void open(size_t largest_message) = 0;
  virtual std::span<std::byte> next() = 0;  // Room for one message, aligned for any vector.
  virtual void send(
      std::span<const std::byte> message) = 0;  // From that room, or from memory that lasts until close().
  virtual void close() = 0;
};

// The other end of an Outbox. A few messages arrive while one is read.
class Inbox {
 public:
  virtual ~Inbox() = default;
  virtual void open(size_t largest_message, size_t messages) = 0;
  virtual std::span<const std::byte> next() = 0;  // Valid until release().
  virtual void release() = 0;
};

struct Place {
  int rank = 0;
  int size = 1;
  int rank_on_node = 0;
  int ranks_on_node = 1;
  int threads = 1;
  double cores = 1;  // This rank's share of those that it may run on.
  int node = 0;      // The first rank on this one's node.
  int launched = 1;  // The ranks that were started, which is more than `size` once they have formed pools.
  std::vector<int> first_ranks{0};  // Of all nodes, rising.
};

class Transport {
 public:
  virtual ~Transport() = default;

  virtual const Place& place() const = 0;
  virtual void broadcast(Bytes& bytes) = 0;
  virtual void all_reduce(std::span<double> values, Reduction reduction) = 0;
  virtual void all_reduce(std::span<uint64_t> values, Reduction reduction) = 0;
  virtual std::vector<Bytes> all_gather(const Bytes& mine) = 0;
  virtual std::vector<uint64_t> exchange_counts(std::span<const uint64_t> sent) = 0;
  virtual void exchange(const std::byte* send, std::span<const uint64_t> sent, std::byte* receive,
                        std::span<const uint64_t> received, size_t item_size) = 0;
  // Every rank begins the same interruptible sections in the same order. A rank that is asked to stop tells the others
  // as soon as it waits for them, and they hear of it here.
  virtual void begin_section() = 0;
  virtual bool is_stopped_elsewhere() = 0;
  // Two ranks may have several streams between them, which their numbers keep apart.
  virtual std::unique_ptr<Outbox> outbox(int to, int stream) = 0;
  virtual std::unique_ptr<Inbox> inbox(int from, int stream) = 0;
  // Collective. The transport among the ranks that ask for one thread or more. The others get null.
  virtual std::shared_ptr<Transport> among_working(int threads) = 0;

  double travel_ms = 0;  // See travel.hpp.
};

std::shared_ptr<Transport> serial_transport();

// From mpi/, or from no_mpi/ in a build without it.
std::shared_ptr<Transport> start_mpi(int& argc, char**& argv);
std::shared_ptr<Transport> join_communicator(int fortran_handle);
void stop_mpi();             // Harmless if it never started.
void abort_mpi(int status);  // Ends every rank. Returns only if MPI never started.

}  // namespace hubble
