#include "space/medians.hpp"

#include <bit>
#include <cmath>
#include <memory>

#include "space/leaf.hpp"
#include "space/tree.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "space/medians.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)

#include "space/selection-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hubble::space::HWY_NAMESPACE {
namespace {

// Points as four columns: x, y, z and the bits of their labels.
struct Columns {
  static size_t room_for(size_t count) { return 4 * (count + spare_room + 8); }

  double* operator[](size_t column) const { return first + column * (room_for(size) / 4); }
  double* end() const { return first + room_for(size); }

  double* first;
  size_t size;
};

// Of an even sample of whole vectors. There are more points than a vector holds.
Box rough_bounds(Columns points) {
  const size_t step = std::max(Lanes(d), points.size / 32);
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    Vector low = LoadU(d, points[axis] + points.size - Lanes(d)), high = low;
    for (size_t i = 0; i + Lanes(d) < points.size; i += step) {
      low = Min(low, LoadU(d, points[axis] + i));
      high = Max(high, LoadU(d, points[axis] + i));
    }
    box.low[axis] = GetLane(MinOfLanes(d, low));
    box.high[axis] = GetLane(MaxOfLanes(d, high));
  }
  return box;
}

// What is read past the last point is infinite on the axis, and lands in the spare room.
void part_below(Columns points, int axis, double limit, Columns left, Columns right) {
  size_t on_left = 0;
  for (size_t i = 0; i < points.size; i += Lanes(d)) {
    const auto is_left = Lt(LoadU(d, points[axis] + i), Set(d, limit));
    for (size_t column = 0; column < 4; ++column) {
      const Vector values = LoadU(d, points[column] + i);
      StoreKept(values, is_left, d, left[column] + on_left);
      StoreKept(values, Not(is_left), d, right[column] + i - on_left);
    }
    on_left += CountTrue(d, is_left);
  }
}

// The first `ties` of the points at the limit go left too.
void part_with_ties(Columns points, int axis, double limit, size_t ties, Columns left, Columns right) {
  for (size_t i = 0, on_left = 0; i < points.size; ++i) {
    const bool is_tied = points[axis][i] == limit && ties > 0, is_left = is_tied || points[axis][i] < limit;
    for (size_t column = 0; column < 4; ++column)
      (is_left ? left[column][on_left] : right[column][i - on_left]) = points[column][i];
    on_left += is_left ? 1 : 0;
    ties -= is_tied ? 1 : 0;
  }
}

// The branches are copied to `room`, which has space for them and for all those below them.
void arrange(Columns points, double* room, Point* to) {
  if (points.size <= Leaf::width) {
    for (size_t i = 0; i < points.size; ++i)
      to[i] = {{points[0][i], points[1][i], points[2][i]}, std::bit_cast<Label>(points[3][i])};
    return;
  }
  const Columns left{room, (points.size + Leaf::width - 1) / Leaf::width / 2 * Leaf::width};
  const Columns right{left.end(), points.size - left.size};
  const Box box = rough_bounds(points);
  const int axis = widest_axis(box);
  const Selection<Doubles> along(points[axis], points.size);
  const double limit = along.kth(left.size + 1, box.low[axis], box.high[axis]);
  if (const size_t ties = left.size - along.count_below(limit); ties == 0) {
    part_below(points, axis, limit, left, right);
  } else {
    part_with_ties(points, axis, limit, ties, left, right);
  }
  arrange(left, right.end(), to);
  arrange(right, right.end(), to + left.size);
}

}  // namespace

void arrange_by_medians(std::span<Point> points) {
  const size_t levels = std::bit_width(points.size());
  const size_t doubles = 3 * Columns::room_for(points.size()) + 2 * levels * Columns::room_for(Leaf::width);
  const auto memory = std::make_unique_for_overwrite<double[]>(doubles);
  const Columns all{memory.get(), points.size()};
  for (size_t i = 0; i < points.size(); ++i) {
    for (size_t axis = 0; axis < 3; ++axis) all[axis][i] = points[i].at[axis];
    all[3][i] = std::bit_cast<double>(points[i].label);
  }
  arrange(all, all.end(), points.data());
}

}  // namespace hubble::space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hubble::space {

HWY_EXPORT(arrange_by_medians);

void arrange_by_medians(std::span<Point> points) { HWY_DYNAMIC_DISPATCH(arrange_by_medians)(points); }

}  // namespace hubble::space
#endif
