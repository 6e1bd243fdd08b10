// What mpirun, srun and their kin tell a task through its environment.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

namespace hubble {

struct Launch {
  int task = 0;
  std::optional<int> tasks;  // Some launchers tell only MPI itself.
};

// Empty unless the program may be one of several tasks. `variable` is std::getenv, or a test's stand-in.
std::optional<Launch> find_launch(const std::function<const char*(const char*)>& variable);

// The flag that stops the launcher from binding its tasks to cores. It is empty if no known launcher started this one.
std::string_view flag_that_unbinds(const std::function<const char*(const char*)>& variable);

}  // namespace hubble
