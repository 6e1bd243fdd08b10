#include "atlas/page_cache.hpp"

#include <algorithm>
#include <utility>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace hubble::atlas {
namespace {

// glibc keeps what a page frees for the thread that made it. Readers and frames take turns at filling the cache, so the
// process would come to hold it twice.
void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

PageCache::~PageCache() {
  entries_.clear();
  return_free_memory();
}

void PageCache::set_capacity(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  capacity_ = bytes;
  make_room(0, Need::now);
}

void PageCache::begin_frame() {
  const std::scoped_lock lock(mutex_);
  ++frame_;
}

const PageCache::Place* PageCache::place_of(const Contents& contents, uint64_t block) const {
  const auto blocks = places_.find(contents.key());
  if (blocks == places_.end()) return nullptr;
  const auto place = blocks->second.find(block);
  return place == blocks->second.end() ? nullptr : &place->second;
}

Held PageCache::find(const Contents& contents, uint64_t block, Need need) {
  const std::scoped_lock lock(mutex_);
  const Place* place = place_of(contents, block);
  if (place == nullptr) return {};
  Entry& entry = *place->entry;
  if (need != Need::passing) {
    entry.uses = std::exchange(entry.frame, frame_) == frame_ ? entry.uses + 1 : 1;
    entries_.splice(entries_.end(), entries_, place->entry);
  }
  return {entry.page, place->cell};
}

bool PageCache::has(const Contents& contents, uint64_t block) const {
  const std::scoped_lock lock(mutex_);
  return place_of(contents, block) != nullptr;
}

PageCache::Entries::iterator PageCache::drop(Entries::iterator entry) {
  const Page& page = *entry->page;
  if (const auto blocks = places_.find(page.contents().key()); blocks != places_.end()) {
    for (const Page::Member& member : page.members()) {
      const auto place = blocks->second.find(member.number);
      if (place != blocks->second.end() && place->second.entry == entry) blocks->second.erase(place);
    }
    if (blocks->second.empty()) places_.erase(blocks);
  }
  taken_ -= page.bytes();
  dropped_ += page.bytes();
  return entries_.erase(entry);
}

// A page of which the frame uses little may go: those blocks then come back in a page with less waste.
bool PageCache::make_room(uint64_t bytes, Need need) {
  for (auto entry = entries_.begin(); taken_ + bytes > capacity_ && entry != entries_.end();) {
    const bool is_busy = entry->frame == frame_ && 2 * entry->uses >= entry->page->members().size();
    const bool must_stay = entry->page.use_count() > 1 || (need == Need::soon && is_busy);
    entry = must_stay ? std::next(entry) : drop(entry);
  }
  return need != Need::soon || taken_ + bytes <= capacity_;
}

std::shared_ptr<Page> PageCache::add(uint64_t bytes, Need need, const std::function<std::shared_ptr<Page>()>& make) {
  std::unique_lock lock(mutex_);
  if (!make_room(bytes, need)) return nullptr;
  taken_ += bytes;
  const bool has_dropped_much = dropped_ > std::max<uint64_t>(capacity_ / 8, 1 << 21);
  if (has_dropped_much) dropped_ = 0;
  lock.unlock();
  if (has_dropped_much) return_free_memory();
  std::shared_ptr<Page> page;
  try {
    page = make();
  } catch (...) {
    lock.lock();
    taken_ -= bytes;
    throw;
  }
  lock.lock();
  taken_ += page->bytes() - bytes;
  const std::span<const Page::Member> members = page->members();
  const auto entry = need == Need::passing ? entries_.insert(entries_.begin(), {page})
                                           : entries_.insert(entries_.end(), {page, frame_, members.size()});
  auto& blocks = places_[page->contents().key()];
  for (uint32_t cell = 0; cell < members.size(); ++cell) blocks[members[cell].number] = {entry, cell};
  return page;
}

}  // namespace hubble::atlas
