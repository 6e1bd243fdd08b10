#include "program/program.hpp"

#include <algorithm>
#include <csignal>

#include "app/run.hpp"
#include "core/terminal.hpp"
#include "core/threads.hpp"
#include "parallel/pools.hpp"
#include "parallel/runtime.hpp"
#include "program/stop_signal.hpp"
#include "web/server.hpp"

namespace hubble {
namespace {

void lead(const Runtime& runtime, Ranks& ranks, Agenda agenda, const Display& display) {
  if (agenda.answer) return print_result(*agenda.answer);
  const StopSignal signal;
  LocalContext::current().stop = signal.token();
  run_agenda(std::move(agenda), ranks,
             {.has_display = display.is_available,
              .window = display.show,
              .require_server = require_web,
              .server =
                  [](LiveView& live, int port, const std::string& listen, const std::function<void()>& on_first_page) {
                    serve(live, {.port = port, .listen = listen, .on_first_page = on_first_page});
                  },
              .abandon = [&] { runtime.abort(0); }});
}

// Whoever gives these for each rank has laid the ranks out on purpose.
bool lays_out_ranks(const Agenda& agenda) {
  return std::ranges::any_of(
      agenda.steps, [](const Step& step) { return step.option->name == "threads" || step.option->name == "memory"; });
}

void work(const Runtime& runtime, std::span<const std::string> words, const Display& display) {
  const World& launched = runtime.world();
  Agenda agenda;
  launched.together([&] {
    if (launched.is_master()) agenda = make_agenda(words);
  });
  const std::optional<World> world = pool_ranks(launched, agenda.answer || lays_out_ranks(agenda));
  if (!world) return;
  set_thread_count(world->default_threads());
  Ranks ranks(*world);
  ranks.run([&] { lead(runtime, ranks, std::move(agenda), display); });
}

int run(const Runtime& runtime, std::span<const std::string> words, const Display& display) {
  const World& world = runtime.world();
  if (!world.is_master()) leave_signals_to_master();
  int status = 0;
  try {
    work(runtime, words, display);
  } catch (const Error& error) {
    // After a bug the other ranks may be waiting anywhere. Any other error is the master's to report.
    if (error.fault() == Fault::bug && world.size() > 1) runtime.abort(report_failure("hubble"));
    if (error.fault() == Fault::cancelled) end_by_signal();
    if (world.is_master()) status = report_failure("hubble");
  }
  world.any(false);  // The ranks that rest in a pool sleep here. Some MPI libraries would spin as they end.
  return status;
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
