// Finds the few particles that can be among a point's K nearest, in floats, which are twice as quick as doubles.
#if defined(HUBBLE_NEIGHBORS_VICINITY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_NEIGHBORS_VICINITY_INL
#undef HUBBLE_NEIGHBORS_VICINITY_INL
#else
#define HUBBLE_NEIGHBORS_VICINITY_INL
#endif

#include <span>
#include <vector>

#include "space/neighbors/found-inl.hpp"
#include "space/point_tree.hpp"
#include "space/selection-inl.hpp"
#include "space/space.hpp"

HWY_BEFORE_NAMESPACE();
namespace hubble::space::HWY_NAMESPACE {

// Copies of the leaves within some reach of a small box, so that one walk of the tree serves all the particles in it.
// The copies are floats, which count from the box's middle in units of the reach. Their rounding is allowed for, so a
// shortlist lacks no true neighbour.
class Vicinity {
 public:
  // A particle's place in the tree: its leaf times the leaves' width, plus its place in the leaf.
  using Place = uint32_t;

  Vicinity(const Space& space, const PointTree& tree, size_t neighbors)
      : space_(space), tree_(tree), neighbors_(neighbors), most_(500 + 2 * neighbors), copies_(most_) {
    for (auto* column : {&low_[0], &low_[1], &low_[2], &high_[0], &high_[1], &high_[2]})
      column->resize(most_ + spare_room);
    distances2_.resize(Leaf::width * most_ + spare_room);
    for (auto* nodes : {&nodes_[0], &nodes_[1], &found_}) nodes->resize(most_ + 1);
    firsts_.resize(most_);
    touched_.resize(most_ + spare_room);
    places_.resize(distances2_.size());
    grades_.resize(distances2_.size());
  }

  // Takes in the leaves within a reach of the box. False if they are too many, or if floats cannot serve.
  bool move_to(const Box& box, double reach) {
    box_ = box;
    reach_ = reach;
    per_reach_ = 1 / reach;
    wraps_ = space_.wraps(box, reach);
    // Of a distance. It comes from rounding both points, from the arithmetic, and from shifting by a period.
    error_ = static_cast<float>(0x1p-21 * (2 + largest(box.size()) * per_reach_) + 0x1p-50 * far_edge() * per_reach_);
    return error_ < 0.005 && (wraps_ ? find_leaves<true>(reach) : find_leaves<false>(reach)) && copy_leaves(reach);
  }

  bool wraps() const { return wraps_; }  // Whether a periodic edge is within reach.

  // For a point in the box, some K or more particles among which are its K nearest. It tries spheres from the radius
  // `guess` on, which decides only how long that takes, and improves the guess. If the reach is too short it is empty.
  std::span<const Place> shortlist(Vec3 point, double& guess) {
    const double longest = 0.99 * reach_;
    while (guess < 1.1 * longest) {
      guess = std::clamp(guess, longest / 16, longest);
      const auto radius = static_cast<float>(guess * per_reach_);
      const size_t count = collect(point, radius * radius);
      if (count >= neighbors_) {
        const float sure = radius * std::sqrt(share_that_holds_enough(count, radius * radius)) + 3 * error_;
        if (sure < radius) {
          guess = sure * reach_;
          return {places_.data(), keep_within(count, sure * sure)};
        }
      }
      guess *= (4 * count > 3 * neighbors_ ? 1.2 : 2 * count > neighbors_ ? 1.35 : 4 * count > neighbors_ ? 1.6 : 2);
    }
    return {};
  }

 private:
  static constexpr Floats f{};
  static constexpr RebindToUnsigned<Floats> words{};
  using Point3 = std::array<Vec<Floats>, 3>;

  struct alignas(64) Copy {
    std::array<std::array<float, Leaf::width>, 3> at;
  };

