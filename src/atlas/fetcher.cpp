#include "atlas/fetcher.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/cancel.hpp"
#include "core/priority.hpp"
#include "core/threads.hpp"

namespace hubble::atlas {

std::shared_ptr<Page> Order::fill(const Atlas& atlas, PageCache& cache, PageCache::Need need) const {
  uint64_t points = 0;
  for (const Node& node : nodes) points += node.count;
  return cache.add(points * contents.bytes_a_point(), need, [&] { return contents.make_page(atlas, nodes); });
}

void Fetcher::add(std::vector<Order> orders) {
  if (orders.empty()) return;
  const std::scoped_lock lock(mutex_);
  std::ranges::move(orders, std::back_inserter(waiting_));
  // Readers mostly wait for the disk, so even one core gains from two.
  const size_t threads = yields_ ? thread_count() : std::clamp(thread_count(), 2, 8);
  while (threads_.size() < threads) threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  changed_.notify_all();
}

void Fetcher::withdraw() {
  const std::scoped_lock lock(mutex_);
  waiting_.clear();
}

bool Fetcher::is_making(const Contents& contents, uint64_t block) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(begun_, [&](const Order& order) {
    return order.contents.key() == contents.key() && std::ranges::count(order.nodes, block, &Node::number) > 0;
  });
}

void Fetcher::wait(double seconds) const {
  const Stopwatch watch;
  const auto is_done = [&] { return waiting_.empty() && begun_.empty(); };
  while (watch.seconds() < seconds) {
    cancellation_point();
    std::unique_lock lock(mutex_);
    const std::chrono::duration<double> nap(std::min(0.01, seconds - watch.seconds()));
    if (changed_.wait_for(lock, nap, is_done)) return;
  }
}

bool Fetcher::take_news() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return std::exchange(lacked_room_, false);
}

void Fetcher::work(const std::stop_token& stop) {
  if (yields_) give_way_to_frames();
  const ContextScope scope({.stop = stop});
  const Interruptible section;
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested()) {
    begun_.splice(begun_.begin(), waiting_, waiting_.begin());
    const auto order = begun_.begin();
    lock.unlock();
    bool had_room = true;
    std::exception_ptr failure;
    try {
      had_room = order->fill(atlas_, cache_, PageCache::Need::soon) != nullptr;
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    begun_.erase(order);
    lacked_room_ |= !had_room;
    if (failure) failure_ = failure;
    if (failure || !had_room) waiting_.clear();
    changed_.notify_all();
  }
}

}  // namespace hubble::atlas
