#include "parallel/world.hpp"

#include <cstdlib>
#include <optional>

#include "core/cancel.hpp"
#include "parallel/failure.hpp"
#include "parallel/transport.hpp"

extern "C" int omp_get_max_threads();

namespace hubble {

World::World() : transport_(serial_transport()) {}
World::World(std::shared_ptr<Transport> transport) : transport_(std::move(transport)) {}

World World::of_communicator(int fortran_handle) { return World(join_communicator(fortran_handle)); }

int World::rank() const { return transport_->place().rank; }
int World::size() const { return transport_->place().size; }
int World::rank_on_node() const { return transport_->place().rank_on_node; }
int World::ranks_on_node() const { return transport_->place().ranks_on_node; }

int World::default_threads() const {
  const char* asked = std::getenv("OMP_NUM_THREADS");
  return asked != nullptr && *asked != 0 ? omp_get_max_threads() : transport_->place().threads;
}

void World::broadcast(Bytes& bytes) const { transport_->broadcast(bytes); }

void World::all_reduce(std::span<double> values, Reduction reduction) const {
  transport_->all_reduce(values, reduction);
}

void World::all_reduce(std::span<uint64_t> values, Reduction reduction) const {
  transport_->all_reduce(values, reduction);
}

std::vector<Bytes> World::all_gather_bytes(const Bytes& mine) const { return transport_->all_gather(mine); }

std::vector<uint64_t> World::exchange_counts(std::span<const uint64_t> sent) const {
  HUBBLE_CHECK(std::ssize(sent) == size(), "{} counts for {} ranks", sent.size(), size());
  return transport_->exchange_counts(sent);
}

void World::exchange_bytes(const void* send, std::span<const uint64_t> sent, void* receive,
                           std::span<const uint64_t> received, size_t item_size) const {
  HUBBLE_CHECK(std::ssize(sent) == size() && std::ssize(received) == size(), "{} and {} counts for {} ranks",
               sent.size(), received.size(), size());
  transport_->exchange(static_cast<const std::byte*>(send), sent, static_cast<std::byte*>(receive), received,
                       item_size);
}

std::exception_ptr World::attempt(const std::function<void()>& work) const {
  transport_->begin_section();
  try {
    const Interruptible section([this] { return transport_->is_stopped_elsewhere(); });
    cancellation_point();
    work();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

void World::together(const std::function<void()>& work) const {
  std::optional<Failure> mine;
  if (const std::exception_ptr thrown = attempt(work)) mine = Failure::of(thrown);
  if (!any(mine.has_value())) return;
  // A stop removes the files that ranks write together (core/discard_on_stop.hpp), so it may be why one of them failed.
  if (!mine || mine->fault == Fault::environment) {
    try {
      throw_if_cancelled();
    } catch (...) {
      mine = Failure::of(std::current_exception());
    }
  }
  for (const std::optional<Failure>& failure : all_gather(mine)) {
    if (failure) failure->raise();
  }
}

}  // namespace hubble
