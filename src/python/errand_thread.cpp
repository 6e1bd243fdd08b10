#include "python/errand_thread.hpp"

#include <unistd.h>

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace hubble::python {
namespace {

class ErrandThread {
 public:
  bool is_of_this_process() const { return process_ == getpid(); }

  void post(std::packaged_task<void()> errand) {
    {
      const std::scoped_lock lock(mutex_);
      errands_.push_back(std::move(errand));
    }
    posted_.notify_one();
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (posted_.wait(lock, stop, [&] { return !errands_.empty(); })) {
      std::packaged_task<void()> errand = std::move(errands_.front());
      errands_.pop_front();
      lock.unlock();
      errand();
      lock.lock();
    }
  }

  pid_t process_ = getpid();
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::packaged_task<void()>> errands_;
  std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

// The thread of a forked child's parent cannot be joined, so it is left as it is.
struct EndIfOurs {
  void operator()(ErrandThread* thread) const {
    if (thread->is_of_this_process()) delete thread;
  }
};

}  // namespace

std::future<void> start_errand(std::function<void()> work) {
  thread_local std::unique_ptr<ErrandThread, EndIfOurs> thread;
  if (!thread || !thread->is_of_this_process()) thread.reset(new ErrandThread);
  std::packaged_task<void()> errand(std::move(work));
  std::future<void> done = errand.get_future();
  thread->post(std::move(errand));
  return done;
}

}  // namespace hubble::python
