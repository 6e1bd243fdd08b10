#include <chrono>
#include <cstdlib>
#include <thread>

#include "core/log.hpp"
#include "core/threads.hpp"
#include "parallel/launcher.hpp"
#include "parallel/transport.hpp"

namespace hubble {
namespace {

World join(const Launch& launch, int& argc, char**& argv) {
  try {
    World world(start_mpi(argc, argv));
    if (world.size() == launch.tasks.value_or(world.size()) && (world.size() > 1 || launch.task == 0)) return world;
    throw environment_error(
        "the launched tasks did not form one MPI world (this one's has {}); use the mpirun of the MPI library that "
        "Hubble was built with, or srun --mpi=pmix",
        world.size());
  } catch (const Error&) {
    stop_mpi();
    if (launch.task != 0) {
      set_silent(true);
      // Launchers kill all tasks once one fails: the first needs time to print the message.
      std::this_thread::sleep_for(std::chrono::seconds(1));
    }
    throw;
  }
}

}  // namespace

Runtime::Runtime(int& argc, char**& argv) {
  if (const auto launch = find_launch(std::getenv)) world_ = join(*launch, argc, argv);
  set_silent(!world_.is_master());
  const char* asked = std::getenv("OMP_NUM_THREADS");
  if (asked == nullptr || *asked == 0) set_thread_count(world_.default_threads());
}

Runtime::~Runtime() { stop_mpi(); }

void Runtime::abort(int status) const {
  abort_mpi(status);
  std::_Exit(status);
}

}  // namespace hubble
