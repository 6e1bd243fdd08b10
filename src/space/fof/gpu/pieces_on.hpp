// The steps of linking and numbering, on any Machine.
#pragma once

#include <algorithm>
#include <memory>

#include "core/progress.hpp"
#include "space/fof/gpu/links.hpp"
#include "space/fof/gpu_pieces.hpp"
#include "space/fof/linking.hpp"
#include "space/gpu/sorted_points.hpp"

namespace hubble::space::HUBBLE_TARGET {

// Sets a mark of 1 at each root of so many members, and 0 at all other places and at the one past the end.
template <class Machine>
void mark_large_pieces(Machine& machine, const uint32_t* roots, uint32_t count, uint64_t least_members,
                       uint32_t* marks) {
  machine.for_each(size_t{count} + 1, [=] HUBBLE_ON_GPU(size_t i) { marks[i] = i < count && roots[i] == i ? 1 : 0; });
  if (least_members <= 1) return;
  const typename Machine::Words sizes{marks};
  machine.for_each(count, [=] HUBBLE_ON_GPU(size_t i) {
    // Counting stops when there are enough, or the threads would queue at a large piece.
    if (roots[i] != i && sizes[roots[i]].load(std::memory_order_relaxed) < least_members)
      sizes[roots[i]].fetch_add(1, std::memory_order_relaxed);
  });
  machine.for_each(count, [=] HUBBLE_ON_GPU(size_t i) { marks[i] = marks[i] >= least_members ? 1 : 0; });
}

template <class Machine>
void hand_out_labels(Machine& machine, const uint32_t* roots, const uint32_t* marks_before, const uint32_t* order,
                     uint32_t count, int32_t* labels) {
  machine.for_each(count, [=] HUBBLE_ON_GPU(size_t i) {
    const uint32_t label = marks_before[roots[i]];
    labels[order[i]] = static_cast<int32_t>(marks_before[roots[i] + 1] > label ? int64_t{label} : no_group);
  });
}

template <class Machine>
class PiecesOn final : public GpuPieces {
 public:
  // The machine has been entered. The progress advances by one step a leaf.
  PiecesOn(Machine& machine, const SortedPoints& sorted, const Reach& reach, Progress& progress)
      : machine_(machine), order_(sorted.order.get()), count_(sorted.tree.size) {
    memory_ = machine.template allocate<uint32_t>(3 * size_t{count_} + 1 + sorted.tree.node_count());
    const ForestOn<Machine> forest{{scratch()}};
    uint32_t* const delegates = scratch() + count_ + 1;
    link_along_curve(machine, sorted.tree, reach, scratch());
    find_roots(machine, forest, count_, roots());
    find_delegates(machine, sorted.tree, roots(), delegates);
    for (size_t first = 0; first < count_; first += points_a_launch) {
      const size_t end = std::min<size_t>(first + points_a_launch, count_);
      link_some(machine, sorted.tree, reach, forest, roots(), delegates, first, end);
      progress.advance((end - first) / CurveTree::width);
    }
    find_roots(machine, forest, count_, roots());
  }

  void fetch_roots(std::span<uint32_t> to) override { download(roots(), to); }

  uint64_t number(uint64_t least_members) override {
    [[maybe_unused]] const auto scope = machine_.enter();
    mark_large_pieces(machine_, roots(), count_, least_members, scratch());
    machine_.sum_earlier(scratch(), size_t{count_} + 1);
    hand_out_labels(machine_, roots(), scratch(), order_, count_, labels());
    return machine_.value_at(scratch() + count_);
  }

  void fetch_labels(size_t first, std::span<int64_t> to) override { download(labels() + first, to); }

 private:
  // A launch takes some milliseconds, after which the work can be stopped.
  static constexpr size_t points_a_launch = size_t{1} << 24;

  uint32_t* roots() const { return memory_.get(); }
  int32_t* labels() const { return reinterpret_cast<int32_t*>(memory_.get() + count_); }
  uint32_t* scratch() const { return memory_.get() + 2 * size_t{count_}; }  // The parents, and later the marks.

  template <class From, class To>
  void download(const From* from, std::span<To> to) {
    [[maybe_unused]] const auto scope = machine_.enter();
    machine_.download(from, to.size(),
                      [&](size_t first, std::span<const From> run) { std::ranges::copy(run, &to[first]); });
  }

  Machine& machine_;
  const uint32_t* order_;
  uint32_t count_;
  std::shared_ptr<uint32_t> memory_;  // One allocation, since each takes longer than most steps do.
};

}  // namespace hubble::space::HUBBLE_TARGET
