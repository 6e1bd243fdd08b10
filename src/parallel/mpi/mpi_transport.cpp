// Each operation starts with a small non-blocking step, in which early ranks sleep until the late ones come. The bulk
// then moves in blocking calls, at full speed.
#include <algorithm>
#include <array>
#include <numeric>

#include "parallel/cores.hpp"
#include "parallel/mpi/communicator.hpp"
#include "parallel/mpi/mailboxes.hpp"

namespace hubble {
namespace {

constexpr size_t largest_message = size_t{1} << 30;  // MPI counts in ints.
constexpr int exchange_tag = 1, notice_tag = 2, roll_tag = 3, first_stream_tag = 4;

// Calls step(first, count) for runs of items that fit one message.
template <class Step>
void in_pieces(size_t items, size_t item_size, Step step) {
  const size_t most = largest_message / item_size;
  for (size_t first = 0; first < items; first += most) step(first, static_cast<int>(std::min(most, items - first)));
}

MPI_Op operation_of(Reduction reduction) {
  if (reduction == Reduction::sum) return MPI_SUM;
  return reduction == Reduction::min ? MPI_MIN : MPI_MAX;
}

// The ranks of the node, this one included, that may run on one of this one's cores.
int count_rivals(const Communicator& node) {
  const CoreSet mine = allowed_cores();
  std::vector<CoreSet> all(node.size());
  MPI_Allgather(&mine, sizeof(mine), MPI_BYTE, all.data(), sizeof(mine), MPI_BYTE, node.get());
  return static_cast<int>(std::ranges::count_if(all, [&](const CoreSet& other) { return (other & mine).any(); }));
}

std::vector<int> first_ranks_of_nodes(const Communicator& world, int own_node) {
  std::vector<int> nodes(world.size());
  MPI_Allgather(&own_node, 1, MPI_INT, nodes.data(), 1, MPI_INT, world.get());
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

class MpiTransport final : public Transport {
 public:
  explicit MpiTransport(MPI_Comm ranks) : world_(Communicator::copy_of(ranks)) {
    const Communicator node = world_.node();
    const int rivals = count_rivals(node);
    place_ = {.rank = world_.rank(),
              .size = world_.size(),
              .rank_on_node = node.rank(),
              .ranks_on_node = node.size(),
              .threads = share_of_cores(rivals, node.size()),
              .cores = cores_per_rank(rivals, node.size()),
              .node = world_.rank(),
              .launched = world_.size()};
    MPI_Bcast(&place_.node, 1, MPI_INT, 0, node.get());
    place_.first_ranks = first_ranks_of_nodes(world_, place_.node);
    patience_ = Patience(place_.cores >= 1, notices_, roll_);
  }

  const Place& place() const override { return place_; }

  void broadcast(Bytes& bytes) override {
    struct {
      uint64_t size;
      std::array<std::byte, 1016> start;  // Enough for a frame's state, which then takes one message.
    } head{bytes.size(), {}};
    std::copy_n(bytes.begin(), std::min(bytes.size(), head.start.size()), head.start.begin());
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(&head, sizeof(head), MPI_BYTE, 0, world_.get(), &request);
    patience_.wait(request);
    bytes.resize(head.size);
    const size_t arrived = std::min(bytes.size(), head.start.size());
    std::copy_n(head.start.begin(), arrived, bytes.begin());
    broadcast_from(0, std::span(bytes).subspan(arrived));
  }

  void all_reduce(std::span<double> values, Reduction reduction) override {
    reduce_in_place(values, MPI_DOUBLE, reduction);
  }

  void all_reduce(std::span<uint64_t> values, Reduction reduction) override {
    // Some MPI libraries compare unsigned numbers as signed ones. Flipping the top bit makes that order the right one.
    const uint64_t flip = reduction == Reduction::sum ? 0 : uint64_t{1} << 63;
    for (uint64_t& value : values) value ^= flip;
    reduce_in_place(values, flip == 0 ? MPI_UINT64_T : MPI_INT64_T, reduction);
    for (uint64_t& value : values) value ^= flip;
  }

  std::vector<Bytes> all_gather(const Bytes& mine) override {
    const uint64_t my_size = mine.size();
    std::vector<uint64_t> sizes(place_.size);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallgather(&my_size, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, world_.get(), &request);
    patience_.wait(request);
    const uint64_t total = std::reduce(sizes.begin(), sizes.end());
    return total <= largest_message ? gather_at_once(mine, sizes, total) : gather_in_turn(mine, sizes);
  }

  std::vector<uint64_t> exchange_counts(std::span<const uint64_t> sent) override {
    std::vector<uint64_t> received(place_.size);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ialltoall(sent.data(), 1, MPI_UINT64_T, received.data(), 1, MPI_UINT64_T, world_.get(), &request);
    patience_.wait(request);
    return received;
  }

  void exchange(const std::byte* send, std::span<const uint64_t> sent, std::byte* receive,
                std::span<const uint64_t> received, size_t item_size) override {
    MPI_Request all_here = MPI_REQUEST_NULL;
    MPI_Ibarrier(world_.get(), &all_here);
    patience_.wait(all_here);
    std::vector<MPI_Request> requests;
    for (int peer = 0; peer < place_.size; receive += received[peer++] * item_size) {
      in_pieces(received[peer] * item_size, 1, [&](size_t first, int count) {
        MPI_Irecv(receive + first, count, MPI_BYTE, peer, exchange_tag, world_.get(), &requests.emplace_back());
      });
    }
    for (int peer = 0; peer < place_.size; send += sent[peer++] * item_size) {
      in_pieces(sent[peer] * item_size, 1, [&](size_t first, int count) {
        MPI_Isend(send + first, count, MPI_BYTE, peer, exchange_tag, world_.get(), &requests.emplace_back());
      });
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  }

  void begin_section() override { notices_.begin_section(); }
  bool is_stopped_elsewhere() override {
    roll_.answer();
    return notices_.have_come();
  }

  std::unique_ptr<Outbox> outbox(int to, int stream) override {
    return mpi_outbox({world_.get(), to, first_stream_tag + stream, patience_});
  }
  std::unique_ptr<Inbox> inbox(int from, int stream) override {
    return mpi_inbox({world_.get(), from, first_stream_tag + stream, patience_});
  }

  std::shared_ptr<Transport> among_working(int threads) override {
    const Communicator working = world_.part(threads > 0);
    if (threads == 0) return nullptr;
    auto transport = std::make_shared<MpiTransport>(working.get());
    transport->place_.threads = threads;
    transport->place_.launched = place_.launched;
    return transport;
  }

 private:
  void broadcast_from(int root, std::span<std::byte> bytes) {
    in_pieces(bytes.size(), 1,
              [&](size_t first, int count) { MPI_Bcast(&bytes[first], count, MPI_BYTE, root, world_.get()); });
  }

  template <class T>
  void reduce_in_place(std::span<T> values, MPI_Datatype type, Reduction reduction) {
    in_pieces(values.size(), sizeof(T), [&](size_t first, int count) {
      MPI_Request request = MPI_REQUEST_NULL;
      MPI_Iallreduce(MPI_IN_PLACE, &values[first], count, type, operation_of(reduction), world_.get(), &request);
      patience_.wait(request);
    });
  }

  std::vector<Bytes> gather_at_once(const Bytes& mine, std::span<const uint64_t> sizes, uint64_t total) {
    const std::vector<int> counts(sizes.begin(), sizes.end());
    std::vector<int> starts(counts.size());
    std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
    Bytes joined(total);
    MPI_Allgatherv(mine.data(), counts[place_.rank], MPI_BYTE, joined.data(), counts.data(), starts.data(), MPI_BYTE,
                   world_.get());
    std::vector<Bytes> all(place_.size);
    for (int rank = 0; rank < place_.size; ++rank) {
      all[rank].assign(joined.begin() + starts[rank], joined.begin() + starts[rank] + counts[rank]);
    }
    return all;
  }

  std::vector<Bytes> gather_in_turn(const Bytes& mine, std::span<const uint64_t> sizes) {
    std::vector<Bytes> all(place_.size);
    for (int rank = 0; rank < place_.size; ++rank) {
      all[rank] = rank == place_.rank ? mine : Bytes(sizes[rank]);
      broadcast_from(rank, all[rank]);
    }
    return all;
  }

  Communicator world_;
  StopNotices notices_{world_, notice_tag};
  RollCall roll_{world_, roll_tag};
  Place place_;
  Patience patience_{false, notices_, roll_};
};

}  // namespace

std::shared_ptr<Transport> start_mpi(int& argc, char**& argv) {
  int level = MPI_THREAD_SINGLE;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
  if (level < MPI_THREAD_SERIALIZED) {
    throw environment_error("this MPI library does not support threads; use one with MPI_THREAD_SERIALIZED");
  }
  return std::make_shared<MpiTransport>(MPI_COMM_WORLD);
}

std::shared_ptr<Transport> join_communicator(int fortran_handle) {
  if (!is_mpi_running()) throw usage_error("a communicator was given, but MPI is not running; call MPI_Init first");
  MPI_Comm ranks = MPI_Comm_f2c(fortran_handle);
  if (ranks == MPI_COMM_NULL) throw usage_error("the communicator is null; only its own ranks may make the context");
  return std::make_shared<MpiTransport>(ranks);
}

void stop_mpi() {
  if (is_mpi_running()) MPI_Finalize();
}

void abort_mpi(int status) {
  if (is_mpi_running()) MPI_Abort(MPI_COMM_WORLD, status);
}

}  // namespace hubble
