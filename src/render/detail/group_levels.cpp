#include "render/detail/group_levels.hpp"

#include <array>
#include <map>
#include <mutex>
#include <utility>

#include "core/progress.hpp"
#include "core/threads.hpp"
#include "levels/branch.hpp"
#include "levels/strewing.hpp"
#include "render/detail/merged_columns.hpp"

namespace hubble {
namespace {

using levels::Branch;

// Each block may have a few points more than its share, and a cell has only a few blocks above it.
size_t most_merged(const LevelsOrder& order) {
  return order.particles / (order.ratio - 1) + 2 * (order.input.values.size() + 1) * (4 * order.cells.size() + 16);
}

class Builder final : public levels::BlockStore {
 public:
  Builder(const LevelsOrder& order, std::vector<levels::Block>& blocks)
      : order_(order),
        tree_(*order.tree),
        columns_(order.input, order.particles, most_merged(order)),
        blocks_(blocks),
        progress_("merging particles", order.particles) {}

  // Threads take small branches, and one then joins those.
  Group build() && {
    if (!tree_.empty()) {
      std::vector<space::Node> tasks;
      find_tasks(tree_.root(), std::max(tree_.leaf_count() / (8 * thread_count()), 1U), tasks);
      std::vector<Branch> branches(tasks.size());
      parallel_for(tasks.size(), [&](size_t task, int) { branches[task] = branch_of(tasks[task]); });
      for (size_t task = 0; task < tasks.size(); ++task) built_[tasks[task].number] = std::move(branches[task]);
      if (Branch all = branch_of(tree_.root()); !all.empty()) std::move(all).finish(*this);
    }
    return std::move(columns_).finish();
  }

  levels::Points coarsen(const levels::Points& fine) override {
    return levels::coarsen(fine, order_.input.merging, order_.ratio);
  }
  uint64_t keep_points(const levels::Points& merged) override {
    if (!order_.input.strews) return columns_.add(merged);
    levels::Points strewn = merged;
    levels::strew(strewn.points);
    return columns_.add(strewn);
  }
  uint64_t keep_blocks(std::span<const levels::Block> siblings) override {
    const std::scoped_lock lock(mutex_);
    for (levels::Block block : siblings) {
      if (block.is_real()) block.count = order_.cells[block.place].count;  // Kernels read those that fail a cut too.
      blocks_.push_back(block);
    }
    return blocks_.size() - siblings.size();
  }

 private:
  void find_tasks(space::Node node, uint32_t most_leaves, std::vector<space::Node>& tasks) const {
    if (node.leaves() <= most_leaves) return tasks.push_back(node);
    find_tasks(tree_.left(node), most_leaves, tasks);
    find_tasks(tree_.right(node), most_leaves, tasks);
  }

  // Where the cuts leave few of a cell's particles, the first level is those themselves.
  Branch branch_of_cell(uint32_t number) {
    const Cell cell = order_.cells[number];
    progress_.advance(cell.count);
    levels::Points points = order_.input.points_of(cell, number);
    if (points.size() == 0 || points.size() * order_.ratio > cell.count) return {std::move(points), number, *this};
    std::array real{levels::block_of_cell(points)};
    real[0].place = number;
    levels::Block copy = levels::block_above(real, points);
    copy.place = keep_points(points);
    copy.first_child = keep_blocks(real);
    return {copy, std::move(points)};
  }

  Branch branch_of(space::Node node) {
    if (const auto found = built_.find(node.number); found != built_.end()) return std::move(found->second);
    if (node.is_leaf()) return branch_of_cell(node.first);
    Branch branch = branch_of(tree_.left(node));
    branch.join(branch_of(tree_.right(node)), *this);
    return branch;
  }

  const LevelsOrder& order_;
  const space::Tree& tree_;
  MergedColumns columns_;
  std::mutex mutex_;
  std::vector<levels::Block>& blocks_;
  std::map<uint32_t, Branch> built_;  // By the number of their node.
  Progress progress_;
};

}  // namespace

size_t LevelsOrder::bytes() const {
  return most_merged(*this) * MergedColumns::bytes_a_point(input) + 3 * cells.size() * sizeof(levels::Block);
}

GroupLevels::GroupLevels(const LevelsOrder& order) {
  merged_ = Builder(order, blocks_).build();
  bytes_ = merged_->size() * MergedColumns::bytes_a_point(order.input) + blocks_.size() * sizeof(levels::Block);
}

}  // namespace hubble
