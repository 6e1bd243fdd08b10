// The merged levels of one group in memory, for one layer.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "dataset/group.hpp"
#include "levels/choice.hpp"
#include "render/detail/merger_input.hpp"
#include "space/tree.hpp"

namespace hubble {

// All that levels are built from. It stays valid whatever becomes of the group, so another thread may do the work.
struct LevelsOrder {
  MergerInput input;
  std::vector<Cell> cells;
  std::shared_ptr<const space::Tree> tree;
  size_t particles = 0;
  size_t ratio = levels::points_a_merger;  // Of the counts of one level and the next.

  size_t bytes() const;  // At most what the levels will take.
};

// The `place` of a real block is a cell of the group itself, and that of any other is a cell of merged().
class GroupLevels final : public levels::BlockTree {
 public:
  explicit GroupLevels(const LevelsOrder& order);  // It reports its progress, and may be cancelled.

  bool empty() const { return blocks_.empty(); }  // No particle adds to the layer.
  const Group& merged() const { return *merged_; }
  size_t bytes() const { return bytes_; }

  uint64_t root() const override { return blocks_.size() - 1; }
  const levels::Block& block(uint64_t number) const override { return blocks_[number]; }

 private:
  std::vector<levels::Block> blocks_;
  std::optional<Group> merged_;
  size_t bytes_ = 0;
};

}  // namespace hubble
