#include "render/detail/kept_levels.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <thread>
#include <utility>

#include "core/cancel.hpp"
#include "core/log.hpp"
#include "core/priority.hpp"
#include "parallel/world.hpp"
#include "render/detail/merged_columns.hpp"

namespace hubble {
namespace {

using namespace std::chrono_literals;
using Built = std::shared_ptr<const GroupLevels>;

constexpr size_t sets_a_group = 3;
constexpr size_t coarsest_ratio = 64;

// Tells one input from another, without keeping its columns alive.
class Key {
 public:
  Key(const Group& group, const MergerInput& input)
      : numbers_{static_cast<double>(group.size()), static_cast<double>(input.merging),
                 static_cast<double>(input.values.size()), input.strews ? 1.0 : 0.0} {
    for (const Field& along : input.position) add(along);
    of_positions_ = columns_.size();
    for (const Field& along : input.residual) add(along);
    for (const Field* field : {&input.mass, &input.weight, &input.h}) add(*field);
    for (const Field& value : input.values) add(value);
    for (const RangeFilter& filter : input.filters) {
      add(filter.field);
      numbers_.insert(numbers_.end(), {filter.low, filter.high, filter.outside ? 1.0 : 0.0});
    }
  }

  bool operator==(const Key& other) const {
    const auto same_number = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    return std::ranges::equal(numbers_, other.numbers_, same_number) &&
           std::ranges::equal(columns_, other.columns_, same_column);
  }
  bool has_positions_of(const Key& other) const {
    return std::ranges::equal(std::span(columns_).first(of_positions_),
                              std::span(other.columns_).first(other.of_positions_), same_column);
  }
  bool is_expired() const { return std::ranges::any_of(columns_, &Weak::expired); }

 private:
  using Weak = std::weak_ptr<const Column>;

  static bool same_column(const Weak& a, const Weak& b) { return !a.owner_before(b) && !b.owner_before(a); }

  void add(const Field& field) {
    numbers_.insert(numbers_.end(), {static_cast<double>(field.terms().size()), field.offset()});
    for (const auto& [column, factor] : field.terms()) {
      columns_.emplace_back(column);
      numbers_.push_back(factor);
    }
  }

  std::vector<double> numbers_;
  std::vector<Weak> columns_;
  size_t of_positions_ = 0;
};

}  // namespace

struct KeptLevels::Entry {
  Key key;
  uint64_t used_in = 0;  // The frame.
  size_t bytes = 0;
  Built levels;                 // It stays null if they could not be built.
  std::future<Built> building;  // It is valid until they are taken from it.
  std::jthread builder;

  bool is_building(std::chrono::milliseconds patience = 0ms) const {
    return building.valid() && building.wait_for(patience) != std::future_status::ready;
  }
};

KeptLevels::KeptLevels() = default;

KeptLevels::~KeptLevels() {
  for (Entry& entry : entries_) entry.builder.request_stop();
}

auto KeptLevels::drop(Entries::iterator entry) -> Entries::iterator {
  if (!entry->is_building()) return entries_.erase(entry);
  entry->builder.request_stop();
  const auto next = std::next(entry);
  stopping_.splice(stopping_.end(), entries_, entry);
  return next;
}

void KeptLevels::begin_frame(const Detail& detail) {
  stopping_.remove_if([](const Entry& entry) { return !entry.is_building(); });
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const bool is_useless = entry->key.is_expired() || (entry->used_in < frame_ && entry->is_building());
    entry = is_useless ? drop(entry) : std::next(entry);
  }
  if (detail.count > 0) ++frame_;
}

// The sets that were used longest ago go first, but none that this frame uses. If that is not enough, the levels are
// set further apart.
bool KeptLevels::make_room(LevelsOrder& order, const Entry& wanted, const Detail& detail, int ranks_on_node) {
  size_t held = 0, kin = 0;
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const bool is_spare = entry->key.has_positions_of(wanted.key) && ++kin >= sets_a_group && entry->used_in < frame_;
    held += is_spare ? 0 : entry->bytes;
    entry = is_spare ? drop(entry) : std::next(entry);
  }
  const size_t limit = detail.memory > 0 ? detail.memory : (available_memory() / ranks_on_node + held) / 2;
  while (held + order.bytes() > limit && !entries_.empty() && entries_.back().used_in < frame_) {
    held -= entries_.back().bytes;
    drop(std::prev(entries_.end()));
  }
  while (held + order.bytes() > limit && order.ratio < coarsest_ratio) order.ratio *= 2;
  return held + order.bytes() <= limit;
}

void KeptLevels::build_in_background(Entry& entry, LevelsOrder order) {
  std::promise<Built> promise;
  entry.building = promise.get_future();
  entry.builder = std::jthread([this, threads = LocalContext::current().threads, order = std::move(order),
                                promise = std::move(promise)](std::stop_token stop) mutable {
    const ContextScope scope({.threads = threads, .stop = std::move(stop)});
    give_way_to_frames();
    Built built;
    World().attempt([&] {
      std::unique_lock lock(one_at_a_time_, std::defer_lock);
      while (!lock.try_lock_for(10ms)) cancellation_point();
      built = std::make_shared<const GroupLevels>(order);
    });
    order = {};
    promise.set_value(std::move(built));
  });
}

KeptLevels::Found KeptLevels::find(const Group& group, MergerInput input, const Detail& detail, int ranks_on_node) {
  Entry wanted{{group, input}};
  if (const auto found = std::ranges::find(entries_, wanted.key, &Entry::key); found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
  } else {
    if (!MergedColumns::can_hold(input, group.size())) return {};
    LevelsOrder order{std::move(input), {group.cells().begin(), group.cells().end()}, group.tree(), group.size()};
    if (!make_room(order, wanted, detail, ranks_on_node)) {
      note_once("merged levels do not fit in the memory that they may use, so a random subset stands in");
      return {};
    }
    wanted.bytes = order.bytes();
    gauge_.forget();
    if (detail.waits) wanted.levels = std::make_shared<const GroupLevels>(order);
    entries_.push_front(std::move(wanted));
    if (!detail.waits) build_in_background(entries_.front(), std::move(order));
  }
  Entry& entry = entries_.front();
  entry.used_in = frame_;
  while (detail.waits && entry.is_building(10ms)) cancellation_point();
  if (entry.is_building()) return {.is_coming = true};
  if (entry.building.valid()) entry.levels = entry.building.get();
  entry.bytes = entry.levels ? entry.levels->bytes() : 0;
  return {entry.levels};
}

}  // namespace hubble
