#include <hubble/hubble.hpp>

#include "library/communicators.hpp"
#include "support/support.hpp"

namespace hubble {
namespace {

TEST_SUITE("ranks") {
  TEST_CASE("each rank gets the friends-of-friends labels of its own particles") {
    const Context context({.communicator = test::communicator()});
    // The first three are a chain across the periodic edge, and the last is alone.
    const std::array<double, 4> x{0.25, 9.5, 8.75, 5}, zeros{};
    const ParticleArrays mine{"dark", x.size(), {{"x", x.data()}, {"y", zeros.data()}, {"z", zeros.data()}}};
    const auto ranks = static_cast<uint64_t>(context.ranks());
    const ArrayHeader box{.period = {10, 0, 0}};
    CHECK(fof(context, mine, 0.75, box, {.least_members = 3 * ranks}) == std::vector<int64_t>{0, 0, 0, -1});
    CHECK(fof(context, mine, 0.75, {}, {.least_members = 2 * ranks}) == std::vector<int64_t>{-1, 0, 0, -1});
    CHECK(test::contains(test::error_of([&] { fof(context, mine, -1); }), "linking length"));
  }
}

}  // namespace
}  // namespace hubble
