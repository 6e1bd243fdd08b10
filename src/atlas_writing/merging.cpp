#include "atlas_writing/merging.hpp"

#include <cmath>
#include <map>

#include "atlas_writing/merged_rows.hpp"
#include "atlas_writing/sorting.hpp"
#include "core/cancel.hpp"
#include "levels/branch.hpp"

namespace hubble::atlas_writing {
namespace {

using levels::Block;
using levels::Branch;
using levels::Points;

constexpr uint64_t largest_crown = largest_cell;
constexpr uint64_t lone_parents = 8;  // Those with one child, on the way to a small root.

// Each parent has a quarter of its children's points, or a few more.
uint64_t most_merged(uint64_t points, uint64_t leaves) {
  return points / (levels::points_a_merger - 1) + 3 * (leaves + lone_parents);
}

Rows set_aside(uint64_t& rows, uint64_t count) { return {std::exchange(rows, rows + count), count}; }

// Writes the blocks of one bucket, or those above the buckets, into the rows that were set aside for them.
class Store final : public levels::BlockStore {
 public:
  Store(const Draft& draft, const Population& population, Rows blocks, Rows merged)
      : rows_(draft, population), blocks_(blocks), merged_(merged) {}

  MergedRows& rows() { return rows_; }

  Branch branch_of(const SortedCell& cell) {
    cancellation_point();
    Points points = rows_.read_real(cell.rows);
    beneath_[{true, cell.rows.first}] = {cell.rows.first, rows_.most_density(points)};
    return {std::move(points), cell.rows.first, *this};
  }

  Branch branch_of(const StoredBlock& top, std::vector<levels::Point> points) {
    cancellation_point();
    beneath_[key_of(top)] = {top.first_row, top.most_density};
    if (top.is_real()) return {top, rows_.read_real({top.place, top.count})};
    rows_.read_merged_values({top.place, top.count});
    return {top, {std::move(points)}};
  }

  StoredBlock completed(const Block& block) {
    const Beneath beneath = beneath_.extract(key_of(block)).mapped();
    return {block, beneath.first_row, beneath.most_density};
  }

  Points coarsen(const Points& fine) override {
    const levels::Clusters clusters =
        levels::cluster(fine.points, std::max<size_t>(fine.size() / levels::points_a_merger, 1));
    Points coarse = levels::merge(fine, clusters, levels::Merging::mean);
    rows_.merge_values(fine, clusters, coarse);
    return coarse;
  }

  uint64_t keep_points(const Points& merged) override {
    const uint64_t first = take(merged_, merged.size());
    rows_.write_merged(first, merged);
    return first;
  }

  uint64_t keep_blocks(std::span<const Block> siblings) override {
    const uint64_t first = take(blocks_, siblings.size());
    std::vector<StoredBlock> blocks;
    for (const Block& block : siblings) blocks.push_back(completed(block));
    beneath_[{false, first}] = {blocks[0].first_row,
                                std::ranges::max(blocks, {}, &StoredBlock::most_density).most_density};
    rows_.write_blocks(first, std::move(blocks));
    return first;
  }

 private:
  struct Beneath {
    uint64_t first_row = 0;
    double most_density = -infinity;
  };
  using Key = std::pair<bool, uint64_t>;

  static Key key_of(const Block& block) { return {block.is_real(), block.is_real() ? block.place : block.first_child}; }

  static uint64_t take(Rows& free, uint64_t count) {
    HUBBLE_CHECK(count <= free.count, "{} rows are wanted, and {} are left", count, free.count);
    return std::exchange(free, {free.first + count, free.count - count}).first;
  }

