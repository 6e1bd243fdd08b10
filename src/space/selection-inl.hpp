// Finds the k-th smallest of some floats or doubles, by counting in vectors.
#if defined(HUBBLE_SPACE_SELECTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_SPACE_SELECTION_INL
#undef HUBBLE_SPACE_SELECTION_INL
#else
#define HUBBLE_SPACE_SELECTION_INL
#endif

#include <algorithm>
#include <limits>
#include <vector>

#include "core/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hubble::space::HWY_NAMESPACE {

using namespace hubble::HWY_NAMESPACE;
using Doubles = CappedTag<double, 8>;
using Vector = Vec<Doubles>;
inline constexpr Doubles d;
inline constexpr size_t spare_room = 64;  // Items past the end of an array that vector loops may write.

// It borrows the numbers, and pads them with infinities.
template <class D>
class Selection {
 public:
  using T = TFromD<D>;

  Selection(T* values, size_t size) : values_(values), size_(size) {
    for (size_t i = 0; i < block; i += Lanes(tag)) StoreU(Set(tag, endless), tag, values + size + i);
  }

  // There must be k numbers. Counts below trial values close in on the k-th, quickly if it lies from `low` to `high`.
  T kth(size_t k, T low, T high) const {
    if (is_nearly(k)) return kth_from_above(k);
    int64_t below_low = 0, below_high = size_;
    const auto wanted = static_cast<int64_t>(k);
    for (int trial = 0; trial < 24; ++trial) {
      const T part = (static_cast<T>(wanted - below_low) - T{0.5}) / static_cast<T>(below_high - below_low);
      // A clump at one end of the range makes interpolation crawl.
      const T pivot = low + (high - low) * (trial >= 4 && trial % 2 == 0 ? T{0.5} : part);
      const auto below = static_cast<int64_t>(count_below(pivot));
      if (below == wanted) return largest_below(pivot);
      if (below == wanted - 1) return smallest_from(pivot);
      // Which end moves is a coin toss, so no branch asks.
      std::array ends{high, low};
      std::array counts{below_high, below_low};
      ends[below < wanted ? 1 : 0] = pivot;
      counts[below < wanted ? 1 : 0] = below;
      high = ends[0], low = ends[1], below_high = counts[0], below_low = counts[1];
    }
    std::vector<T> copy(values_, values_ + size_);  // Ties, as on a lattice.
    std::nth_element(copy.begin(), copy.begin() + k - 1, copy.end());
    return copy[k - 1];
  }

  bool is_nearly(size_t k) const { return size_ <= k + few; }  // If so, kth() needs no range.

  size_t count_below(T pivot) const {
    size_t count = 0;
    for_each_vector([&](Vec<D> some) HWY_ATTR { count += CountTrue(tag, Lt(some, Set(tag, pivot))); });
    return count;
  }

  T largest_below(T pivot) const {
    const Vec<D> none = Set(tag, -endless);
    Vec<D> most = none;
    for_each_vector([&](Vec<D> some) HWY_ATTR { most = Max(most, IfThenElse(Lt(some, Set(tag, pivot)), some, none)); });
    return GetLane(MaxOfLanes(tag, most));
  }

  T smallest_from(T pivot) const {
    const Vec<D> none = Set(tag, endless);
    Vec<D> least = none;
    for_each_vector([&](Vec<D> some)
                        HWY_ATTR { least = Min(least, IfThenElse(Lt(some, Set(tag, pivot)), none, some)); });
    return GetLane(MinOfLanes(tag, least));
  }

 private:
  static constexpr size_t few = 3;
  static constexpr D tag{};
  static constexpr T endless = std::numeric_limits<T>::infinity();
  static constexpr size_t block = 32;  // With long steps, a loop mostly takes as many turns as it did the last time.

  T kth_from_above(size_t k) const {
    T last = largest_below(endless);
    while (size_ > k && count_below(last) >= k) last = largest_below(last);
    return last;
  }

  template <class Take>
  HWY_INLINE void for_each_vector(Take take) const {
    for (size_t first = 0; first < size_; first += block) {
#pragma GCC unroll 8
      for (size_t i = 0; i < block; i += Lanes(tag)) take(LoadU(tag, values_ + first + i));
    }
  }

  const T* values_;
  size_t size_;
};

}  // namespace hubble::space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
