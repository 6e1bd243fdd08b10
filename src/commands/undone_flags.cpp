#include "commands/undone_flags.hpp"

#include <algorithm>
#include <array>

#include "core/log.hpp"

namespace hubble {

void warn_of_undone_flags(std::span<const Step> ordered) {
  constexpr std::array<std::string_view, 5> undone{"rest-velocity", "spin-axis", "quat", "look", "face-on"};
  const auto is_flag = [](const Step& step) { return step.command.caller == Caller::flag && step.action.has_effect(); };
  const auto orients = [&](const Step& step) {
    return is_flag(step) && (step.option->name == "face-on" || step.option->name == "edge-on");
  };
  const auto last = std::ranges::find_if(ordered.rbegin(), ordered.rend(), orients);
  if (last == ordered.rend()) return;
  for (const Step& step : ordered) {
    if (is_flag(step) && step.option != last->option && std::ranges::count(undone, step.option->name) > 0) {
      warn("{0} has no effect beside {1}, which sets it too; to have both, give {0} afterwards, as in a script",
           step.option->name, last->option->name);
    }
  }
}

}  // namespace hubble
