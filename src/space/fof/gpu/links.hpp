// Links the points of a CurveTree, on any Machine. Each point looks for its friends among the points before it.
#pragma once

#include "space/fof/forest.hpp"
#include "space/fof/reach.hpp"
#include "space/gpu/curve_tree.hpp"

namespace hubble::space::HUBBLE_TARGET {

template <class Machine>
using ForestOn = Forest<typename Machine::Words>;

// Gives each point one of the last few as its parent, if one is a friend. Along the curve that is nearly all the
// linking that a dense core needs, and no two threads write to one place.
template <class Machine>
void link_along_curve(Machine& machine, const CurveTree& tree, const Reach& reach, uint32_t* parents) {
  machine.for_each(tree.size, [=] HUBBLE_ON_GPU(size_t i) {
    constexpr size_t tries = 4;
    const Position here = tree.points[i].at;
    size_t parent = i;
    for (size_t back = 1; back <= tries && back <= i && parent == i; ++back) {
      if (reach.distance2(tree.points[i - back].at, here) <= reach.limit2) parent = i - back;
    }
    parents[i] = static_cast<uint32_t>(parent);
  });
}

template <class Machine>
void find_roots(Machine& machine, ForestOn<Machine> forest, uint32_t count, uint32_t* roots) {
  machine.for_each(count, [=] HUBBLE_ON_GPU(size_t i) { roots[i] = forest.root_of(i); });
}

// A node's delegate is the root that all its points have, if there is one.
inline constexpr uint32_t no_delegate = ~0U;

template <class Machine>
void find_delegates(Machine& machine, const CurveTree& tree, const uint32_t* roots, uint32_t* delegates) {
  const auto of_points = [=] HUBBLE_ON_GPU(size_t first, size_t end) {
    bool are_alike = first < end;
    for (size_t i = first + 1; i < end && are_alike; ++i) are_alike = roots[i] == roots[first];
    return are_alike ? roots[first] : no_delegate;
  };
  fill_nodes(machine, tree, delegates, of_points,
             [] HUBBLE_ON_GPU(uint32_t left, uint32_t right) { return left == right ? left : no_delegate; });
}

// One lane's search for the friends of the point at `place`. The lanes of a warp read the same nodes and never part.
template <class Machine>
struct Seeker {
  using Warp = typename Machine::Warp;

  // It goes backward through the tree from the leaf of the warp's last point, and passes over the nodes whose points
  // are too far from every lane or already in its piece.
  template <bool wraps>
  HUBBLE_ON_GPU void seek(uint32_t last) {
    for (uint32_t node = tree.first_leaf + last / CurveTree::width; node != 0;) {
      const bool wants = reach.touches<wraps>(tree.boxes[node], spot) && !is_with(delegates[node]);
      if (Warp::any(wants)) {
        if (node < tree.first_leaf) {
          node = 2 * node + 1;
          continue;
        }
        if (wants) link_with_leaf<wraps>((node - tree.first_leaf) * CurveTree::width, delegates[node] != no_delegate);
      }
      node = (node >> Warp::lowest_bit(node)) - 1;
    }
  }

  HUBBLE_ON_GPU bool is_with(uint32_t delegate) {
    if (delegate == no_delegate) return false;
    if (delegate == root) return true;
    root = forest.root_of(root);
    return forest.root_of(delegate) == root;
  }

  template <bool wraps>
  HUBBLE_ON_GPU void link_with_leaf(uint32_t first, bool is_whole) {
    uint32_t friends = 0;
    HUBBLE_UNROLL
    for (uint32_t i = 0; i < CurveTree::width; ++i)
      friends |= (reach.distance2<wraps>(tree.points[first + i].at, spot.low) <= reach.limit2 ? 1U : 0U) << i;
    for (uint32_t known = first_roots[place]; friends != 0; friends = is_whole ? 0 : friends & (friends - 1)) {
      const uint32_t other = first + Warp::lowest_bit(friends);
      if (other >= place) break;
      if (first_roots[other] == known) continue;
      known = first_roots[other];
      root = forest.unite(root, known);
    }
  }

  const CurveTree& tree;
  const Reach& reach;
  ForestOn<Machine> forest;
  const uint32_t* first_roots;  // Those after the linking along the curve.
  const uint32_t* delegates;
  uint32_t place;
  Bounds spot{tree.points[place].at, tree.points[place].at};
  uint32_t root = first_roots[place];
};

template <class Machine>
void link_some(Machine& machine, const CurveTree& tree, const Reach& reach, ForestOn<Machine> forest,
               const uint32_t* first_roots, const uint32_t* delegates, size_t first, size_t end) {
  using Warp = typename Machine::Warp;
  machine.for_each_warp(first, end, 0, [=] HUBBLE_ON_GPU(size_t home, uint32_t lane, char* /*scratch*/) {
    // A lane past the end keeps in step by repeating the last point's work.
    const auto place_of = [&](uint32_t some) {
      return static_cast<uint32_t>(home + some < end ? home + some : end - 1);
    };
    Seeker<Machine> seeker{tree, reach, forest, first_roots, delegates, place_of(lane)};
    const uint32_t last = place_of(Warp::lanes - 1);
    Warp::any(reach.may_wrap(seeker.spot, tree.boxes[1])) ? seeker.template seek<true>(last)
                                                          : seeker.template seek<false>(last);
  });
}

}  // namespace hubble::space::HUBBLE_TARGET
