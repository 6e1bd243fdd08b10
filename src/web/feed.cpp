#include "web/feed.hpp"

#include <algorithm>

#include "web/composer.hpp"
#include "web/limits.hpp"

namespace hubble::web {

Feeds::Feeds(LiveView& live, std::function<bool()> size_is_free) : live_(live), size_is_free_(std::move(size_is_free)) {
  live_.set_listener([this] { wake(); });
}

Feeds::~Feeds() { live_.set_listener({}); }

void Feeds::wake() {
  const std::scoped_lock lock(mutex_);
  ++wakings_;
  woken_.notify_all();
}

void Feeds::acknowledge(uint64_t feed, const Receipt& receipt) {
  {
    const std::scoped_lock lock(mutex_);
    const auto found = pacers_.find(feed);
    if (found == pacers_.end()) return;
    if (leaving_ && leaving_->feed != feed) leaving_.reset();
    found->second.acknowledged(receipt, clock_.seconds());
  }
  wake();
}

void Feeds::leave(uint64_t feed) {
  const std::scoped_lock lock(mutex_);
  leaving_ = {feed, clock_.seconds()};
}

Audience Feeds::audience() const {
  constexpr double grace = 3;  // Seconds. A reload takes less, and another page answers a heartbeat in that time.
  const std::scoped_lock lock(mutex_);
  if (leaving_ && clock_.seconds() > leaving_->time + grace) return Audience::gone;
  return last_id_ > 0 ? Audience::present : Audience::awaited;
}

void Feeds::run(const Send& send) {
  struct Enrolment {
    Feeds& feeds;
    std::map<uint64_t, Pacer>::iterator entry;
    ~Enrolment() {
      const std::scoped_lock lock(feeds.mutex_);
      feeds.pacers_.erase(entry);
    }
  };
  std::unique_lock lock(mutex_);
  const Enrolment enrolment{*this, pacers_.try_emplace(++last_id_).first};
  lock.unlock();
  feed(enrolment.entry->first, enrolment.entry->second, send);
}

void Feeds::feed(uint64_t id, Pacer& pacer, const Send& send) {
  Composer composer(live_, id, size_is_free_);
  for (;;) {
    std::unique_lock lock(mutex_);
    const uint64_t seen = wakings_;
    const Pacer known = pacer;
    lock.unlock();

    const double now = clock_.seconds();
    if (live_.closed()) break;
    if (known.waiting_for(now) > limits::stall_time.count()) return;
    const bool is_free = now >= known.free_at();
    const std::string record = is_free ? composer.next(known.next_serial(), known.budget(), now) : "";

    lock.lock();
    if (record.empty()) {
      const double pause = std::min((is_free ? composer.due_at() : known.free_at()) - now, 1.0);
      woken_.wait_for(lock, std::chrono::duration<double>(pause), [&] { return wakings_ != seen; });
      continue;
    }
    pacer.sent(record.size(), clock_.seconds());
    lock.unlock();
    if (!send(record)) return;
  }
  send(composer.farewell());
}

}  // namespace hubble::web
