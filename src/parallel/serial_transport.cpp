#include <cstring>

#include "parallel/cores.hpp"
#include "parallel/transport.hpp"

namespace hubble {
namespace {

class SerialTransport final : public Transport {
 public:
  const Place& place() const override { return place_; }
  void broadcast(Bytes& /*bytes*/) override {}
  void all_reduce(std::span<double> /*values*/, Reduction /*reduction*/) override {}
  void all_reduce(std::span<uint64_t> /*values*/, Reduction /*reduction*/) override {}
  std::vector<Bytes> all_gather(const Bytes& mine) override { return {mine}; }
  std::vector<uint64_t> exchange_counts(std::span<const uint64_t> sent) override { return {sent[0]}; }
  void exchange(const std::byte* send, std::span<const uint64_t> sent, std::byte* receive,
                std::span<const uint64_t> /*received*/, size_t item_size) override {
    if (sent[0] > 0) std::memcpy(receive, send, sent[0] * item_size);
  }
  void begin_section() override {}
  bool is_stopped_elsewhere() override { return false; }
  std::unique_ptr<Outbox> outbox(int to, int /*stream*/) override { throw no_such_rank(to); }
  std::unique_ptr<Inbox> inbox(int from, int /*stream*/) override { throw no_such_rank(from); }
  std::shared_ptr<Transport> among_working(int threads) override { return threads > 0 ? serial_transport() : nullptr; }

 private:
  static Error no_such_rank(int rank) { return {Fault::bug, fmt::format("a world of one has no rank {}", rank)}; }

  Place place_{.threads = share_of_cores(1, 1), .cores = cores_per_rank(1, 1)};
};

}  // namespace

std::shared_ptr<Transport> serial_transport() { return std::make_shared<SerialTransport>(); }

}  // namespace hubble