  // It goes level by level, with no branch on what a box shows: the processor would mostly guess that wrong.
  template <bool wraps>
  bool find_leaves(double reach) {
    const Box around = box_;
    const Vec3 side = space_.side();
    Node *level = nodes_[0].data(), *next = nodes_[1].data(), *const found = found_.data();
    size_t leaves = 0, forks = 0;
    const auto meet = [&](Node node) HWY_ATTR {
      const bool is_near = gap2<wraps>(tree_.box(node), around, side) < reach * reach;
      next[forks] = found[leaves] = node;
      forks += static_cast<size_t>(is_near) & static_cast<size_t>(!node.is_leaf());
      leaves += static_cast<size_t>(is_near) & static_cast<size_t>(node.is_leaf());
    };
    for (meet(tree_.root()); forks > 0;) {
      if (leaves + 2 * forks > most_) return false;
      std::swap(level, next);
      for (const Node node : std::span(level, std::exchange(forks, 0))) {
        meet(tree_.left(node));
        meet(tree_.right(node));
      }
    }
    leaves_ = leaves;
    return true;
  }

  // The largest coordinate that a shift by a period can lead to.
  double far_edge() const {
    double far = 0;
    for (const Axis& axis : space_.axes()) {
      if (wraps_ && axis.is_periodic()) far = std::max(far, std::abs(axis.start) + 2 * axis.side);
    }
    return far;
  }

  // False if a leaf may be within reach in two of its periodic images.
  bool copy_leaves(double reach) {
    const Vec3 middle = box_.middle(), side = space_.side();
    for (size_t slot = 0; slot < leaves_; ++slot) {
      const Box& box = tree_.box(found_[slot]);
      Vec3 origin = middle;
      for (int axis = 0; wraps_ && axis < 3; ++axis) {
        if (side[axis] == infinity) continue;
        if (box.size()[axis] + box_.size()[axis] + 2 * reach >= side[axis]) return false;
        origin[axis] += side[axis] * std::nearbyint((box.middle()[axis] - middle[axis]) / side[axis]);
      }
      copy(found_[slot].first, box, origin, slot);
    }
    for (std::vector<float>& low : low_) StoreU(Set(f, INFINITY), f, &low[leaves_]);
    return true;
  }

  HWY_INLINE void copy(uint32_t index, const Box& box, Vec3 origin, size_t slot) {
    const Rebind<float, Doubles> halves;
    const Leaf& leaf = tree_.leaf(index);
    Copy& copy = copies_[slot];
    const double scale = per_reach_;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      low_[axis][slot] = static_cast<float>((box.low[axis] - origin[axis]) * scale);
      high_[axis][slot] = static_cast<float>((box.high[axis] - origin[axis]) * scale);
#pragma GCC unroll 4
      for (size_t i = 0; i < Leaf::width; i += Lanes(d)) {
        const Vector at = Mul(Sub(LoadU(d, &leaf.at[axis][i]), Set(d, origin[axis])), Set(d, scale));
        StoreU(DemoteTo(halves, at), halves, &copy.at[axis][i]);
      }
    }
    firsts_[slot] = index * Leaf::width;
  }

  // Lists the particles within a sphere, and counts them.
  size_t collect(Vec3 point, float limit2) {
    const Vec3 from = (point - box_.middle()) * per_reach_;
    const Point3 at{Set(f, static_cast<float>(from.x)), Set(f, static_cast<float>(from.y)),
                    Set(f, static_cast<float>(from.z))};
    const size_t touched = find_touched(at, limit2);
    const uint32_t *const slots = touched_.data(), *const firsts = firsts_.data();
    const Copy* const copies = copies_.data();
    float* const distances2 = distances2_.data();
    Place* const places = places_.data();
    size_t count = 0;
    for (size_t k = 0; k < touched; ++k) {
      const Copy& leaf = copies[slots[k]];
      const auto first = Set(words, firsts[slots[k]]);
#pragma GCC unroll 4
      for (size_t i = 0; i < Leaf::width; i += Lanes(f)) {
        Vec<Floats> sum = Zero(f);
        for (int axis = 0; axis < 3; ++axis) sum = add_distance2<false>(sum, Load(f, &leaf.at[axis][i]), at[axis], sum);
        const auto near = Lt(sum, Set(f, limit2));
        StoreKept(BitCast(f, Add(first, Iota(words, i))), near, f, reinterpret_cast<float*>(places + count));
        count += StoreKept(sum, near, f, distances2 + count);
      }
    }
    return count;
  }

