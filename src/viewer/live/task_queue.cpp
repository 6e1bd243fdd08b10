#include "viewer/live/task_queue.hpp"

#include <utility>

#include "core/error.hpp"

namespace hubble {
namespace {

constexpr size_t most_tasks = 10'000;

void refuse(Task& task, const char* reason) {
  task.answer.set_exception(std::make_exception_ptr(environment_error("{}", reason)));
}

}  // namespace

std::future<std::string> TaskQueue::put(Task task) {
  std::future<std::string> answer = task.answer.get_future();
  const std::scoped_lock lock(mutex_);
  if (closed_ || tasks_.size() == most_tasks) {
    refuse(task, closed_ ? "the viewer has closed" : "the viewer is busy; try again when it has caught up");
  } else {
    tasks_.push_back(std::move(task));
    changed_.notify_all();
  }
  return answer;
}

std::optional<Task> TaskQueue::take(bool ranks_are_free) {
  const std::scoped_lock lock(mutex_);
  if (!has_task(ranks_are_free)) return std::nullopt;
  std::optional<Task> task = std::move(tasks_.front());
  tasks_.pop_front();
  return task;
}

void TaskQueue::wait(std::chrono::milliseconds most, bool ranks_are_free) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, most, [&] { return std::exchange(woken_, false) || has_task(ranks_are_free); });
}

void TaskQueue::wake() {
  const std::scoped_lock lock(mutex_);
  woken_ = true;
  changed_.notify_all();
}

void TaskQueue::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = woken_ = true;
  for (Task& task : tasks_) refuse(task, "the viewer has closed");
  tasks_.clear();
  changed_.notify_all();
}

}  // namespace hubble
