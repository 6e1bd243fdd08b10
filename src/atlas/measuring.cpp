#include "atlas/measuring.hpp"

#include <algorithm>

#include "core/cancel.hpp"

namespace hubble::atlas {
namespace {

constexpr uint64_t fewest_for_stand_ins = 1 << 20;  // Fewer particles are read in some milliseconds.

Region region_of(const Node& node) { return {node.box, node.most_density, node.particles}; }

// One pass over the blocks that a quest enters.
class Pass {
 public:
  Pass(Stock& stock, const Query& query, const Quest& quest, const Pager::Visit& visit)
      : stock_(stock), query_(query), quest_(quest), visit_(visit), most_bytes_(quest.promise ? 0 : stock.room() / 3) {}

  void walk(size_t part, bool with_stand_ins) {
    real_ = &contents_.emplace_back(stock_.contents(part, Form::real, query_));
    const std::optional<Form> form = with_stand_ins ? form_of_stand_ins(part) : std::nullopt;
    stand_in_ = form ? &contents_.emplace_back(stock_.contents(part, *form, query_)) : nullptr;
    const Tree& tree = stock_.tree(part);
    walk(tree.block(tree.root()));
  }

  void end_turn() {
    const std::vector<Held> held = stock_.fetch(items_, need_);
    std::vector<PageInUse> pages = by_page(held);
    std::vector<SelectedGroup> chosen(pages.size());
    for_each_page(pages.size(), [&](size_t i) { chosen[i] = choose(*pages[i].page); });
    std::unordered_map<const Page*, const SelectedGroup*> of_page;
    for (size_t i = 0; i < pages.size(); ++i) of_page[pages[i].page.get()] = &chosen[i];
    std::vector<PagedCell> cells;
    for (size_t i = 0; i < held.size(); ++i) {
      const auto& [page, cell] = held[i];
      cells.push_back({of_page[page.get()], cell, items_[i].node.first_row, page->members()[cell].multiplicity,
                       page->contents().form() == Form::merged});
    }
    visit_(cells, std::exchange(rows_, 0));
    if (!quest_.promise) need_ = PageCache::Need::passing;  // If another turn follows, they do not all fit.
    most_bytes_ = std::min(std::max(most_bytes_, 2 * bytes_), stock_.room() / 3);
    items_.clear();
    bytes_ = 0;
  }

 private:
  std::optional<Form> form_of_stand_ins(size_t part) const {
    const auto is_served = [&](const std::string& name) { return name == "mass" || stock_.has_means(part, name); };
    if (stock_.takes_all(query_.selection, part) && std::ranges::all_of(query_.quantities, is_served))
      return Form::merged;
    const bool may_sample = quest_.stand_ins == StandIns::any || (quest_.stand_ins == StandIns::rough &&
                                                                  query_.selection.cuts.empty() && !stock_.confines());
    return may_sample ? std::optional(Form::sampled) : std::nullopt;
  }

  SelectedGroup choose(Page& page) const {
    Query query = query_;
    if (page.contents().form() == Form::merged) query.selection = {};
    SelectedGroup chosen = page.choose(query, stock_.lightest_dark_mass());
    for (size_t i = 0; i < chosen.fields.size(); ++i) {
      if (query.quantities[i] == "mass") chosen.fields[i] = page.scaled_up(chosen.fields[i]);
    }
    return chosen;
  }

  void walk(const Node& node) {
    const Region region = region_of(node);
    if (!stock_.may_hold(node.box) || (quest_.enters && !quest_.enters(region))) {
      rows_ += node.particles;
    } else if (node.is_real() || (stand_in_ != nullptr && quest_.takes_stand_in(region))) {
      take({node.is_real() ? real_ : stand_in_, node});
    } else {
      cancellation_point();
      std::vector<Node> children = read_children(stock_.atlas(), node);
      if (quest_.promise)
        std::ranges::stable_sort(children, std::greater{}, [&](const Node& n) { return quest_.promise(region_of(n)); });
      for (const Node& child : children) walk(child);
    }
  }

  void take(const Item& item) {
    rows_ += item.node.particles;
    if (!stock_.owns(item.node)) return;
    items_.push_back(item);
    bytes_ += item.bytes();
    if (bytes_ >= most_bytes_) end_turn();
  }

  Stock& stock_;
  const Query& query_;
  const Quest& quest_;
  const Pager::Visit& visit_;
  std::deque<Contents> contents_;
  const Contents* real_ = nullptr;  // Of the part in hand.
  const Contents* stand_in_ = nullptr;
  PageCache::Need need_ = PageCache::Need::now;
  uint64_t most_bytes_;

  // Of this turn.
  std::vector<Item> items_;
  uint64_t bytes_ = 0;
  uint64_t rows_ = 0;
};

// It reads only the cells that can still widen the box.
void include_confined(const Stock& stock, const Node& node, Box& box) {
  const bool is_within = glm::min(box.low, node.box.low) == box.low && glm::max(box.high, node.box.high) == box.high;
  if (is_within || !stock.may_hold(node.box)) return;
  cancellation_point();
  if (!node.is_real()) {
    for (const Node& child : read_children(stock.atlas(), node)) include_confined(stock, child, box);
    return;
  }
  Page page(stock.atlas(), stock.contents(node.part, Form::real, {}), {&node, 1});
  const SelectedGroup chosen = page.choose({}, 0);
  const Group::Positions positions = page.group().positions();
  for (size_t slot = 0; slot < node.count; ++slot) {
    if (chosen.passes(slot)) box.include(positions[slot]);
  }
}

}  // namespace

uint64_t MeasuringPager::check(const Query& query) const {
  uint64_t particles = 0;
  for (const size_t part : stock_.parts_for(query)) particles += stock_.atlas().info().parts[part].count;
  return particles;
}

void MeasuringPager::for_each_turn(const Query& query, const Quest& quest, const Visit& visit) {
  stock_.begin_frame();
  const std::vector<size_t> parts = [&] {
    const Hush hush;
    return stock_.parts_for(query);
  }();
  Pass pass(stock_, query, quest, visit);
  for (const size_t part : parts)
    pass.walk(part, quest.takes_stand_in && stock_.atlas().info().parts[part].count > fewest_for_stand_ins);
  pass.end_turn();
}

Box MeasuringPager::bounds(const Selection& selection) const {
  if (!stock_.confines()) return bounds_of_roots(selection);
  const SnapshotInfo& info = stock_.atlas().info();
  Box box;
  for (const Part* part : parts_in(info, selection)) {
    const Tree& tree = stock_.tree(part - info.parts.data());
    include_confined(stock_, tree.block(tree.root()), box);
  }
  return box;
}

Box MeasuringPager::bounds_of_roots(const Selection& selection) const {
  const SnapshotInfo& info = stock_.atlas().info();
  Box box;
  for (const Part* part : parts_in(info, selection)) {
    const Tree& tree = stock_.tree(part - info.parts.data());
    box.include(tree.block(tree.root()).box);
  }
  return box;
}

}  // namespace hubble::atlas
