#include "dataset/group.hpp"

#include <algorithm>
#include <cmath>

#include "card/array.hpp"
#include "core/error.hpp"
#include "core/threads.hpp"
#include "space/cells.hpp"

namespace hubble {

Group::Group(Family family, int type, Origin origin, std::vector<Cell> cells, Buffer<uint32_t> order)
    : family_(family), type_(type), origin_(std::move(origin)), cells_(std::move(cells)), order_(std::move(order)) {
  for (const Cell& cell : cells_) size_ += cell.count;
}

std::span<const uint32_t> Group::order_from_card() const { return order_on_card_->on_host(); }

const Field& Group::field(std::string_view name) const {
  const auto found = fields_.find(name);
  HUBBLE_CHECK(found != fields_.end(), "{} is not loaded", name);
  return found->second.field;
}

void Group::set(const std::string& name, Field field) {
  forget_what_follows_from(name);
  fields_.insert_or_assign(name, Kept{std::move(field)});
}

void Group::set(const std::string& name, Buffer<float> values_by_slot) {
  set(name, column_of(std::move(values_by_slot)));
}

Field Group::column_of(Buffer<float> values_by_slot) const {
  HUBBLE_CHECK(values_by_slot.size() == size_, "{} values for {} slots", values_by_slot.size(), size_);
  return Field(std::make_shared<const Column>(std::move(values_by_slot), cells_));
}

Buffer<uint32_t> Group::slots_in_file_order() const {
  Buffer<uint32_t> slots(size_);
  const std::span<const uint32_t> places = order();
  parallel_ranges(size_, 1 << 16, [&](size_t begin, size_t end, int) {
    for (size_t slot = begin; slot < end; ++slot) slots[places[slot]] = static_cast<uint32_t>(slot);
  });
  return slots;
}

void Group::set_in_file_order(const std::string& name, ScaledFloats values_of_kept) {
  constexpr size_t grain = 1 << 16;
  const std::span<const float> floats = values_of_kept.floats.span();
  const float first = floats.empty() ? 0 : floats[0];
  std::vector<char> varies((size_ + grain - 1) / grain);
  parallel_ranges(size_, grain, [&](size_t begin, size_t end, int) {
    const auto part = floats.subspan(begin, end - begin);
    varies[begin / grain] = std::ranges::any_of(part, [&](float value) { return value != first; }) ? 1 : 0;
  });
  if (std::ranges::count(varies, 1) == 0 && values_of_kept.doubles.empty()) {
    set(name, Field(std::ldexp(double{first}, values_of_kept.exponent)));
  } else {
    set(name, field_of(values_of_kept.at(order()), cells_));
  }
}

void Group::drop_if(const std::function<bool(std::string_view name)>& is_dropped) {
  std::vector<std::string> names;
  for (const auto& entry : fields_) {
    if (is_dropped(entry.first)) names.push_back(entry.first);
  }
  for (const std::string& name : names) drop(name);
}

void Group::drop(std::string_view name) {
  if (const auto found = fields_.find(name); found != fields_.end()) fields_.erase(found);
  forget_what_follows_from(name);
}

void Group::set_derived(const std::string& name, Field field, std::vector<std::string> sources,
                        const Observer& observer) {
  fields_.insert_or_assign(name, Kept{std::move(field), std::move(sources), observer});
}

bool Group::has_derived(std::string_view name, const Observer& observer) const {
  const auto found = fields_.find(name);
  return found != fields_.end() && found->second.observer == observer;
}

void Group::forget_what_follows_from(std::string_view name) {
  if (tree_ && std::ranges::count(position_names, name) + std::ranges::count(residual_names, name) > 0) tree_.reset();
  std::erase_if(fields_, [&](const auto& entry) { return std::ranges::count(entry.second.sources, name) > 0; });
}

Box Group::bounds(size_t cell) const { return positions().bounds(cell); }

void Group::keep_tree(std::span<const uint16_t> turns) { tree_ = make_tree(turns); }

std::shared_ptr<const space::Tree> Group::tree() const {
  return tree_ ? tree_ : make_tree(std::vector<uint16_t>(cells_.size()));
}

std::shared_ptr<const space::Tree> Group::make_tree(std::span<const uint16_t> turns) const {
  HUBBLE_CHECK(turns.size() == cells_.size(), "{} turns for {} cells", turns.size(), cells_.size());
  const auto bounds_of = [at = positions()](uint32_t cell) { return at.bounds(cell); };
  return std::make_shared<const space::Tree>(space::tree_of_cells(turns, bounds_of));
}

Box Group::bounds() const {
  if (tree_) return tree_->bounds();
  Box box;
  for (size_t cell = 0; cell < cells_.size(); ++cell) box.include(bounds(cell));
  return box;
}

Group::Positions::Positions(const Group& group) {
  for (size_t axis = 0; axis < 3; ++axis) {
    high_[axis] = &group.field(position_names[axis]);
    if (group.has(residual_names[0])) low_[axis] = &group.field(residual_names[axis]);
  }
}

Group::Positions::Positions(const std::array<Field, 3>& high, const std::array<Field, 3>* low) {
  for (size_t axis = 0; axis < 3; ++axis) {
    high_[axis] = &high[axis];
    if (low != nullptr) low_[axis] = &(*low)[axis];
  }
}

Box Group::Positions::bounds(size_t cell) const {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    const Interval high = high_[axis]->bounds(cell);
    const Interval low = low_[axis] == nullptr ? Interval{} : low_[axis]->bounds(cell);
    box.low[axis] = high.low + low.low;
    box.high[axis] = high.high + low.high;
  }
  return box;
}

}  // namespace hubble
