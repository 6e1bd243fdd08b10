#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <map>
#include <numeric>
#include <thread>

#include "core/local_context.hpp"
#include "core/stopwatch.hpp"
#include "parallel/launcher.hpp"
#include "support/support.hpp"

namespace hubble::test {
namespace {

std::optional<Launch> launch_with(const std::map<std::string, std::string>& variables) {
  return find_launch([&](const char* name) { return variables.contains(name) ? variables.at(name).c_str() : nullptr; });
}

TEST_CASE("MPI starts only for one of several launched tasks") {
  CHECK_FALSE(launch_with({}));
  CHECK_FALSE(launch_with({{"OMPI_COMM_WORLD_SIZE", "1"}, {"PMIX_RANK", "0"}}));
  CHECK_FALSE(launch_with({{"SLURM_NTASKS", "8"}, {"SLURM_PROCID", "0"}}));  // A batch script.
  CHECK_FALSE(launch_with({{"SLURM_STEP_NUM_TASKS", "8"}, {"SLURM_PTY_PORT", "4711"}}));
  CHECK(launch_with({{"SLURM_STEP_NUM_TASKS", "8"}, {"SLURM_PROCID", "5"}}).value().task == 5);
  CHECK(launch_with({{"OMPI_COMM_WORLD_SIZE", "16"}, {"SLURM_STEP_NUM_TASKS", "2"}}).value().tasks == 16);
  CHECK_FALSE(launch_with({{"PMIX_RANK", "3"}}).value().tasks);
}

TEST_CASE("the tasks of an srun typed in a Slurm shell are told from a program typed there") {
  std::map<std::string, std::string> step{{"SLURM_STEP_NUM_TASKS", "4"},
                                          {"SLURM_PROCID", "0"},
                                          {"SLURM_PTY_PORT", "4711"},
                                          {"SLURM_TASK_PID", std::to_string(getpid())}};
  CHECK(launch_with(step).value().tasks == 4);
  step["SLURM_TASK_PID"] = "2147483647";  // Another process, which cannot be seen.
  CHECK_FALSE(launch_with(step));
  step["SLURM_PROCID"] = "3";
  CHECK(launch_with(step).value().task == 3);

  step["SLURM_PROCID"] = step["PMI_RANK"] = "0";  // The shell of a site whose default is --mpi=pmi2.
  step["PMI_SIZE"] = "4";
  CHECK_FALSE(launch_with(step));
  step["MPI_LOCALNRANKS"] = "4";  // MPICH's mpiexec, typed there.
  CHECK(launch_with(step).value().tasks == 4);
}

TEST_SUITE("ranks") {
  TEST_CASE("a broadcast of any length replaces the workers' bytes") {
    for (const size_t size : {0, 1, 1015, 1016, 1017, 300'000}) {
      Bytes expected(size);
      for (size_t i = 0; i < size; ++i) expected[i] = static_cast<std::byte>(i % 251);
      Bytes bytes = world().is_master() ? expected : Bytes(77);
      world().broadcast(bytes);
      CHECK((bytes == expected));
    }
  }

  TEST_CASE("reductions and gathers reach every rank") {
    const auto rank = static_cast<uint64_t>(world().rank()), size = static_cast<uint64_t>(world().size());
    CHECK(world().reduced(rank << 33, Reduction::sum) == (size * (size - 1) / 2) << 33);
    CHECK(world().reduced(rank == 0 ? 7 : ~uint64_t{0}, Reduction::min) == 7);
    CHECK(world().reduced(rank == 0 ? ~uint64_t{0} : 7, Reduction::max) == ~uint64_t{0});
    CHECK(world().reduced(-1.0 * world().rank(), Reduction::min) == 1 - world().size());
    const std::vector<std::string> all = world().all_gather(std::string(rank, 'x'));
    REQUIRE(all.size() == size);
    for (size_t other = 0; other < size; ++other) CHECK(all[other] == std::string(other, 'x'));
  }

  TEST_CASE("an exchange delivers each rank's items in rank order") {
    const auto count = [](int from, int to) { return static_cast<uint64_t>((from + 2 * to + 1) % 3 * 5000); };
    const int me = world().rank();
    std::vector<uint64_t> sent;
    std::vector<int> items, expected;
    for (int other = 0; other < world().size(); ++other) {
      sent.push_back(count(me, other));
      items.insert(items.end(), count(me, other), 100 * me + other);
      expected.insert(expected.end(), count(other, me), 100 * other + me);
    }
    const std::vector<uint64_t> received = world().exchange_counts(sent);
    std::vector<int> arrived(std::reduce(received.begin(), received.end()));
    world().exchange_bytes(items.data(), sent, arrived.data(), received, sizeof(int));
    CHECK((arrived == expected));
  }

  TEST_CASE("an error on one rank is thrown on all") {
    const auto work = [] {
      if (world().rank() == world().size() - 1) throw data_error("snap: is cut short");
    };
    CHECK(error_of([&] { world().together(work); }) == "snap: is cut short");
    CHECK(error_of([] { world().together([] {}); }).empty());
  }

  TEST_CASE("another thread may drive the world") {
    int value = 0;
    std::thread([&] { value = world().broadcast_value(world().rank() + 42); }).join();
    CHECK(value == 42);
  }

  TEST_CASE("workers sleep while they wait") {
    world().any(false);
    const Stopwatch watch;
    const std::clock_t start = std::clock();
    if (world().is_master()) std::this_thread::sleep_for(std::chrono::seconds(1));
    world().broadcast_value(0);
    CHECK(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC < 0.05 * watch.seconds());
  }

  TEST_CASE("the ranks of a node take no more threads than it has cores") {
    const auto threads = world().reduced(static_cast<uint64_t>(world().default_threads()), Reduction::sum);
    CHECK(world().default_threads() >= 1);
    CHECK(threads <= std::max<uint64_t>(std::thread::hardware_concurrency(), world().size()));
  }
}

// The master's stop removes a temporary file at once, and a slower rank then cannot open it.
TEST_CASE("a stop is reported as such, though it makes a rank's file fail" * doctest::test_suite("ranks")) {
  std::stop_source source;
  const ContextScope scope({.stop = source.get_token()});
  const auto work = [&] {
    if (world().is_master()) source.request_stop();
    if (world().rank() == world().size() - 1) throw environment_error("all.pot: cannot be written");
  };
  CHECK(error_of([&] { world().together(work); }) == "the work was cancelled");
}

}  // namespace
}  // namespace hubble::test
