// The particles that a search has found near a point, and the vector loops over them.
#if defined(HUBBLE_NEIGHBORS_FOUND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_NEIGHBORS_FOUND_INL
#undef HUBBLE_NEIGHBORS_FOUND_INL
#else
#define HUBBLE_NEIGHBORS_FOUND_INL
#endif

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "space/neighbors/spline-inl.hpp"
#include "space/point_tree.hpp"
#include "space/selection-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hubble::space::HWY_NAMESPACE {

// From some of a leaf's particles.
template <bool wraps, class D>
HWY_INLINE Vec<D> distance2(D tag, const Leaf& leaf, size_t first, Vec3 point, Vec3 side) {
  Vec<D> sum = Zero(tag);
  for (int axis = 0; axis < 3; ++axis)
    sum = add_distance2<wraps>(sum, LoadU(tag, &leaf.at[axis][first]), Set(tag, point[axis]), Set(tag, side[axis]));
  return sum;
}

// As Space::gap2(), in this instruction set.
template <bool wraps>
HWY_INLINE double gap2(const Box& box, const Box& around, Vec3 side) {
  const CappedTag<double, 1> one;
  auto sum = Zero(one);
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
    sum = add_gap2<wraps>(one, sum, Set(one, box.low[axis] - around.high[axis]),
                          Set(one, around.low[axis] - box.high[axis]), Set(one, side[axis]));
  }
  return GetLane(sum);
}

class Found {
 public:
  size_t size() const { return size_; }
  void clear() { size_ = 0; }
  Label label(size_t i) const { return std::bit_cast<Label>(labels_[i]); }

  void make_room(size_t more) {
    const size_t needed = size_ + more + spare_room;
    if (needed <= distances2_.size()) return;
    distances2_.resize(2 * needed);
    labels_.resize(2 * needed);
  }

  // Adds the leaf's particles that are nearer than the limit.
  HWY_INLINE void add(const Leaf& leaf, Vec3 point, Vec3 side, double limit2) {
    make_room(Leaf::width);
    double* const distances2 = distances2_.data();
    double* const labels = labels_.data();
    size_t size = size_;
    for (size_t i = 0; i < Leaf::width; i += Lanes(d)) {
      const Vector r2 = distance2<true>(d, leaf, i, point, side);
      const auto near = Lt(r2, Set(d, limit2));
      StoreKept(r2, near, d, distances2 + size);
      size += StoreKept(LoadU(d, reinterpret_cast<const double*>(&leaf.labels[i])), near, d, labels + size);
    }
    size_ = size;
  }

  // Holds the particles at some places of a tree, and no others.
  template <bool wraps>
  void assign(const PointTree& tree, std::span<const uint32_t> places, Vec3 point, Vec3 side) {
    clear();
    make_room(places.size());
    double* const distances2 = distances2_.data();
    double* const labels = labels_.data();
    const Leaf* const leaves = &tree.leaf(0);
    for (size_t i = 0; i < places.size(); ++i) {
      const Leaf& leaf = leaves[places[i] / Leaf::width];
      distances2[i] = GetLane(distance2<wraps>(CappedTag<double, 1>(), leaf, places[i] % Leaf::width, point, side));
      labels[i] = std::bit_cast<double>(leaf.labels[places[i] % Leaf::width]);
    }
    size_ = places.size();
  }

  // The k-th smallest squared distance. There must be k at least, all below `limit2`.
  double kth(size_t k, double limit2) {
    const Selection<Doubles> all(distances2_.data(), size_);
    return all.kth(k, 0, limit2 < infinity || all.is_nearly(k) ? limit2 : all.largest_below(infinity));
  }

  // Drops all but the k nearest, and returns the square of the last one's distance.
  double keep_nearest(size_t k, double limit2) {
    const double last = kth(k, limit2);
    size_t ties = k - Selection<Doubles>(distances2_.data(), size_).count_below(last), kept = 0;
    for (size_t i = 0; i < size_; ++i) {
      const double r2 = distances2_[i];
      const size_t tied = r2 == last && ties > 0 ? 1 : 0;
      distances2_[kept] = r2;
      labels_[kept] = labels_[i];
      kept += (r2 < last ? 1 : 0) + tied;
      ties -= tied;
    }
    size_ = kept;
    return last;
  }

  // From the k nearest, as for kth().
  Estimate estimate(size_t k, double limit2) {
    return gather_estimate(kth(k, limit2), [&](double per_h) HWY_ATTR {
      const RebindToUnsigned<Doubles> words;
      const Rebind<uint32_t, Doubles> halves;
      const Rebind<float, Doubles> floats;
      StoreU(Zero(d), d, &labels_[size_]);
      Vector sum = Zero(d);
      for (size_t i = 0; i < size_; i += Lanes(d)) {
        const Vector mass = PromoteTo(d, BitCast(floats, TruncateTo(halves, BitCast(words, LoadU(d, &labels_[i])))));
        sum = MulAdd(mass, spline(d, LoadU(d, &distances2_[i]), per_h), sum);
      }
      return GetLane(SumOfLanes(d, sum));
    });
  }

 private:
  static_assert(std::endian::native == std::endian::little, "A label's mass is the lower half of its word.");

  std::vector<double> distances2_;
  std::vector<double> labels_;  // Their bits.
  size_t size_ = 0;
};

}  // namespace hubble::space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
