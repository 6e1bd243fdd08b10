#include "parallel/launcher.hpp"

#include <array>

#include "core/text.hpp"

namespace hubble {
namespace {

struct Variables {
  const char* task;
  const char* tasks;
};

// MPI's own launchers come first: inside a Slurm job they inherit Slurm's variables, which then count something else.
constexpr std::array<Variables, 3> mpi_launchers{{{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                                  {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                                                  {"PMI_RANK", "PMI_SIZE"}}};
constexpr Variables srun{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"};
constexpr std::array uncounted_launchers{"PMIX_RANK", "PALS_RANKID", "ALPS_APP_PE"};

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
  // A shell from `srun --pty` carries the step's variables, though what is typed there runs once.
  const bool in_shell = variable("SLURM_PTY_PORT") != nullptr;
  for (const Variables names : mpi_launchers) {
    if (number(names.tasks)) return if_several(names);
  }
  if (in_shell) return std::nullopt;
  if (number(srun.tasks)) return if_several(srun);
  for (const char* name : uncounted_launchers) {
    if (const auto task = number(name)) return Launch{*task, std::nullopt};
  }
  return std::nullopt;
}

}  // namespace hubble
