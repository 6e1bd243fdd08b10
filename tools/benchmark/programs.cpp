// Starts other programs: Hubble's own, the MPI launcher and the peers.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "core/error.hpp"
#include "core/threads.hpp"
#include "generated/peer_file.hpp"
#include "peer_names.hpp"
#include "suite.hpp"

namespace hubble::bench {

std::string Bench::program(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

std::vector<std::string> Bench::launcher(int ranks) {
  if (std::string_view(HUBBLE_MPIEXEC).empty()) return {};
  return {HUBBLE_MPIEXEC, "-n", std::to_string(ranks)};
}

std::string Bench::run(const std::vector<std::string>& command) {
  std::vector<std::string> words = command;
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  std::array<int, 2> pipe{};
  if (pipe2(pipe.data(), O_CLOEXEC) != 0) throw environment_error("cannot make a pipe: {}", std::strerror(errno));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, pipe[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(pipe[1]);

  std::string output;
  std::array<char, 4096> piece{};
  for (ssize_t size = 0; (size = read(pipe[0], piece.data(), piece.size())) > 0;) output.append(piece.data(), size);
  close(pipe[0]);
  if (error != 0) throw environment_error("cannot start {}: {}", command[0], std::strerror(error));
  int status = 0;
  waitpid(child, &status, 0);
  if (status != 0) throw environment_error("{} failed; its own message says why\n{}", command[0], output);
  return output;
}

std::string Bench::run_python(const std::string& script, const std::vector<std::string>& arguments) const {
  for (const char* name : peer_names) std::ofstream(temporary(name)) << peer_file(name);
  const std::string threads = std::to_string(thread_count());
  std::vector<std::string> command{"env", "OMP_NUM_THREADS=" + threads, "NUMBA_NUM_THREADS=" + threads,
                                   settings_.python, temporary(script)};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return run(command);
}

bool Bench::python_has(const std::string& module) const {
  try {
    run({settings_.python, "-c", "import importlib.util as u, sys; sys.exit(u.find_spec(sys.argv[1]) is None)",
         module});
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace hubble::bench
