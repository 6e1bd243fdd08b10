// The pages that a rank holds, within a number of bytes. All of it is safe on any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "atlas/page.hpp"

namespace hubble::atlas {

// Where a block's points are. A page stays in memory while anyone holds it.
struct Held {
  std::shared_ptr<Page> page;
  uint32_t cell = 0;

  explicit operator bool() const { return page != nullptr; }
};

class PageCache {
 public:
  enum class Need {
    now,      // Room is made at any cost to other pages.
    passing,  // The same for a pass over more than fits. Its pages go first, so that they do not drive out all others.
    soon,     // It must not cost the present frame a page that is mostly in use.
  };

  ~PageCache();

  void set_capacity(uint64_t bytes);
  void begin_frame();

  // Unless the need is passing, a page that is found counts as used.
  Held find(const Contents& contents, uint64_t block, Need need = Need::now);
  bool has(const Contents& contents, uint64_t block) const;

  // Makes room for so many bytes, and keeps the page that make() gives. It is null if there is no room.
  std::shared_ptr<Page> add(uint64_t bytes, Need need, const std::function<std::shared_ptr<Page>()>& make);

 private:
  struct Entry {
    std::shared_ptr<Page> page;
    uint64_t frame = 0;  // The last that used it,
    size_t uses = 0;     // and how many of its blocks.
  };
  using Entries = std::list<Entry>;
  struct Place {
    Entries::iterator entry;
    uint32_t cell = 0;
  };

  const Place* place_of(const Contents& contents, uint64_t block) const;
  bool make_room(uint64_t bytes, Need need);
  Entries::iterator drop(Entries::iterator entry);

  mutable std::mutex mutex_;
  uint64_t capacity_ = 0;
  uint64_t taken_ = 0;    // Also by the pages that are being made.
  uint64_t dropped_ = 0;  // Since free memory was last returned to the system.
  uint64_t frame_ = 0;
  Entries entries_;                                                    // The first is the next to go.
  std::map<std::string, std::unordered_map<uint64_t, Place>> places_;  // By the key of the contents, and the block.
};

}  // namespace hubble::atlas
