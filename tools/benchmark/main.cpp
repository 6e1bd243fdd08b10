// hubble-bench: measures Hubble beside its baselines, and prints a Markdown table.
#include <getopt.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/error.hpp"
#include "core/terminal.hpp"
#include "core/threads.hpp"
#include "parallel/runtime.hpp"
#include "suite.hpp"

namespace hubble::bench {
namespace {

constexpr const char* usage = R"(usage: hubble-bench [OPTION...] [SUITE...]
Times Hubble beside its baselines, checks the results, and prints a table. With no suite, it runs them all.
  --scale F        multiplies every particle count, as in --scale 0.1
  --threads N      for the rows that do not name a number (default: all cores)
  --ranks N        for the rows under MPI (default: all cores, at most 16)
  --snapshot FILE  a real snapshot, for the suites "real", "neighbors" and "neighbors-gpu"
  --python PATH    an interpreter that has the peers (default: python3)
  --rows-only      leaves out the table's head
Large temporary files go to $TMPDIR. Suites:
)";

struct Call {
  Settings settings;
  std::vector<const Suite*> suites;
  bool rows_only = false;
  bool help = false;
};

double positive(const char* name, const char* text) {
  char* end = nullptr;
  const double value = std::strtod(text, &end);
  if (*end != 0 || !(value > 0 && value < 1e6)) throw usage_error("--{} takes a positive number, not '{}'", name, text);
  return value;
}

Call parse(int argc, char** argv) {
  const std::array<option, 8> options{{{"scale", 1, nullptr, 's'},
                                       {"threads", 1, nullptr, 't'},
                                       {"ranks", 1, nullptr, 'n'},
                                       {"snapshot", 1, nullptr, 'f'},
                                       {"python", 1, nullptr, 'p'},
                                       {"rows-only", 0, nullptr, 'r'},
                                       {"help", 0, nullptr, 'h'}}};
  Call call{{.ranks = std::min(16, thread_count())}};
  opterr = 0;
  for (int letter = 0; (letter = getopt_long(argc, argv, "h", options.data(), nullptr)) >= 0;) {
    switch (letter) {
      case 's': call.settings.scale = positive("scale", optarg); break;
      case 't': set_thread_count(std::max(1, static_cast<int>(positive("threads", optarg)))); break;
      case 'n': call.settings.ranks = std::max(1, static_cast<int>(positive("ranks", optarg))); break;
      case 'f': call.settings.snapshot = optarg; break;
      case 'p': call.settings.python = optarg; break;
      case 'r': call.rows_only = true; break;
      case 'h': call.help = true; break;
      default: throw usage_error("'{}' is no option, or lacks its value; --help lists them", argv[optind - 1]);
    }
  }
  std::ranges::sort(Suite::all(), {}, &Suite::name);
  for (int i = optind; i < argc; ++i) {
    const auto found = std::ranges::find(Suite::all(), argv[i], &Suite::name);
    if (found == Suite::all().end()) throw usage_error("there is no suite '{}'; --help lists them", argv[i]);
    call.suites.push_back(*found);
  }
  if (call.suites.empty()) call.suites = Suite::all();
  return call;
}

void print_head() {
  std::ifstream processors("/proc/cpuinfo");
  std::string line;
  while (std::getline(processors, line) && !line.starts_with("model name")) {
  }
  fmt::print("{}, {} threads\n\n| Work | Hubble | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|\n",
             line.empty() ? "This machine" : line.substr(line.find(':') + 2), thread_count());
  std::fflush(stdout);
}

class Scratch {
 public:
  Scratch() : path_(std::filesystem::temp_directory_path() / "hubble-bench-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw environment_error("cannot make {}; set TMPDIR", path_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

void run_suite(const Suite& suite, const World& world, Settings settings) {
  std::vector<std::string> command = Bench::launcher(settings.ranks);
  if (suite.ranks == Suite::launched && world.size() == 1 && settings.ranks > 1 && !command.empty()) {
    command.insert(command.end(), {Bench::program("hubble-bench"), "--rows-only", "--scale",
                                   fmt::format("{}", settings.scale), suite.name});
    if (!settings.snapshot.empty()) command.insert(command.end() - 1, {"--snapshot", settings.snapshot});
    fmt::print("{}", Bench::run(command));
    return;
  }
  const Scratch scratch;
  settings.scratch = scratch.path();
  const int threads = thread_count();
  suite.run(Bench(world, std::move(settings)));
  set_thread_count(threads);
}

int run(const Runtime& runtime, const Call& call) {
  if (call.help) {
    fmt::print("{}", usage);
    for (const Suite* suite : Suite::all()) fmt::print("  {:<16} {}\n", suite->name, suite->help);
    return 0;
  }
  if (runtime.world().is_master() && !call.rows_only) print_head();
  int status = 0;
  for (const Suite* suite : call.suites) {
    try {
      run_suite(*suite, runtime.world(), call.settings);
    } catch (...) {
      status = report_failure("hubble-bench");
      if (runtime.world().size() > 1) runtime.abort(status);
    }
  }
  return status;
}

}  // namespace
}  // namespace hubble::bench

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only reporting a failure can throw.
  try {
    const hubble::Runtime runtime(argc, argv, "hubble-bench");
    return hubble::bench::run(runtime, hubble::bench::parse(argc, argv));
  } catch (...) {
    return hubble::report_failure("hubble-bench");
  }
}
