#include "viewer/stop_signal.hpp"

#include <semaphore.h>

#include <csignal>

#include "viewer/viewer.hpp"

namespace hubble {
namespace {

sem_t woken;  // Posting to it is one of the few things that a signal handler may do.
std::atomic<bool> watching = false;

void handle_with(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

}  // namespace

StopSignal::StopSignal(Viewer& viewer, std::function<void()> on_stop) {
  if (watching.exchange(true)) return;
  sem_init(&woken, 0, 0);
  watcher_ = std::thread([&viewer, on_stop = std::move(on_stop)] {
    while (sem_wait(&woken) != 0) {
    }
    if (!watching) return;
    viewer.stopping = true;
    if (on_stop) on_stop();
  });
  handle_with([](int) { sem_post(&woken); });
}

StopSignal::~StopSignal() {
  if (!watcher_.joinable()) return;
  handle_with(SIG_DFL);
  watching = false;
  sem_post(&woken);
  watcher_.join();
}

void leave_signals_to_master() {
  handle_with([](int) {});
}

}  // namespace hubble
