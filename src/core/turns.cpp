#include "core/turns.hpp"

#include "core/cancel.hpp"

namespace hubble {

Turn::Turn(Turns& turns) : turns_(turns) {
  std::unique_lock lock(turns.mutex_);
  turns.line_.push_back(this);
  if (!turns.passed_.wait(lock, LocalContext::current().stop, [&] { return turns.line_.front() == this; })) {
    turns.line_.remove(this);
    throw_if_cancelled();
  }
  number_ = ++turns.taken_;
}

Turn::~Turn() {
  const std::scoped_lock lock(turns_.mutex_);
  turns_.line_.pop_front();
  turns_.passed_.notify_all();
}

}  // namespace hubble