  MergedRows rows_;
  Rows blocks_;  // What is left of each.
  Rows merged_;
  std::map<Key, Beneath> beneath_;  // For the blocks that have no row yet.
};

// Follows the cuts of a tree that halves its leaves. `leaf_of` rises from item to item, from `first` to below `end`.
template <class LeafOf, class BranchOf>
Branch join_by_halves(Rows items, uint64_t first, uint64_t end, LeafOf leaf_of, BranchOf branch_of, Store& store) {
  if (items.count <= 1) return items.count == 0 ? Branch() : branch_of(items.first);
  const uint64_t halfway = first + (end - first) / 2;
  uint64_t left = end - first == 1 ? items.count / 2 : 0;
  while (end - first > 1 && left < items.count && leaf_of(items.first + left) < halfway) ++left;
  Branch branch = join_by_halves({items.first, left}, first, std::max(halfway, first + 1), leaf_of, branch_of, store);
  branch.join(join_by_halves({items.first + left, items.count - left}, halfway, end, leaf_of, branch_of, store), store);
  return branch;
}

}  // namespace

void lay_out_levels(Population& population) {
  io::atlas::PartLayout& layout = population.layout;
  layout.merged.clear();
  for (const Array& array : layout.arrays) {
    if (array.is_floating()) layout.merged.push_back({array.name, array.type, array.width});
  }
  const double side = largest(population.extent.box.size());
  if (population.extent.mass_sizes.most * layout.count > largest_float) layout.merged[1].type = io::Scalar::f64;
  if (side > 0x1p100 || (side > 0 && side < 0x1p-80)) layout.merged[2].type = io::Scalar::f64;
  layout.densest = {layout.merged[0], layout.merged[3]};
  layout.merged.push_back({names::spreads, layout.merged[2].type});

  layout.merged_rows = layout.block_rows = 0;
  uint64_t in_crowns = 0;
  for (Bucket& bucket : population.buckets) {
    bucket.blocks = set_aside(layout.block_rows, 2 * most_cells_in(bucket) + lone_parents);
    bucket.merged = set_aside(layout.merged_rows, most_merged(bucket.rows.count, most_cells_in(bucket)));
    bucket.crown = set_aside(in_crowns, std::min(bucket.rows.count, largest_crown));
  }
  layout.block_rows += 2 * population.buckets.size() + lone_parents + 1;
  layout.merged_rows += most_merged(in_crowns, population.buckets.size());
}

uint64_t scratch_bytes(const Population& population) {
  return population.buckets.back().crown.end() * sizeof(levels::Point);
}

// The points that wait for their neighbours at each level of the tree, and the copies that joining makes.
uint64_t bytes_to_merge(const Population& population) {
  uint64_t values = 0;
  for (const Array& array : population.layout.arrays) values += array.width;
  return 8 * largest_cell * (sizeof(levels::Point) + sizeof(double) * values);
}

Crown merge_bucket(const Draft& draft, const Population& population, const Bucket& bucket, uint64_t scratch_offset) {
  const std::vector<SortedCell> cells = cells_of(draft, population, bucket);
  Store store(draft, population, bucket.blocks, bucket.merged);
  Branch branch = join_by_halves(
      {0, cells.size()}, 0, leaves_in(bucket), [&](size_t k) { return cells[k].leaf; },
      [&](size_t k) { return store.branch_of(cells[k]); }, store);
  const auto [top, points] = std::move(branch).top(store);
  HUBBLE_CHECK(points.size() <= bucket.crown.count, "{} points are left of a bucket", points.size());
  draft.put_items<levels::Point>(scratch_offset, bucket.crown.first, points.points);
  return {store.completed(top), store.rows().is_finite()};
}

void join_buckets(const Draft& draft, Population& population, std::span<const Crown> crowns, uint64_t scratch_offset) {
  io::atlas::PartLayout& layout = population.layout;
  const Bucket& last = population.buckets.back();
  const uint64_t root = layout.block_rows - 1;
  Store store(draft, population, {last.blocks.end(), root - last.blocks.end()},
              {last.merged.end(), layout.merged_rows - last.merged.end()});
  const auto leaf_of = [&](size_t k) { return population.buckets[k].leaf; };
  const auto branch_of = [&](size_t k) {
    const Rows points{population.buckets[k].crown.first, crowns[k].block.count};
    return store.branch_of(crowns[k].block, draft.items<levels::Point>(scratch_offset, points));
  };
  Branch branch = join_by_halves({0, crowns.size()}, 0, population.leaves, leaf_of, branch_of, store);
  // Readers find the root in the last row.
  StoredBlock moved = draft.items<StoredBlock>(layout.blocks_offset, {std::move(branch).finish(store), 1})[0];
  moved.check = io::atlas::checksum(moved, layout.group, root);
  draft.put_items<StoredBlock>(layout.blocks_offset, root, {&moved, 1});

  for (io::atlas::Column& column : layout.columns) {
    const size_t place = store.rows().place_of(column);
    column.is_finite = std::ranges::all_of(
        crowns, [&](const Crown& crown) { return place >= crown.is_finite.size() || crown.is_finite[place] != 0; });
  }
}

}  // namespace hubble::atlas_writing
