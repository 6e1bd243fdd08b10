#if defined(HUBBLE_NEIGHBORS_SWEEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_NEIGHBORS_SWEEP_INL
#undef HUBBLE_NEIGHBORS_SWEEP_INL
#else
#define HUBBLE_NEIGHBORS_SWEEP_INL
#endif

#include <span>
#include <vector>

#include "core/cancel.hpp"
#include "space/neighbors/descent-inl.hpp"
#include "space/neighbors/vicinity-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hubble::space::HWY_NAMESPACE {

// Smooths the particles of one small branch after another. Its guesses decide only how long that takes.
class Sweep {
 public:
  static constexpr uint32_t most_leaves = 6;  // Of a branch.

  Sweep(const Query& query, const PointTree& tree, std::span<Estimate> estimates)
      : query_(query),
        tree_(tree),
        estimates_(estimates),
        vicinity_(query.space, tree, query.neighbors),
        widening_(1.03 + 0.75 / std::sqrt(query.neighbors)),
        radius_a_side_(0.25 * std::cbrt(query.neighbors)) {}

  void smooth(Node branch) {
    cancellation_point();
    waiting_.clear();
    const double radius = radius_a_side_ * enlist(branch) / (3 * branch.leaves());
    serve(waiting_, tree_.box(branch), margin * widening_ * radius, 0);
  }

 private:
  static constexpr double margin = 1.25;  // A vicinity reaches so much farther than a typical first try.
  static constexpr int most_rounds = 5;

  struct Waiting {
    Point point;
    double guess;  // The radius to try next. It is 0 before the first try.
  };

  // Returns the sum of the sides of the leaves' boxes.
  double enlist(Node node) {
    if (!node.is_leaf()) {
      const double left = enlist(tree_.left(node));
      return left + enlist(tree_.right(node));
    }
    const Leaf& leaf = tree_.leaf(node.first);
    for (size_t i = 0, size = leaf.size(); i < size; ++i) waiting_.push_back({leaf.point(i), 0});
    const Vec3 sides = tree_.box(node).size();
    return sides.x + sides.y + sides.z;
  }

  // One vicinity serves most of the particles. Those that need a longer reach then get one round themselves alone.
  void serve(std::span<Waiting> some, const Box& box, double reach, int round) {
    if (round == most_rounds || some.size() < 2 || !(reach > 0 && reach < infinity)) {
      for (const Waiting& one : some) descend(one.point);
    } else if (vicinity_.move_to(box, reach)) {
      size_t left = 0;
      for (Waiting one : some) {
        if (!settle(one, reach)) some[left++] = one;
      }
      serve(some.first(left), box_of(some.first(left)), 1.3 * margin * reach, round + 1);
    } else {
      // The reach may be far too long here. If it is not, half of the particles have fewer leaves round them.
      for (const std::span<Waiting> half : {some.first(some.size() / 2), some.subspan(some.size() / 2)}) {
        descend(half[0].point);
        serve(half.subspan(1), box_of(half.subspan(1)), margin * widening_ * last_radius_, round + 1);
      }
    }
  }

  static Box box_of(std::span<const Waiting> some) {
    Box box;
    for (const Waiting& one : some) box.include(one.point.position());
    return box;
  }

  // Tries a sphere a little larger than the last particle's, and then larger ones. False if the reach is too short.
  bool settle(Waiting& one, double reach) {
    const Vec3 point = one.point.position(), side = query_.space.side();
    one.guess = std::max(one.guess, std::min(widening_ * last_radius_, reach));
    const std::span<const Vicinity::Place> places = vicinity_.shortlist(point, one.guess);
    last_radius_ = places.empty() ? reach : one.guess;  // The next search need not wait for the doubles.
    if (places.empty()) return false;
    vicinity_.wraps() ? found_.assign<true>(tree_, places, point, side)
                      : found_.assign<false>(tree_, places, point, side);
    estimates_[one.point.label.index] = found_.estimate(query_.neighbors, infinity);
    return true;
  }

  void descend(const Point& point) {
    Descent descent(query_, found_, point.position(), infinity);
    descent.search(tree_);
    const Estimate estimate = descent.estimate();
    estimates_[point.label.index] = estimate;
    last_radius_ = 2.0 * estimate.h;
  }

  const Query& query_;
  const PointTree& tree_;
  std::span<Estimate> estimates_;
  Vicinity vicinity_;
  Found found_;
  double widening_;
  double radius_a_side_;  // The radius that holds K particles, over the side of a leaf.
  std::vector<Waiting> waiting_;
  double last_radius_ = infinity;
};

}  // namespace hubble::space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
