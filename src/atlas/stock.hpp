// What a rank has of an atlas: the trees, and the pages of its share of the blocks.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "analysis/marks.hpp"
#include "atlas/fetcher.hpp"
#include "atlas/page_cache.hpp"
#include "parallel/world.hpp"
#include "render/drawing_progress.hpp"

namespace hubble::atlas {

// A block in some form. The contents must outlive it.
struct Item {
  const Contents* contents = nullptr;
  Node node;

  uint64_t bytes() const { return node.count * contents->bytes_a_point(); }
};

// Orders for pages of at most so many bytes, or of one block. They keep the items' order as far as they can.
std::vector<Order> orders_for(std::span<const Item> items, uint64_t most_bytes);

// The blocks among some that one page holds.
struct PageInUse {
  std::shared_ptr<Page> page;
  std::vector<uint32_t> cells;  // Rising.
};
std::vector<PageInUse> by_page(std::span<const Held> blocks);

// A parallel loop, inside which loops are serial.
void for_each_page(size_t count, const std::function<void(size_t)>& body);

// Nothing here is collective, except the constructor and set_memory(). One thread at a time may use it.
class Stock {
 public:
  Stock(World world, std::shared_ptr<const Atlas> atlas, std::optional<Confines> confines = {});

  void set_memory(uint64_t bytes);  // 0 for this rank's share of half of what is free.
  void set_marks(const Marks& marks);

  const World& world() const { return world_; }
  const Atlas& atlas() const { return *atlas_; }
  const Tree& tree(size_t part) const { return trees_[part]; }
  PageCache& cache() { return cache_; }
  uint64_t room() const { return room_; }  // For pages. It is the same on all ranks.
  void begin_frame();

  // The parts that a query takes. Those that lack a quantity are left out with a note, or an error if all do.
  std::vector<size_t> parts_for(const Query& query) const;
  bool takes_all(const Selection& selection, size_t part) const;
  bool has_means(size_t part, const std::string& quantity) const;  // Whether the stored merged points serve for it.
  Contents contents(size_t part, Form form, const Query& query) const {
    return {*atlas_, part, form, query, marked_, confines_};
  }
  const std::optional<Confines>& confines() const { return confines_; }
  bool may_hold(const Box& box) const { return !confines_ || confines_->touches(box); }
  uint64_t stamp_of_marks() const { return marked_.stamp; }
  double lightest_dark_mass() const { return lightest_dark_mass_; }

  // Neighbouring blocks go to different ranks, so that all have a fair share of any view.
  int owner(const Node& node) const;
  bool owns(const Node& node) const { return owner(node) == world_.rank(); }

  uint64_t largest_page() const { return std::min<uint64_t>(room_ / 512, 1 << 26); }
  // Each item's points, which are read now unless they are held. The progress counts real particles.
  std::vector<Held> fetch(std::span<const Item> items, PageCache::Need need, DrawingProgress* progress = nullptr);

 private:
  World world_;
  std::shared_ptr<const Atlas> atlas_;
  std::optional<Confines> confines_;
  std::deque<Tree> trees_;
  double lightest_dark_mass_ = infinity;
  Marked marked_;
  std::optional<uint64_t> asked_memory_;
  uint64_t room_ = 0;
  PageCache cache_;
};

}  // namespace hubble::atlas
