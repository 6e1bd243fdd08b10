#include "core/log.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <mutex>
#include <set>

#include "core/hush.hpp"

namespace hubble {
namespace {

struct Log {
  std::mutex mutex;
  std::atomic<bool> silent = false;
  std::string program = "hubble";
  std::set<std::string> said;
  std::function<void(Severity, const std::string&)> listener;
};

Log& the_log() {
  static Log log;
  return log;
}

// Names inside files are other people's text: they must not steer the terminal.
std::string printable(std::string text) {
  for (char& c : text) {
    if ((static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') || c == '\x7f') c = '?';
  }
  return text;
}

}  // namespace

void report(Severity severity, const std::string& message, bool once) {
  Log& log = the_log();
  if (log.silent || Hush::holds()) return;
  const std::scoped_lock lock(log.mutex);
  if (once && !log.said.insert(message).second) return;
  const char* label = severity == Severity::note ? "" : severity == Severity::warning ? "warning: " : "error: ";
  const char* erase_progress = isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "";
  std::fputs(fmt::format("{}{}: {}{}\n", erase_progress, log.program, label, printable(message)).c_str(), stderr);
  if (log.listener) log.listener(severity, message);
}

void set_program_name(std::string_view name) {
  const std::scoped_lock lock(the_log().mutex);
  the_log().program = name;
}

void set_silent(bool silent) { the_log().silent = silent; }

bool is_silent() { return the_log().silent; }

void set_message_listener(std::function<void(Severity, const std::string&)> listener) {
  const std::scoped_lock lock(the_log().mutex);
  the_log().listener = std::move(listener);
}

}  // namespace hubble
