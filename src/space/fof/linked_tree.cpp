#include "space/fof/linked_tree.hpp"

#include <cstddef>
#include <ranges>
#include <vector>

#include "core/cancel.hpp"
#include "core/threads.hpp"
#include "space/fof/leaf_friends.hpp"

namespace hubble::space {
namespace {

static_assert(offsetof(Label, mass) == 0);

constexpr uint32_t leaves_a_task = 512;

uint32_t first_place(Node node) { return node.first * Leaf::width; }

// A node is linked by linking each of its branches, and then the one with the other. That ends early at nodes that are
// smaller than the linking length, and at pairs of whole nodes that are already in one piece.
struct Linker {
  void link_within(Node node) const {
    if (reach.covers(tree.box(node), tree.box(node))) return make_whole(node);
    if (node.is_leaf()) return link_leaf(node);
    link_within(tree.left(node));
    link_within(tree.right(node));
    link_branches(node);
  }

  void link_branches(Node node) const {
    if (reach.touches(tree.box(tree.left(node)), tree.box(tree.right(node))))
      link_between(tree.left(node), tree.right(node));
    note_if_whole(node);
  }

  // For a node whose points already have their roots as parents.
  void find_whole_nodes(Node node) const {
    if (!node.is_leaf()) {
      find_whole_nodes(tree.left(node));
      find_whole_nodes(tree.right(node));
      return note_if_whole(node);
    }
    const uint32_t first = first_place(node), end = first + tree.leaf(node.first).size();
    uint32_t place = first;
    while (place < end && forest.parent_of(place) == forest.parent_of(first)) ++place;
    is_whole[node.number] = place == end;
  }

  void make_whole(Node node) const {
    for (uint32_t place = first_place(node); place < node.end * Leaf::width; ++place)
      forest.set_parent(place, first_place(node));
    std::fill_n(is_whole + node.number, 2 * node.leaves() - 1, true);
  }

  void note_if_whole(Node node) const { is_whole[node.number] = are_one(tree.left(node), tree.right(node)); }

  bool are_one(Node a, Node b) const {
    return is_whole[a.number] && is_whole[b.number] && forest.root_of(first_place(a)) == forest.root_of(first_place(b));
  }

  void link_leaf(Node node) const {
    const Leaf& leaf = tree.leaf(node.first);
    std::array<LeafMask, Leaf::width> friends;
    const LeafMask used = pair_up(leaf, tree.box(node), leaf, tree.box(node), reach, friends);
    const uint32_t first = first_place(node);
    LeafMask sociable = 0;
    for (uint32_t i = 0; i < Leaf::width; ++i) forest.set_parent(first + i, first + i);
    for_each_bit(used, [&](uint32_t i) { sociable |= friends[i] & ~(1U << i); });
    while (sociable != 0) {
      const uint32_t lowest = std::countr_zero(sociable);
      LeafMask done = 0;
      for (LeafMask waiting = 1U << lowest; waiting != 0; waiting &= ~done) {
        const uint32_t i = std::countr_zero(waiting);
        forest.set_parent(first + i, first + lowest);
        done |= 1U << i;
        waiting |= friends[i];
      }
      sociable &= ~done;
      is_whole[node.number] = done == used;
    }
  }

  // The boxes of the two nodes touch.
  void link_between(Node a, Node b) const {
    if (is_whole[a.number] && is_whole[b.number]) {
      if (are_one(a, b)) return;
      if (reach.covers(tree.box(a), tree.box(b)))
        return static_cast<void>(forest.unite(first_place(a), first_place(b)));
    }
    if (a.leaves() < b.leaves()) std::swap(a, b);
    if (a.is_leaf()) return link_leaves(a, b);
    if (a.leaves() > leaves_a_task) cancellation_point();
    const Node left = tree.left(a), right = tree.right(a);
    const bool left_touches = reach.touches(tree.box(left), tree.box(b));
    const bool right_touches = reach.touches(tree.box(right), tree.box(b));
    if (left_touches) link_between(left, b);
    if (right_touches) link_between(right, b);
  }

  void link_leaves(Node a, Node b) const {
    std::array<LeafMask, Leaf::width> friends;
    const LeafMask paired = pair_up(tree.leaf(a.first), tree.box(a), tree.leaf(b.first), tree.box(b), reach, friends);
    if (paired == 0) return;
    const auto unite_all = [&](uint32_t place, Node leaf, LeafMask others) {
      if (is_whole[leaf.number]) others = 1;
      for_each_bit(others, [&](uint32_t i) {
        if (forest.parent_of(first_place(leaf) + i) != place) place = forest.unite(place, first_place(leaf) + i);
      });
    };
    if (is_whole[b.number]) return unite_all(first_place(b), a, paired);
    if (!is_whole[a.number])
      return for_each_bit(paired, [&](uint32_t i) { unite_all(first_place(a) + i, b, friends[i]); });
    LeafMask reached = 0;
    for_each_bit(paired, [&](uint32_t i) { reached |= friends[i]; });
    unite_all(first_place(a), b, reached);
  }

