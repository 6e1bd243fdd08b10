#pragma once

#include <unistd.h>

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>

#include "hubble/context.hpp"

namespace hubble::python {

// A Context whose calls behave as Python's own do.
class PythonContext {
 public:
  PythonContext(std::optional<int> communicator, std::optional<int> gpu);  // Collective.

  const Context& library() const { return *context_; }

  // The caller holds the GIL, and the work must not touch Python. It runs on another thread, while this one waits
  // without the GIL, shows the progress, and cancels the work if a signal handler raises. Its messages then become
  // warnings, and its exception is thrown here.
  void run(const std::function<void()>& work);

  // The same for work that has a result.
  template <class Work>
  auto call(Work work) {
    std::optional<std::invoke_result_t<Work>> result;
    run([&] { result.emplace(work()); });
    return std::move(*result);
  }

 private:
  struct Inbox;
  void wait_for(const std::function<void()>& work);
  void check_inheritance();
  void pass_on_messages();

  std::shared_ptr<Inbox> inbox_;
  std::timed_mutex turn_;  // With it, a thread that cancels knows that the running call is its own.
  std::optional<Context> context_;
  // The GIL guards these two.
  pid_t process_ = getpid();  // That of the latest call.
  int calls_ = 0;             // Those that run or wait.
};

}  // namespace hubble::python
