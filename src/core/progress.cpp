#include "core/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <vector>

#include "core/log.hpp"

namespace hubble {
namespace {

constexpr int bar_length = 24;

std::mutex running_mutex;
std::vector<const Progress*> running;

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }

bool is_outermost(const Progress* progress) {
  const std::scoped_lock lock(running_mutex);
  return running.front() == progress;
}

}  // namespace

Progress::Progress(std::string label, uint64_t total)
    : label_(std::move(label)), total_(total), next_print_(on_terminal() ? 0.3 : 1) {
  const std::scoped_lock lock(running_mutex);
  running.push_back(this);
}

Progress::~Progress() {
  if (printed_ && on_terminal()) std::fputs("\r\033[K", stderr);
  const std::scoped_lock lock(running_mutex);
  std::erase(running, this);
}

void Progress::advance(uint64_t steps) {
  done_ += steps;
  const double seconds = watch_.seconds();
  double due = next_print_;
  if (seconds < due || is_silent()) return;
  const double pause = on_terminal() ? 0.1 : std::clamp(seconds / 2, 2.0, 60.0);
  if (!next_print_.compare_exchange_strong(due, seconds + pause) || !is_outermost(this)) return;
  printed_ = true;
  print(seconds);
}

double Progress::fraction() const {
  return total_ == 0 ? 1 : std::min(1.0, static_cast<double>(done_) / static_cast<double>(total_));
}

void Progress::print(double seconds) const {
  const double part = fraction();
  const auto filled = static_cast<size_t>(part * bar_length);
  const auto left = static_cast<int64_t>(part > 0 ? seconds * (1 - part) / part + 0.5 : 0);
  const std::string line = fmt::format("{} [{}{}] {:3.0f}%, {}:{:02} left", label_, std::string(filled, '#'),
                                       std::string(bar_length - filled, '.'), 100 * part, left / 60, left % 60);
  std::fputs((on_terminal() ? "\r\033[K" + line : line + "\n").c_str(), stderr);
}

std::optional<Progress::Status> Progress::current() {
  const std::scoped_lock lock(running_mutex);
  if (running.empty()) return std::nullopt;
  return Status{running.front()->label_, running.front()->fraction()};
}

}  // namespace hubble
