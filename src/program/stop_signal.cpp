#include "program/stop_signal.hpp"

#include <semaphore.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>

namespace hubble {
namespace {

constexpr std::chrono::seconds grace{10};
// `timeout` and some launchers send every signal twice, so even a second one leaves a moment to clear up.
constexpr std::chrono::milliseconds short_grace{250};

sem_t woken;  // Posting to it is one of the few things that a signal handler may do.
std::atomic<int> caught = 0;
std::atomic<int> signals = 0;

void handle_with(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXCPU}) {
    struct sigaction before{};
    sigaction(signal, nullptr, &before);
    const bool is_under_nohup = signal == SIGHUP && before.sa_handler == SIG_IGN;
    if (!is_under_nohup) sigaction(signal, &action, nullptr);
  }
}

}  // namespace

StopSignal::StopSignal() {
  sem_init(&woken, 0, 0);
  watcher_ = std::jthread([this](const std::stop_token& ended) {
    while (sem_wait(&woken) != 0) {
    }
    if (ended.stop_requested()) return;
    stop_.request_stop();
    std::mutex mutex;
    std::unique_lock lock(mutex);
    const auto deadline = std::chrono::steady_clock::now() + grace;
    for (bool is_last = false; !is_last && !ended.stop_requested();) {
      is_last = signals > 1 || std::chrono::steady_clock::now() > deadline;
      std::condition_variable_any().wait_for(lock, ended, short_grace, [] { return false; });
    }
    if (!ended.stop_requested()) end_by_signal();
  });
  handle_with([](int signal) {
    caught = signal;
    ++signals;
    sem_post(&woken);
  });
}

StopSignal::~StopSignal() {
  handle_with(SIG_DFL);
  watcher_.request_stop();
  sem_post(&woken);
}

void end_by_signal() {
  if (caught == 0) return;
  handle_with(SIG_DFL);
  std::raise(caught);
}

void leave_signals_to_master() {
  handle_with([](int) {});
}

}  // namespace hubble
