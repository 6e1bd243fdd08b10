#include "atlas/sweep.hpp"

#include <algorithm>

#include "core/cancel.hpp"
#include "core/random.hpp"

namespace hubble::atlas {
namespace {

constexpr double surveyed_points = 2e6;  // Some hundreds of blocks, whose points are not read.

}  // namespace

Sweep::Sweep(const LayerSource& source, Portion portion) : source_(source), portion_(portion) {
  for (const Node* node : nodes_of(source.survey(surveyed_points))) {
    waiting_.push_back({*node, in_view_});
    in_picture_ += source.in_picture(*node, node->particles);
    in_view_ += static_cast<double>(node->particles);
  }
  std::ranges::reverse(waiting_);
}

// A cell belongs to the stretch in which it begins.
bool Sweep::may_begin_in_stretch(const Waiting& waiting) const {
  const double last = waiting.before + (waiting.node.is_real() ? 0 : static_cast<double>(waiting.node.particles - 1));
  return !portion_.by_cells || (last >= portion_.from * in_view_ && waiting.before < portion_.to * in_view_);
}

// Each cell rounds differently, so that a portion smaller than one particle a cell is still fair.
Item Sweep::slice_of(const Node& cell) {
  const double dither = Random(cell.first_row).uniform();
  const auto place = [&](double fraction) {
    return std::min(cell.count, static_cast<uint32_t>(fraction * cell.count + dither));
  };
  Item item = source_.item(cell);
  if (!slices_.contains(cell.part)) slices_.emplace(cell.part, item.contents->sliced(portion_.from, portion_.to));
  item.contents = &slices_.at(cell.part);
  item.node.place += place(portion_.from);
  item.node.count = place(portion_.to) - place(portion_.from);
  return item;
}

std::optional<Item> Sweep::next(const std::function<bool(const Node&)>& is_wanted) {
  const bool takes_whole_cells = portion_.by_cells || portion_ == Portion{};
  while (!waiting_.empty()) {
    const Waiting top = waiting_.back();
    waiting_.pop_back();
    if (!may_begin_in_stretch(top) || !source_.is_in_view(top.node)) continue;
    if (is_wanted && !is_wanted(top.node)) continue;
    if (top.node.is_real()) {
      const Item item = takes_whole_cells ? source_.item(top.node) : slice_of(top.node);
      if (item.node.count > 0) return item;
      continue;
    }
    cancellation_point();
    const std::vector<Node> children = read_children(source_.stock().atlas(), top.node);
    for (size_t i = children.size(); i-- > 0;)
      waiting_.push_back({children[i], top.before + static_cast<double>(children[i].first_row - top.node.first_row)});
  }
  return std::nullopt;
}

}  // namespace hubble::atlas
