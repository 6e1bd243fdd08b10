#include "program/program.hpp"

#include <csignal>

#include "app/run.hpp"
#include "core/terminal.hpp"
#include "parallel/runtime.hpp"
#include "program/stop_signal.hpp"
#include "web/server.hpp"

namespace hubble {
namespace {

void lead(const Runtime& runtime, Ranks& ranks, std::span<const std::string> words, const Display& display) {
  Agenda agenda = make_agenda(words);
  if (agenda.answer) return print_result(*agenda.answer);
  const StopSignal signal;
  LocalContext::current().stop = signal.token();
  run_agenda(std::move(agenda), ranks,
             {.has_display = display.is_available,
              .window = display.show,
              .require_server = require_web,
              .server = [](LiveView& live, int port, const std::string& listen) { serve(live, {port, listen}); },
              .abandon = [&] { runtime.abort(0); }});
}

int run(const Runtime& runtime, std::span<const std::string> words, const Display& display) {
  const World& world = runtime.world();
  if (!world.is_master()) leave_signals_to_master();
  Ranks ranks(world);
  try {
    ranks.run([&] { lead(runtime, ranks, words, display); });
    return 0;
  } catch (const Error& error) {
    // After a bug the other ranks may be waiting anywhere. Any other error is the master's to report.
    if (error.fault() == Fault::bug && world.size() > 1) runtime.abort(report_failure("hubble"));
    if (error.fault() == Fault::cancelled) end_by_signal();
    return world.is_master() ? report_failure("hubble") : 0;
  }
}

}  // namespace

int run_program(int argc, char** argv, const Display& display) {
  // A closed pipe or a file-size limit then fails the write, which is reported, in place of ending the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const Runtime runtime(argc, argv, "hubble");
    return run(runtime, std::vector<std::string>(argv + 1, argv + argc), display);
  } catch (...) {
    return report_failure("hubble");
  }
}

}  // namespace hubble
