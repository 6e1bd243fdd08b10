#include "atlas/stock.hpp"

#include <algorithm>
#include <map>

#include "core/log.hpp"
#include "core/memory.hpp"
#include "core/threads.hpp"
#include "dataset/highres.hpp"
#include "dataset/left_out.hpp"

namespace hubble::atlas {
namespace {

// The rest of the memory is for the trees, the sample, the maps and what the allocator wastes.
constexpr double share_of_pages = 0.7;
constexpr uint64_t rows_dealt = 16384;       // So that reads are not short.
constexpr uint64_t most_to_merge = 1 << 21;  // For one page. It takes some tenths of a second.

void warn_of_odd_values(const Atlas& atlas, size_t part, std::span<const std::string> quantities) {
  for (const std::string& quantity : quantities) {
    const std::vector<std::string> sources = sources_of(quantity);
    for (const io::atlas::Column& column : atlas.layout().parts[part].columns) {
      if (column.is_finite || std::ranges::count(sources, column.quantity.name) == 0) continue;
      note_once("{}: particles whose {} is not finite are left out", atlas.info().path, column.quantity.name);
    }
  }
}

}  // namespace

std::vector<PageInUse> by_page(std::span<const Held> blocks) {
  std::vector<PageInUse> pages;
  std::unordered_map<const Page*, size_t> places;
  for (const Held& held : blocks) {
    const auto [place, is_new] = places.try_emplace(held.page.get(), pages.size());
    if (is_new) pages.push_back({held.page});
    pages[place->second].cells.push_back(held.cell);
  }
  for (PageInUse& page : pages) std::ranges::sort(page.cells);
  return pages;
}

void for_each_page(size_t count, const std::function<void(size_t)>& body) {
  parallel_for(count, [&](size_t index, int) {
    const ContextScope scope(LocalContext::current());
    if (count > 1) set_thread_count(1);
    body(index);
  });
}

Stock::Stock(World world, std::shared_ptr<const Atlas> atlas, std::optional<Confines> confines)
    : world_(std::move(world)), atlas_(std::move(atlas)), confines_(confines) {
  world_.together([&] {
    for (size_t part = 0; part < atlas_->info().parts.size(); ++part) trees_.emplace_back(*atlas_, part);
  });
  for (const io::atlas::PartLayout& part : atlas_->layout().parts) {
    if (may_be_highres(part.family, part.type)) lightest_dark_mass_ = std::min(lightest_dark_mass_, part.lightest);
  }
}

void Stock::set_memory(uint64_t bytes) {
  if (asked_memory_ == bytes) return;
  asked_memory_ = bytes;
  if (bytes == 0) bytes = world_.reduced(available_memory() / 2 / world_.ranks_on_node(), Reduction::min);
  room_ = static_cast<uint64_t>(share_of_pages * static_cast<double>(bytes));
  cache_.set_capacity(room_);
}

void Stock::set_marks(const Marks& marks) {
  if (marks.stamp() == marked_.stamp) return;
  const bool are_any = !marks.empty() && marks.match_or_warn(atlas_->info());
  marked_ = {are_any ? std::make_shared<const IdSet>(marks.ids()) : nullptr, marks.stamp()};
}

void Stock::begin_frame() {
  cache_.begin_frame();
  for (Tree& tree : trees_) tree.trim(std::max<uint64_t>(room_ / 16 / trees_.size(), 1 << 20));
}

std::vector<size_t> Stock::parts_for(const Query& query) const {
  check_number_of_cuts(query.selection);
  if (confines_ && query.selection.highres && query.selection.cuts.size() == Selection::most_cuts)
    throw usage_error("a region of an atlas leaves room for one cut less with highres; drop a cut");
  const SnapshotInfo& info = atlas_->info();
  const std::vector<std::string> needed = with_cut_quantities(query.quantities, query.selection);
  std::vector<size_t> parts;
  std::vector<Lack> lacks;
  for (const Part* part : parts_in(info, query.selection)) {
    const auto lacked = std::ranges::find_if(needed, [&](const std::string& name) { return !serves(*part, name); });
    if (lacked != needed.end()) {
      lacks.push_back({part, part->family, *lacked});
      continue;
    }
    parts.push_back(part - info.parts.data());
    warn_of_odd_values(*atlas_, parts.back(), needed);
  }
  report_left_out(info, lacks, !parts.empty(), confines_.has_value());
  return parts;
}

bool Stock::takes_all(const Selection& selection, size_t part) const {
  const io::atlas::PartLayout& about = atlas_->layout().parts[part];
  return selection.cuts.empty() && !confines_ &&
         (!takes_only_highres(selection, about.family, about.type) || about.heaviest <= lightest_dark_mass_);
}

bool Stock::has_means(size_t part, const std::string& quantity) const {
  if (!formula_in(quantity).empty()) return false;
  return std::ranges::all_of(sources_of(quantity), [&](const std::string& source) {
    return source != "mass" && source != "h" && atlas_->has_means(part, source);
  });
}

int Stock::owner(const Node& node) const {
  return static_cast<int>((node.is_real() ? node.first_row / rows_dealt : node.number) % world_.size());
}

std::vector<Order> orders_for(std::span<const Item> items, uint64_t most_bytes) {
  struct Open {
    size_t order = 0;
    uint64_t bytes = 0;
    uint64_t to_merge = 0;
  };
  std::vector<Order> orders;
  std::map<const Contents*, Open> open;
  for (const Item& item : items) {
    const auto [entry, is_new] = open.try_emplace(item.contents);
    Open& last = entry->second;
    if (is_new || last.bytes + item.bytes() > most_bytes || last.to_merge > most_to_merge) {
      last = {orders.size()};
      orders.push_back({*item.contents});
    }
    orders[last.order].nodes.push_back(item.node);
    last.bytes += item.bytes();
    if (item.contents->form() == Form::built) last.to_merge += item.node.particles;
  }
  for (Order& order : orders) std::ranges::sort(order.nodes, {}, &Node::place);
  return orders;
}

std::vector<Held> Stock::fetch(std::span<const Item> items, PageCache::Need need, DrawingProgress* progress) {
  std::vector<Held> held(items.size());
  std::vector<Item> missing;
  uint64_t bytes = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    held[i] = cache_.find(*items[i].contents, items[i].node.number, need);
    if (held[i] && progress != nullptr) progress->advance(items[i].node.particles);
    if (held[i]) continue;
    missing.push_back(items[i]);
    bytes += items[i].bytes();
  }
  const uint64_t for_each_thread = std::max<uint64_t>(bytes / (4 * thread_count()), 1 << 18);
  const std::vector<Order> orders = orders_for(missing, std::min(largest_page(), for_each_thread));
  std::vector<std::shared_ptr<Page>> pages(orders.size());
  for_each_page(orders.size(), [&](size_t i) {
    pages[i] = orders[i].fill(*atlas_, cache_, need);
    if (progress == nullptr) return;
    for (const Node& node : orders[i].nodes) progress->advance(node.particles);
  });
  std::map<std::pair<size_t, uint64_t>, Held> read;  // By part and block.
  for (const std::shared_ptr<Page>& page : pages) {
    for (uint32_t cell = 0; cell < page->members().size(); ++cell)
      read[{page->contents().part(), page->members()[cell].number}] = {page, cell};
  }
  for (size_t i = 0; i < items.size(); ++i) {
    if (!held[i]) held[i] = read.at({items[i].node.part, items[i].node.number});
  }
  return held;
}

}  // namespace hubble::atlas
