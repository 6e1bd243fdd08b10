// Finds out which ranks have fallen silent. MPI itself waits for ever for a host that has lost its link, and a launcher
// may take many minutes to notice. A silent rank may only be held up by a slow disk, so this warns and goes on waiting.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "parallel/mpi/communicator.hpp"

namespace hubble {

class RollCall {
 public:
  RollCall(const Communicator& ranks, int tag);  // Collective.

  // A rank calls this now and then, both as it works and as it waits.
  void answer();

  // The same for a rank that has been in one wait for so long. The master calls the roll half way through its patience,
  // and at the end of it names the hosts that have not answered.
  void wait(double seconds);

 private:
  enum class Stage { patient, called, reported };

  void send_to(int rank) const;
  void report() const;

  const Communicator& ranks_;
  int tag_;
  bool is_master_;
  double patience_;                 // In seconds.
  std::vector<std::string> hosts_;  // The rest is the master's alone.
  std::vector<uint8_t> has_answered_;
  Stage stage_ = Stage::patient;
  double waited_ = 0;
  double due_ = 0;  // When, in this wait, the answers must be in.
};

}  // namespace hubble
