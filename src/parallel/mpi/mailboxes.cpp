#include "parallel/mpi/mailboxes.hpp"

#include <array>

#include "core/buffer.hpp"

namespace hubble {
namespace {

// The messages in flight. Reusing a few buffers keeps them in cache, and registered with the network card.
class Ring {
 public:
  static constexpr size_t slots = 4;

  Ring() { requests_.fill(MPI_REQUEST_NULL); }

  void reserve(size_t largest_message) {
    slot_bytes_ = (largest_message + 63) / 64 * 64;
    if (memory_.size() < slots * slot_bytes_) memory_ = Buffer<std::byte>(slots * slot_bytes_);
  }
  std::span<std::byte> room(size_t message) {
    return memory_.span().subspan(message % slots * slot_bytes_, slot_bytes_);
  }
  MPI_Request& request(size_t message) { return requests_[message % slots]; }

 private:
  Buffer<std::byte> memory_;
  size_t slot_bytes_ = 0;
  std::array<MPI_Request, slots> requests_{};
};

class MpiOutbox final : public Outbox {
 public:
  explicit MpiOutbox(const Link& link) : link_(link) {}

  void open(size_t largest_message) override { ring_.reserve(largest_message); }
  std::span<std::byte> next() override {
    link_.patience.wait(ring_.request(sent_));
    return ring_.room(sent_);
  }
  void send(std::span<const std::byte> message) override {
    MPI_Isend(message.data(), static_cast<int>(message.size()), MPI_BYTE, link_.peer, link_.tag, link_.communicator,
              &ring_.request(sent_));
    ++sent_;
  }
  void close() override {
    for (size_t slot = 0; slot < Ring::slots; ++slot) link_.patience.wait(ring_.request(slot));
  }

 private:
  Link link_;
  Ring ring_;
  size_t sent_ = 0;
};

class MpiInbox final : public Inbox {
 public:
  explicit MpiInbox(const Link& link) : link_(link) {}

  void open(size_t largest_message, size_t messages) override {
    ring_.reserve(largest_message);
    messages_ = messages;
    read_ = 0;
    for (size_t message = 0; message < Ring::slots; ++message) await(message);
  }
  std::span<const std::byte> next() override {
    const MPI_Status status = link_.patience.wait(ring_.request(read_));
    int bytes = 0;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    return ring_.room(read_).first(bytes);
  }
  void release() override { await(read_++ + Ring::slots); }

 private:
  void await(size_t message) {
    if (message >= messages_) return;
    const std::span<std::byte> room = ring_.room(message);
    MPI_Irecv(room.data(), static_cast<int>(room.size()), MPI_BYTE, link_.peer, link_.tag, link_.communicator,
              &ring_.request(message));
  }

  Link link_;
  Ring ring_;
  size_t messages_ = 0;
  size_t read_ = 0;
};

}  // namespace

std::unique_ptr<Outbox> mpi_outbox(const Link& link) { return std::make_unique<MpiOutbox>(link); }
std::unique_ptr<Inbox> mpi_inbox(const Link& link) { return std::make_unique<MpiInbox>(link); }

}  // namespace hubble
