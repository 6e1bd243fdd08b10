#include "card/hilbert.hpp"

#include <array>
#include <cstdlib>
#include <map>

#include "support/support.hpp"

namespace hubble::test {
namespace {

TEST_CASE("the Hilbert curve visits each point of its grid once, by steps to a neighbour") {
  std::map<uint64_t, std::array<int, 3>> points;
  for (int i = 0; i < 4096; ++i)
    points[card::hilbert_place<4>(i % 16, i / 16 % 16, i / 256)] = {i % 16, i / 16 % 16, i / 256};
  REQUIRE(points.size() == 4096);
  int jumps = 0;
  for (uint64_t place = 1; place < 4096; ++place) {
    const std::array<int, 3>&from = points.at(place - 1), &to = points.at(place);
    jumps += std::abs(from[0] - to[0]) + std::abs(from[1] - to[1]) + std::abs(from[2] - to[2]) == 1 ? 0 : 1;
  }
  CHECK(jumps == 0);
}

}  // namespace
}  // namespace hubble::test