  const PointTree& tree;
  Reach reach;
  Forest<LinkedTree::Links> forest;
  bool* is_whole;
};

// The branches that one thread links alone, and the nodes above them, level by level from the root.
struct LinkingTasks {
  struct Branch {
    Node node;
    bool is_linked;  // Within itself, by a GPU.
  };

  LinkingTasks(const Tree& tree, std::span<const Node> linked) { add(tree, linked, {tree.root(), false}, 0); }

  void add(const Tree& tree, std::span<const Node> linked, Branch branch, size_t level) {
    const Node node = branch.node;
    const auto next = std::ranges::lower_bound(linked, node.first, {}, &Node::first);
    const bool holds_linked = !branch.is_linked && next != linked.end() && next->first < node.end;
    if (holds_linked && next->number == node.number) branch.is_linked = true;
    if (node.leaves() <= leaves_a_task && (branch.is_linked || !holds_linked)) return branches.push_back(branch);
    levels.resize(std::max(levels.size(), level + 1));
    levels[level].push_back(branch);
    for (const Node child : {tree.left(node), tree.right(node)})
      add(tree, linked, {child, branch.is_linked}, level + 1);
  }

  std::vector<Branch> branches;
  std::vector<std::vector<Branch>> levels;
};

// Calls body(place, index) for each point, on many threads.
template <class Body>
void for_each_place(const Leaf* leaves, size_t leaf_count, Body body) {
  parallel_ranges(leaf_count, 4096, [&](size_t begin, size_t end, int) {
    for (size_t leaf = begin; leaf < end; ++leaf) {
      for (size_t i = 0, size = leaves[leaf].size(); i < size; ++i)
        body(static_cast<uint32_t>(leaf * Leaf::width + i), leaves[leaf].labels[i].index);
    }
  });
}

}  // namespace

LinkedTree::LinkedTree(PointTree tree, const Reach& reach, std::span<const Node> linked, Progress& progress)
    : tree_(std::move(tree)), is_whole_(tree_.node_count()) {
  if (tree_.empty()) return;
  links_ = {&tree_.leaf(0)};
  const Linker linker{tree_, reach, {links_}, is_whole_.data()};
  const LinkingTasks tasks(tree_, linked);
  parallel_for(tasks.branches.size(), [&](size_t i, int) {
    const auto& [node, is_linked] = tasks.branches[i];
    is_linked ? linker.find_whole_nodes(node) : linker.link_within(node);
    progress.advance(node.leaves());
  });
  for (const std::vector<LinkingTasks::Branch>& level : tasks.levels | std::views::reverse) {
    parallel_for(level.size(), [&](size_t i, int) {
      level[i].is_linked ? linker.note_if_whole(level[i].node) : linker.link_branches(level[i].node);
    });
  }
  measure_pieces();
}

// A link that is not below its own place marks a root, so roots can count their members while others still seek them.
void LinkedTree::measure_pieces() {
  parallel_ranges(tree_.leaf_count(), 4096, [&](size_t begin, size_t end, int) {
    uint32_t last_root = 0,
             members = 0;  // Those of a run are added at once, or the threads would queue at a large piece.
    const auto add_run = [&] {
      if (members > 0) links_[last_root].fetch_add(std::exchange(members, 0), std::memory_order_relaxed);
    };
    for (size_t leaf = begin; leaf < end; ++leaf) {
      for (uint32_t place = leaf * Leaf::width, last = place + tree_.leaf(leaf).size(); place < last; ++place) {
        uint32_t root = root_of(place);
        if (root == place) continue;
        while (root_of(root) != root) root = root_of(root);
        links_[place].store(root, std::memory_order_relaxed);
        if (root != last_root) add_run();
        last_root = root;
        ++members;
      }
    }
    add_run();
  });
}

Buffer<uint32_t> LinkedTree::take_roots() && {
  const size_t leaf_count = tree_.leaf_count();
  static_cast<Tree&>(tree_) = {};  // The nodes make room for the result.
  Buffer<uint32_t> roots(tree_.size());
  for_each_place(links_.leaves, leaf_count, [&](uint32_t place, uint32_t index) { roots[index] = root_of(place); });
  *this = {};
  return roots;
}

}  // namespace hubble::space
