#include "parallel/launcher.hpp"

#include <unistd.h>

#include <array>

#include "core/text.hpp"

namespace hubble {
namespace {

struct Variables {
  const char* task;
  const char* tasks;
};

// MPI's own launchers come first: inside a Slurm job they inherit Slurm's variables, which then count something else.
constexpr std::array<Variables, 2> mpi_launchers{
    {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"}, {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"}}};
constexpr Variables pmi{"PMI_RANK", "PMI_SIZE"};  // From MPICH's and Intel's mpiexec, or from srun --mpi=pmi2.
constexpr Variables srun{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"};
constexpr std::array uncounted_launchers{"PMIX_RANK", "PALS_RANKID", "ALPS_APP_PE"};

// Whether this process was started from the terminal of `srun --pty`, given the process that Slurm started as the
// step's first task. Slurm makes that the leader of a session only in a step with a terminal. In any other step, a
// process that is not the task itself was started by a wrapper script, which runs in every task.
bool is_under_terminal(std::optional<int> first_task) {
  if (!first_task) return true;
  if (*first_task == getpid()) return false;
  const pid_t leader = getsid(*first_task);
  return leader == *first_task || leader < 0 || isatty(STDIN_FILENO) == 1;
}

}  // namespace

std::optional<Launch> find_launch(const std::function<const char*(const char*)>& variable) {
  const auto number = [&](const char* name) -> std::optional<int> {
    const char* text = variable(name);
    return text == nullptr ? std::nullopt : parse_count(text);
  };
  const auto if_several = [&](Variables names) -> std::optional<Launch> {
    if (*number(names.tasks) <= 1) return std::nullopt;
    return Launch{number(names.task).value_or(0), number(names.tasks)};
  };
  for (const Variables names : mpi_launchers) {
    if (number(names.tasks)) return if_several(names);
  }
  // The shell of `srun --pty` or salloc carries its step's variables, though what is typed there runs once. Its port
  // alone does not tell, since the tasks of an srun that is typed there inherit it.
  const bool is_typed = variable("SLURM_PTY_PORT") != nullptr && number(srun.task).value_or(0) == 0 &&
                        is_under_terminal(number("SLURM_TASK_PID"));
  const bool pmi_is_the_shells = is_typed && number(pmi.task).value_or(0) == 0 &&
                                 number(pmi.tasks) == number(srun.tasks) && variable("MPI_LOCALNRANKS") == nullptr;
  if (number(pmi.tasks) && !pmi_is_the_shells) return if_several(pmi);
  if (is_typed) return std::nullopt;
  if (number(srun.tasks)) return if_several(srun);
  for (const char* name : uncounted_launchers) {
    if (const auto task = number(name)) return Launch{*task, std::nullopt};
  }
  return std::nullopt;
}

std::string_view flag_that_unbinds(const std::function<const char*(const char*)>& variable) {
  if (variable("OMPI_COMM_WORLD_SIZE") != nullptr) return "mpirun --bind-to none";
  if (variable("MV2_COMM_WORLD_SIZE") != nullptr) return "MV2_ENABLE_AFFINITY=0";
  if (variable("I_MPI_INFO_NUMA_NODE_NUM") != nullptr) return "I_MPI_PIN=off";
  if (variable("MPI_LOCALNRANKS") != nullptr) return "mpiexec -bind-to none";
  if (variable(srun.tasks) != nullptr) return "srun --cpu-bind=none";
  return {};
}

}  // namespace hubble
