#if defined(HUBBLE_NEIGHBORS_DESCENT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_NEIGHBORS_DESCENT_INL
#undef HUBBLE_NEIGHBORS_DESCENT_INL
#else
#define HUBBLE_NEIGHBORS_DESCENT_INL
#endif

#include "space/neighbors/found-inl.hpp"
#include "space/neighbors/query.hpp"

HWY_BEFORE_NAMESPACE();
namespace hubble::space::HWY_NAMESPACE {

// The classic search for one point: nearer branch first, in a sphere that shrinks. It needs no guess.
class Descent {
 public:
  Descent(const Query& query, Found& found, Vec3 point, double radius)
      : query_(query), found_(found), point_(point), limit2_(radius * radius), trim_at_(query.neighbors) {
    found_.clear();
  }

  void search(const PointTree& tree) {
    if (tree.size() > 0 && away2(tree, tree.root()) < limit2_) enter(tree, tree.root());
  }

  Estimate estimate() {
    if (found_.size() < query_.neighbors) return {static_cast<float>(infinity), 0};
    return found_.estimate(query_.neighbors, limit2_);
  }

  void trim() {
    if (found_.size() >= query_.neighbors) limit2_ = found_.keep_nearest(query_.neighbors, limit2_);
    trim_at_ = 2 * query_.neighbors;
  }

 private:
  HWY_INLINE double away2(const PointTree& tree, Node node) const {
    return gap2<true>(tree.box(node), {point_, point_}, query_.space.side());
  }

  void enter(const PointTree& tree, Node node) {
    if (node.is_leaf()) {
      found_.add(tree.leaf(node.first), point_, query_.space.side(), limit2_);
      if (found_.size() >= trim_at_) trim();
      return;
    }
    const double left = away2(tree, tree.left(node)), right = away2(tree, tree.right(node));
    if (std::min(left, right) < limit2_) enter(tree, left <= right ? tree.left(node) : tree.right(node));
    if (std::max(left, right) < limit2_) enter(tree, left <= right ? tree.right(node) : tree.left(node));
  }

  const Query& query_;
  Found& found_;
  Vec3 point_;
  double limit2_;
  size_t trim_at_;
};

}  // namespace hubble::space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
