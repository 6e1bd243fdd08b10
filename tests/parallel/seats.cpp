#include "parallel/seats.hpp"

#include <functional>

#include "parallel/launcher.hpp"
#include "support/support.hpp"

namespace hubble::test {
namespace {

using Leaders = std::vector<size_t>;

std::vector<Seat> node_of(int ranks, const std::function<Seat(int)>& seat) {
  std::vector<Seat> node(ranks);
  for (int rank = 0; rank < ranks; ++rank) node[rank] = seat(rank);
  return node;
}

TEST_CASE("many ranks form a pool for each GPU that they share") {
  CHECK(leaders_of(node_of(8, [](int rank) { return Seat{.socket = rank % 2, .gpus = 1}; })) == Leaders(8, 0));
  CHECK(leaders_of(node_of(9, [](int rank) { return Seat{.socket = 1 - rank % 2, .gpus = 2}; })) ==
        Leaders{0, 1, 0, 1, 0, 1, 0, 1, 0});
}

TEST_CASE("ranks stay apart if they are few or crowded, or have no GPU or one each") {
  const Leaders apart{0, 1, 2, 3};
  CHECK(leaders_of(node_of(4, [](int) { return Seat{}; })) == apart);
  CHECK(leaders_of(node_of(4, [](int) { return Seat{.gpus = 2}; })) == apart);
  CHECK(leaders_of(node_of(4, [](int) { return Seat{.cores = 0.5, .gpus = 1}; })) == apart);
  CHECK(leaders_of(node_of(4, [](int) { return Seat{.gpus = 4}; })) == apart);
  CHECK(leaders_of(node_of(4, [](int rank) { return Seat{.gpus = 1, .gpu_set = static_cast<size_t>(rank)}; })) ==
        apart);
}

TEST_CASE("a wanted number of pools is kept") {
  const std::vector<Seat> node(5, {.cores = 0.4});
  CHECK(leaders_of(node, 1) == Leaders(5, 0));
  CHECK(leaders_of(node, 2) == Leaders{0, 0, 2, 2, 2});
  CHECK(leaders_of(node, 9) == Leaders{0, 1, 2, 3, 4});
  CHECK(leaders_of(node_of(4, [](int rank) { return Seat{.socket = rank % 2}; }), 2) == Leaders{0, 1, 0, 1});
}

TEST_CASE("a binding that leaves most cores idle is told, with the launcher's flag") {
  const auto flag_with = [](std::string_view set) {
    return flag_that_unbinds([=](const char* name) { return name == set ? "2" : nullptr; });
  };
  const std::vector<Seat> two(2);
  CHECK(contains(idle_cores_hint(two, 16, flag_with("OMPI_COMM_WORLD_SIZE")),
                 "2 of this node's 16 cores; mpirun --bind-to none"));
  CHECK(contains(idle_cores_hint(two, 5, flag_with("SLURM_STEP_NUM_TASKS")), "srun --cpu-bind=none"));
  CHECK(idle_cores_hint(two, 16, flag_with("")).empty());
  CHECK(idle_cores_hint(two, 4, "flag").empty());
  CHECK(idle_cores_hint(std::vector<Seat>(3, {.cores = 16.0 / 3}), 16, "flag").empty());
}

TEST_CASE("the cores beyond a binding are found, and the binding stays") {
  const CoreSet before = allowed_cores();
  CoreSet one;
  for (size_t core = 0; one.none(); ++core) one[core] = before[core];
  bind_to(one);
  CHECK((before & ~unbound_cores()).none());
  CHECK(allowed_cores() == one);
  bind_to(before);
}

}  // namespace
}  // namespace hubble::test