  HWY_INLINE size_t find_touched(const Point3& at, float limit2) {
    const std::array<const float*, 3> low{low_[0].data(), low_[1].data(), low_[2].data()};
    const std::array<const float*, 3> high{high_[0].data(), high_[1].data(), high_[2].data()};
    uint32_t* const slots = touched_.data();
    size_t touched = 0;
    auto numbers = Iota(words, 0);
    for (size_t i = 0, leaves = leaves_; i < leaves; i += Lanes(f)) {
      Vec<Floats> sum = Zero(f);
      for (int axis = 0; axis < 3; ++axis) {
        const Vec<Floats> nearest = Max(Min(at[axis], LoadU(f, high[axis] + i)), LoadU(f, low[axis] + i));
        sum = add_distance2<false>(sum, nearest, at[axis], sum);
      }
      touched += StoreKept(numbers, RebindMask(words, Lt(sum, Set(f, limit2))), words, slots + touched);
      numbers = Add(numbers, Set(words, Lanes(f)));
    }
    return touched;
  }

  // A share of `limit2` within which K or a few more of the collected particles lie. It grades their distances as
  // bytes, of which one instruction compares dozens, and bisects the grades with no branch to guess wrong.
  HWY_INLINE float share_that_holds_enough(size_t count, float limit2) {
    constexpr int block = 64, lowest = -128, grades = 255;
    const RebindToSigned<Floats> ints;
    const Rebind<int8_t, Floats> narrow;
    const CappedTag<int8_t, block> bytes;
    float* const distances2 = distances2_.data();
    int8_t* const graded = grades_.data();
    const size_t padded = (count + block - 1) / block * block;
    for (size_t i = 0; i < block; i += Lanes(f)) StoreU(Set(f, 2 * limit2), f, distances2 + count + i);
    const auto per_distance2 = Set(f, grades / limit2);
    for (size_t i = 0; i < padded; i += Lanes(f)) {
      // Adding 1.5 x 2^23 rounds to a whole number, which then stands in the low bits.
      const auto rounded = BitCast(ints, MulAdd(LoadU(f, distances2 + i), per_distance2, Set(f, 0x1.8p23F)));
      StoreU(DemoteTo(narrow, Sub(rounded, Set(ints, 0x4b400000 - lowest))), narrow, graded + i);
    }
    int too_few = 0;  // Fewer than K have a grade below this.
#pragma GCC unroll 8
    for (int step = 128; step > 0; step /= 2) {
      const auto pivot = Set(bytes, static_cast<int8_t>(lowest + too_few + step));
      size_t below = 0;
      for (size_t first = 0; first < padded; first += block) {
        for (size_t i = 0; i < block; i += Lanes(bytes))
          below += CountTrue(bytes, Lt(LoadU(bytes, graded + first + i), pivot));
      }
      too_few += step & -static_cast<int>(below < neighbors_);
    }
    return (static_cast<float>(too_few) + 0.5F) * (1.0F / grades);
  }

  size_t keep_within(size_t count, float limit2) {
    const float* const distances2 = distances2_.data();
    Place* const places = places_.data();
    size_t kept = 0;
    for (size_t i = 0; i < count; i += Lanes(f)) {
      const auto near = RebindMask(words, Lt(LoadU(f, distances2 + i), Set(f, limit2)));
      kept += StoreKept(LoadU(words, places + i), near, words, places + kept);
    }
    return kept;
  }

  Space space_;
  const PointTree& tree_;
  size_t neighbors_;
  size_t most_;  // Leaves.

  Box box_;
  double reach_ = 0;
  double per_reach_ = 0;
  float error_ = 0;
  bool wraps_ = false;

  std::array<std::vector<Node>, 2> nodes_;  // Those of two levels.

  size_t leaves_ = 0;  // Within reach. Each has an entry in these:
  std::vector<Node> found_;
  std::vector<Copy> copies_;
  std::vector<Place> firsts_;
  std::array<std::vector<float>, 3> low_, high_;

  std::vector<uint32_t> touched_;  // The entries that the last sphere touched,
  std::vector<float> distances2_;  // and the particles in it.
  std::vector<Place> places_;
  std::vector<int8_t> grades_;
};

}  // namespace hubble::space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
