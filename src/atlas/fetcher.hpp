// Threads that make pages in the background, in the order in which they are wanted.
#pragma once

#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "atlas/page_cache.hpp"

namespace hubble::atlas {

// The blocks of one page that is yet to be made.
struct Order {
  Contents contents;
  std::vector<Node> nodes;

  // The page, which the cache now has too. It is null if there is no room.
  std::shared_ptr<Page> fill(const Atlas& atlas, PageCache& cache, PageCache::Need need) const;
};

class Fetcher {
 public:
  // With `yields`, its threads get only the time that the others leave.
  Fetcher(const Atlas& atlas, PageCache& cache, bool yields) : atlas_(atlas), cache_(cache), yields_(yields) {}

  void add(std::vector<Order> orders);
  void withdraw();  // The orders that have not been begun.
  bool is_making(const Contents& contents, uint64_t block) const;
  void wait(double seconds) const;  // Until all orders are done, at the most. It is a cancellation point.

  // Whether an order has found no room since the last call. If one has failed, this throws its error.
  bool take_news();

 private:
  void work(const std::stop_token& stop);

  const Atlas& atlas_;
  PageCache& cache_;
  bool yields_;
  mutable std::mutex mutex_;
  mutable std::condition_variable_any changed_;
  std::list<Order> waiting_, begun_;
  bool lacked_room_ = false;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;  // They start with the first order, and end before the rest is destroyed.
};

}  // namespace hubble::atlas
