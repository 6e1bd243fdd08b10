#include "card/cells.hpp"
#include "card/reader.hpp"
#include "core/error.hpp"

namespace hubble::card {
namespace {

[[noreturn]] void refuse() {
  throw environment_error(
      "the arrays are on a GPU, and this build has no CUDA; copy them to the host, or build again with nvcc 12 or "
      "later on the PATH");
}

}  // namespace

void check_reachable(const Strided& /*numbers*/, const char* /*name*/) { refuse(); }

void download(int /*gpu*/, const void* /*from*/, size_t /*bytes*/, void* /*to*/) { refuse(); }
Tally survey(const Strided& /*numbers*/, uint32_t /*count*/) { refuse(); }

std::shared_ptr<const Array<uint32_t>> order_along_curve(const std::array<Strided, 3>& /*position*/, uint32_t /*count*/,
                                                         Cube /*cube*/, uint32_t /*cell*/) {
  refuse();
}

Gathered gather(const Strided& /*numbers*/, Narrowing /*narrowing*/, const Array<uint32_t>& /*order*/,
                uint32_t /*cell*/) {
  refuse();
}

Gathered keep(const Strided& /*by_slot*/, uint32_t /*count*/, uint32_t /*cell*/) { refuse(); }

struct Reader::State {};
Reader::Reader() = default;
Reader::~Reader() = default;
// NOLINTNEXTLINE(readability-convert-member-functions-to-static): with CUDA it has a state.
void Reader::read(const Strided& /*numbers*/, size_t /*count*/, const uint64_t* /*indices*/, void* /*to*/) { refuse(); }

}  // namespace hubble::card
