#include "parallel/mpi/roll_call.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "core/log.hpp"
#include "core/text.hpp"

namespace hubble {
namespace {

double seconds_of_patience() {
  const char* text = std::getenv("HUBBLE_PATIENCE");
  const double asked = text != nullptr ? std::strtod(text, nullptr) : 0;
  return asked > 0 ? asked : 30;
}

// Empty on the workers.
std::vector<std::string> hosts_of(const Communicator& ranks) {
  using Name = std::array<char, 64>;
  Name own{};
  gethostname(own.data(), own.size() - 1);
  std::vector<Name> names(ranks.rank() == 0 ? ranks.size() : 0);
  MPI_Gather(own.data(), sizeof(Name), MPI_BYTE, names.data(), sizeof(Name), MPI_BYTE, 0, ranks.get());
  std::vector<std::string> hosts(names.size());
  std::ranges::transform(names, hosts.begin(), [](const Name& name) { return name.data(); });
  return hosts;
}

}  // namespace

RollCall::RollCall(const Communicator& ranks, int tag)
    : ranks_(ranks),
      tag_(tag),
      is_master_(ranks.rank() == 0),
      patience_(seconds_of_patience()),
      hosts_(hosts_of(ranks)),
      has_answered_(hosts_.size()) {}

// Nobody waits for these messages, since they may never arrive.
void RollCall::send_to(int rank) const {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(nullptr, 0, MPI_BYTE, rank, tag_, ranks_.get(), &request);
  MPI_Request_free(&request);
}

void RollCall::answer() {
  for (;;) {
    int found = 0;
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Status status{};
    MPI_Improbe(MPI_ANY_SOURCE, tag_, ranks_.get(), &found, &message, &status);
    if (found == 0) return;
    MPI_Mrecv(nullptr, 0, MPI_BYTE, &message, MPI_STATUS_IGNORE);
    if (is_master_) {
      has_answered_[status.MPI_SOURCE] = 1;
    } else {
      send_to(0);
    }
  }
}

void RollCall::wait(double seconds) {
  answer();
  if (!is_master_) return;
  if (seconds < std::exchange(waited_, seconds)) stage_ = Stage::patient;  // This is a new wait.
  if (stage_ == Stage::patient && seconds > patience_ / 2) {
    std::ranges::fill(has_answered_, 0);
    for (int rank = 1; rank < ranks_.size(); ++rank) send_to(rank);
    stage_ = Stage::called;
    due_ = seconds + patience_ / 2;  // A job that was suspended wakes long after its patience has run out.
  } else if (stage_ == Stage::called && seconds > due_) {
    report();
    stage_ = Stage::reported;
  }
}

void RollCall::report() const {
  constexpr size_t most_named = 8;
  std::vector<std::string> silent;
  for (size_t rank = 1; rank < hosts_.size(); ++rank) {
    if (has_answered_[rank] == 0) silent.push_back(fmt::format("{} on {}", rank, hosts_[rank]));
  }
  if (silent.empty()) return;
  const std::string others = silent.size() > most_named ? fmt::format(" and {} more", silent.size() - most_named) : "";
  silent.resize(std::min(silent.size(), most_named));
  warn(
      "after {:g} s there is no answer from rank{} {}{}; a host may be down, cut off, or held up by its disk. The job "
      "waits until you or the launcher end it",
      patience_, silent.size() > 1 ? "s" : "", join(silent), others);
}

}  // namespace hubble
