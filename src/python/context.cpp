#include "python/context.hpp"

#include <cxxabi.h>
#include <nanobind/stl/optional.h>
#include <unistd.h>

#include <chrono>
#include <exception>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "hubble/context_state.hpp"
#include "python/bindings.hpp"
#include "python/errand_thread.hpp"
#include "python/text.hpp"

namespace nb = nanobind;

namespace hubble::python {
namespace {

constexpr std::chrono::milliseconds patience{50};  // The time between two looks at Python's signals.

nb::object feedback(const char* name) { return nb::module_::import_("hubble._feedback").attr(name); }

template <class Wait>
bool without_gil(Wait wait) {
  PyThreadState* state = PyEval_SaveThread();
  const bool is_over = wait();
  try {
    PyEval_RestoreThread(state);
  } catch (const abi::__forced_unwind&) {
    // An interpreter that is ending kills a daemon thread here, and unwinding through nanobind would abort the process.
    for (;;) pause();
  }
  return is_over;
}

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

bool is_taken(Turns& turns) {
  std::stop_source impatience;
  impatience.request_stop();
  const ContextScope scope({.stop = impatience.get_token()});
  try {
    const Turn turn(turns);
  } catch (const Error&) {
    return true;
  }
  return false;
}

}  // namespace

// What the working threads have to say, until the waiting thread takes it to Python.
struct PythonContext::Inbox {
  std::optional<ProgressReport> latest() {
    const std::scoped_lock lock(mutex);
    return progress;
  }

  std::mutex mutex;
  std::vector<std::pair<Severity, std::string>> messages;
  std::optional<ProgressReport> progress;
};

PythonContext::PythonContext(std::optional<int> communicator, std::optional<int> gpu)
    : inbox_(std::make_shared<Inbox>()) {
  const auto on_message = [inbox = inbox_](Severity severity, const std::string& message) {
    const std::scoped_lock lock(inbox->mutex);
    inbox->messages.emplace_back(severity, message);
  };
  const auto on_progress = [inbox = inbox_](const std::optional<ProgressReport>& progress) {
    const std::scoped_lock lock(inbox->mutex);
    inbox->progress = progress;
  };
  context_ =
      call([&] { return Context({.communicator = communicator, .gpu = gpu, .feedback = {on_message, on_progress}}); });
}

void PythonContext::run(const std::function<void()>& work) {
  if (process_ != getpid()) check_inheritance();
  std::exception_ptr failure;
  ++calls_;
  try {
    wait_for(work);
  } catch (...) {
    failure = std::current_exception();
  }
  --calls_;
  pass_on_messages();
  if (failure) std::rethrow_exception(failure);
}

// A forked child has none of its parent's other threads, so what they had begun never ends there.
void PythonContext::check_inheritance() {
  if (calls_ > 0 || is_taken(context_->state().turns)) {
    throw Error(Fault::environment,
                "this process was forked while another thread or a viewer was using the snapshot; open it anew here, "
                "or fork when that work has ended");
  }
  process_ = getpid();
}

void PythonContext::wait_for(const std::function<void()>& work) {
  std::unique_lock turn(turn_, std::try_to_lock);
  while (!turn && !without_gil([&] { return turn.try_lock_for(patience); })) check_signals();

  std::future<void> done = start_errand(work);
  const auto has_ended = [&] { return done.wait_for(patience) == std::future_status::ready; };
  nb::object bar;
  std::exception_ptr interruption;
  while (!without_gil(has_ended)) {
    try {
      check_signals();
      if (const std::optional<ProgressReport> progress = inbox_->latest()) {
        if (!bar.is_valid()) bar = feedback("ProgressBar")(context_ ? context_->rank() : 0);
        bar.attr("show")(text_of(progress->task), progress->fraction, progress->seconds);
      }
    } catch (...) {  // The work borrows from the caller's stack, so it must end before anything is thrown.
      if (!interruption) interruption = std::current_exception();
    }
    if (interruption && context_) context_->cancel();
  }
  if (bar.is_valid()) bar.attr("close")();
  if (interruption) std::rethrow_exception(interruption);
  done.get();
}

void PythonContext::pass_on_messages() {
  std::vector<std::pair<Severity, std::string>> messages;
  {
    const std::scoped_lock lock(inbox_->mutex);
    messages.swap(inbox_->messages);
  }
  for (const auto& [severity, message] : messages) {
    feedback(severity == Severity::note ? "note" : "warn")(text_of(message));
  }
}

void bind_context(nb::module_& module) {
  nb::class_<PythonContext>(module, "Context")
      .def(nb::init<std::optional<int>, std::optional<int>>(), nb::arg("communicator") = nb::none(),
           nb::arg("gpu") = nb::none());
}

}  // namespace hubble::python
