#include "hubble/context.hpp"

#include "core/error.hpp"
#include "core/reporter.hpp"
#include "core/terminal.hpp"
#include "hubble/context_state.hpp"

namespace hubble {

Context::Context(ContextOptions options) : state_(std::make_shared<State>()) {
  World& world = state_->world;
  if (options.communicator) world = World::of_communicator(*options.communicator);
  world.together([&] {
    if (options.threads < 0) throw usage_error("a context cannot have {} threads; give 0 or more", options.threads);
    if (options.gpu && *options.gpu < 0) throw usage_error("there is no GPU {}; they count from 0", *options.gpu);
  });
  Feedback& feedback = options.feedback;
  if (!feedback.on_message) feedback.on_message = terminal_feedback("hubble").on_message;
  if (!world.is_master()) feedback.on_message = nullptr;
  state_->local = {.reporter = std::make_shared<Reporter>(std::move(feedback)),
                   .threads = options.threads > 0 ? options.threads : world.default_threads(),
                   .gpu = options.gpu};
}

int Context::rank() const { return state_->world.rank(); }
int Context::ranks() const { return state_->world.size(); }

void Context::cancel() const {
  const std::scoped_lock lock(state_->stop_mutex);
  state_->stop.request_stop();
}

void Context::State::call(const std::function<void()>& work) {
  const std::scoped_lock alone(call_mutex);
  const ContextScope scope(local);
  {
    const std::scoped_lock lock(stop_mutex);
    stop = {};
    LocalContext::current().stop = stop.get_token();
  }
  try {
    const Turn turn(turns);
    work();
  } catch (...) {
    throw as_error(std::current_exception());
  }
}

}  // namespace hubble
