#include "live/backlog.hpp"

#include <algorithm>

#include "core/local_context.hpp"
#include "core/log.hpp"
#include "live/task_queue.hpp"

namespace hubble {
namespace {

bool is_command(const Task& task) { return task.kind == Task::Kind::command; }

// Whoever waits for the answer may look at the messages next, so the message comes first.
void report_and_refuse(Task& task, const Error& error) {
  if (error.fault() == Fault::bug) throw error;
  report(error.fault() == Fault::cancelled ? Severity::note : Severity::error, error.what());
  task.refuse(error);
}

// A gesture that was made while a job looked for a centre or an axis was aimed at the old picture, and must not spoil
// what the job has found.
void spare_findings(Task& gesture, const Viewpoint& before, const Viewpoint& after) {
  gesture.change = [change = std::move(gesture.change), has_center = after.center != before.center,
                    has_rotation = after.rotation != before.rotation](Session& session, Source& source) {
    const Viewpoint found = session.settings.camera;
    change(session, source);
    if (has_center) session.settings.camera.center = found.center;
    if (has_rotation) session.settings.camera.rotation = found.rotation;
  };
}

}  // namespace

Backlog::Backlog(Session session, Source& source, LiveState& state)
    : source_(source), state_(state), confirmed_(session), session_(std::move(session)) {}

Backlog::~Backlog() {
  for (std::deque<Task>* tasks : {&unconfirmed_, &waiting_}) {
    for (Task& task : *tasks) task.refuse(closed_error());
  }
}

void Backlog::add(Task task) {
  if (is_command(task) && waiting_.size() >= TaskQueue::most_tasks) return task.refuse(busy_error());
  waiting_.push_back(std::move(task));
}

// A front end knows of the sizes that it sent itself, and has to be told of the others.
void Backlog::adopt(Session next, Task::Kind cause) {
  if (cause == Task::Kind::command && next.settings.size != session_.settings.size) {
    state_.post(&LiveState::Contents::size, next.settings.size);
  }
  session_ = std::move(next);
  trial_.reset();
}

bool Backlog::apply(Task task) {
  trial_.reset();
  Session next = session_;
  try {
    task.change(next, source_);
  } catch (...) {
    report_and_refuse(task, as_error(std::current_exception()));
    return false;
  }
  const bool goes_on = next.controls.playing == session_.controls.playing &&
                       next.controls.trip.has_value() == session_.controls.trip.has_value();
  if (!is_command(task) && next.settings == session_.settings && goes_on) return false;
  adopt(std::move(next), task.kind);
  unconfirmed_.push_back(std::move(task));
  return true;
}

bool Backlog::apply_waiting() {
  bool has_effect = false;
  while (!waiting_.empty() && !waiting_.front().job) {
    if (to_take_singly_ > 0) {
      if (!unconfirmed_.empty() && (is_command(unconfirmed_.back()) || is_command(waiting_.front()))) break;
      --to_take_singly_;
    }
    Task task = std::move(waiting_.front());
    waiting_.pop_front();
    has_effect |= apply(std::move(task));
  }
  return has_effect;
}

bool Backlog::try_waiting() {
  if (waiting_.empty()) return false;
  if (!trial_) trial_ = {session_};
  bool has_effect = false;
  const Hush hush;
  for (; trial_->tried < waiting_.size(); ++trial_->tried) {
    const Task& task = waiting_[trial_->tried];
    if (task.job) continue;
    try {
      Session next = trial_->session;
      task.change(next, source_);
      has_effect |= next.settings != trial_->session.settings;
      trial_->session = std::move(next);
    } catch (const Error&) {
      continue;  // It is refused when its turn comes, if it fails then too.
    }
  }
  return has_effect;
}

const Task* Backlog::begin_job() {
  if (waiting_.empty() || !waiting_.front().job || unconfirmed_commands() > 0) return nullptr;
  confirm(batch());  // Gestures that never stop must not keep a job waiting.
  return &waiting_.front();
}

bool Backlog::finish_job(Session result, std::string answer) {
  for (size_t i = 0; trial_ && i < trial_->tried; ++i) {
    if (!is_command(waiting_[i])) spare_findings(waiting_[i], session_.settings.camera, result.settings.camera);
  }
  Task& task = unconfirmed_.emplace_back(std::move(waiting_.front()));
  waiting_.pop_front();
  task.job = nullptr;
  task.result = std::move(answer);
  task.change = [result](Session& session, Source&) { session = result; };  // It is the first after the confirmed one.
  const bool is_new = result.settings != session_.settings;
  adopt(std::move(result), task.kind);
  return is_new;
}

void Backlog::fail_job(const Error& error) {
  report_and_refuse(waiting_.front(), error);
  waiting_.pop_front();
  trial_.reset();
}

void Backlog::refuse_waiting_jobs(const Error& error, bool spare_first) {
  for (size_t i = waiting_.size(); i-- > (spare_first ? 1 : 0);) {
    if (!waiting_[i].job) continue;
    report_and_refuse(waiting_[i], error);
    waiting_.erase(waiting_.begin() + static_cast<ptrdiff_t>(i));
    trial_.reset();
  }
}

size_t Backlog::unconfirmed_commands() const { return std::ranges::count_if(unconfirmed_, is_command); }

Backlog::Batch Backlog::batch() const { return {unconfirmed_.size(), unconfirmed_commands(), session_}; }

void Backlog::confirm(Batch batch) {
  confirmed_ = std::move(batch.session);
  for (; batch.tasks > 0; --batch.tasks, unconfirmed_.pop_front()) {
    unconfirmed_.front().answer.set_value(std::move(unconfirmed_.front().result));
  }
}

void Backlog::take_back(const Batch& batch, const Error& error) {
  const bool was_cancelled = error.fault() == Fault::cancelled;
  const bool is_culprit_known = was_cancelled || batch.commands == 0 || batch.tasks == 1;
  adopt(confirmed_, batch.commands > 0 ? Task::Kind::command : Task::Kind::gesture);
  to_take_singly_ = is_culprit_known ? to_take_singly_ : to_take_singly_ + batch.tasks;
  if (is_culprit_known && batch.commands == 0) report(Severity::error, error.what());
  for (; !unconfirmed_.empty(); unconfirmed_.pop_back()) {
    Task& task = unconfirmed_.back();
    if (!is_culprit_known || unconfirmed_.size() > batch.tasks || (was_cancelled && !is_command(task))) {
      waiting_.push_front(std::move(task));
    } else if (is_command(task)) {
      report_and_refuse(task, error);
    }
  }
}

void Backlog::return_to(Settings settings) {
  confirmed_.settings = std::move(settings);
  adopt(confirmed_, Task::Kind::command);
  for (; !unconfirmed_.empty(); unconfirmed_.pop_back()) waiting_.push_front(std::move(unconfirmed_.back()));
}

}  // namespace hubble
