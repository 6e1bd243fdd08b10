// The kernels that cross the faces of a periodic box, for every back end. Each is drawn once for every periodic image
// of its particle that reaches into the box, and each image is cut at the faces, so that the parts add up to the whole.
// A footprint on the picture's own pixels is cut here, and a coarser one by Faces::cut(). Lengths are in pixels.
#if defined(HUBBLE_RENDER_FACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_FACES_INL
#undef HUBBLE_RENDER_FACES_INL
#else
#define HUBBLE_RENDER_FACES_INL
#endif

#include <cmath>

#include "render/faces.hpp"
#include "render/kernels/smooth-inl.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

inline constexpr size_t most_lanes = 16;

// How far a splat can matter. The constant is for rounding, which may put a point just outside its box.
HUBBLE_KERNEL F reach_with_rounding(F h) { return MulAdd(h, all(2.1F), all(0.01F)); }

// The kept particles that have another image within reach of what is seen of the box.
template <class Footprint>
HUBBLE_KERNEL M crosses_faces(const Faces& faces, const Points& points) {
  const F reach = reach_with_rounding(points.h);
  const auto crosses = [&](const FacePair& pair, F center) {
    const F from_middle = Abs(Sub(center, all(0.5F * (pair.seen_low + pair.seen_high))));
    return Gt(Add(from_middle, reach), all(pair.period() - 0.5F * (pair.seen_high - pair.seen_low)));
  };
  M crossing = Or(crosses(faces.across, points.x), crosses(faces.along, points.y));
  if constexpr (Footprint::is_in_plane) {
    const F height = Abs(points.z), support = Add(points.h, points.h);
    crossing = Or(And(crossing, Lt(height, support)), Gt(Add(height, support), all(faces.depth)));
  }
  return And(crossing, points.keep);
}

// Along one axis, the images of particles that lie within `reach` of the stretch from `low` to `high`.
class Images {
 public:
  // A kernel that is far wider than the period sums to a constant along the axis. So do fewer and heavier images of it,
  // which bounds their number.
  HUBBLE_KERNEL Images(float period, float low, float high, F center, F reach)
      : center_(center),
        from_(NegMulAdd(reach, all(1.25F), all(low))),
        to_(Add(all(high), reach)),
        spacing_(Max(all(period), Mul(reach, all(0.125F)))),
        weight_(Div(spacing_, all(period))),
        first_(Neg(Floor(Div(Add(Sub(center, all(low)), reach), spacing_)))) {}

  HUBBLE_KERNEL F shift(int image) const { return Mul(Add(first_, all(static_cast<float>(image))), spacing_); }
  HUBBLE_KERNEL F center(int image) const { return Add(center_, shift(image)); }
  HUBBLE_KERNEL F weight() const { return weight_; }

  // Narrows the mask to the particles that have an image of this number, and says whether any is left.
  HUBBLE_KERNEL bool have(int image, M& keep) const {
    constexpr int most = 20;  // The spacing allows 18. This ends the loops over positions too large to step through.
    const F at = center(image);
    keep = And(keep, And(Ge(at, from_), Le(at, to_)));
    return image < most && !AllFalse(Floats(), keep);
  }

 private:
  F center_;
  F from_, to_;  // The first bound is loose, so that rounding loses no image. The pyramid's margins allow for that.
  F spacing_, weight_, first_;
};

// The part of an image that lies between a pair of faces, as the values of mass_out_to() on them.
struct Between {
  F from, to;

  HUBBLE_KERNEL F share() const { return Sub(to, from); }
};

// The sums are grouped so that one image's part ends on the very float where the next one's begins.
HUBBLE_KERNEL Between between(const FacePair& pair, F center, F shift, F per_h) {
  const F face = Sub(all(pair.low), center), from = mass_out_to(Mul(Sub(face, shift), per_h));
  return {from, Max(from, mass_out_to(Mul(Add(face, Sub(all(pair.period()), shift)), per_h)))};
}

// Splats of one image of each particle.
struct ImageSplats {
  Splats splats;
  Between across, along;
};

template <class Visit>
HUBBLE_KERNEL void for_each_image_in_plane(const Faces& faces, const Splats& splats, Visit visit) {
  const F reach = reach_with_rounding(splats.h), per_h = Div(all(1), splats.h);
  const FacePair &across = faces.across, &along = faces.along;
  const Images columns(across.period(), across.seen_low, across.seen_high, splats.x, reach);
  const Images rows(along.period(), along.seen_low, along.seen_high, splats.y, reach);
  ImageSplats image{splats, {all(0), all(0)}, {all(0), all(0)}};
  image.splats.amount = Mul(splats.amount, Mul(columns.weight(), rows.weight()));
  M in_row = splats.keep;
  for (int row = 0; rows.have(row, in_row); ++row) {
    image.splats.y = rows.center(row);
    image.along = between(along, splats.y, rows.shift(row), per_h);
    image.splats.keep = in_row;
    for (int column = 0; columns.have(column, image.splats.keep); ++column) {
      image.splats.x = columns.center(column);
      image.across = between(across, splats.x, columns.shift(column), per_h);
      visit(image);
    }
  }
}

// Calls visit(ImageSplats) for all images of the kept particles that reach what is seen of the box.
template <class Footprint, class Visit>
HUBBLE_KERNEL void for_each_image(const Faces& faces, const Points& points, Visit visit) {
  const auto visit_layer = [&](F z, F weight, M keep) {
    Splats splats{points.x, points.y, points.h, Mul(points.mass, weight), points.value, all(0), keep};
    Footprint::shape(splats, z);
    splats.h = drawn_h(splats.h);
    for_each_image_in_plane(faces, splats, visit);
  };
  if constexpr (Footprint::is_in_plane) {
    const F support = Add(points.h, points.h);
    const Images layers(faces.depth, 0, 0, points.z, support);
    M keep = points.keep;
    for (int layer = 0; layers.have(layer, keep); ++layer)
      visit_layer(layers.center(layer), layers.weight(), And(keep, Lt(Abs(layers.center(layer)), support)));
  } else {
    visit_layer(points.z, all(1), points.keep);
  }
}

inline constexpr int image_taps = 8;  // Enough for any placed splat.

// As spread_over(), for an image. On the picture's own level the shares are those of its part between the faces.
HUBBLE_KERNEL I spread_between(const FacePair& pair, const Between& part, const Placed& placed, F center,
                               F (&shares)[image_taps]) {
  const M is_cut = Eq(shrink_to(placed.level), all(1));
  const F low = IfThenElse(is_cut, all(pair.low), all(-FacePair::far_away));
  const F high = IfThenElse(is_cut, all(pair.high), all(FacePair::far_away));
  const F end = IfThenElse(is_cut, part.to, all(0.5F)), per_h = Div(all(1), placed.h);
  // The outermost pixels take the tails, so where only a tail is in the box, one of them must be too.
  F first = Sub(Floor(Add(center, all(0.5F))), all(0.5F * image_taps));
  first = Min(Max(first, Sub(Floor(low), all(image_taps - 1))), Sub(all(-1), Floor(Neg(high))));
  F before = IfThenElse(is_cut, part.from, all(-0.5F));
  for (int i = 0; i + 1 < image_taps; ++i) {
    const F edge = Add(first, all(static_cast<float>(i + 1)));
    const F inside = Min(Max(before, mass_out_to(Mul(Sub(edge, center), per_h))), end);
    const F up_to = IfThenElse(Le(edge, low), before, IfThenElse(Ge(edge, high), end, inside));
    shares[i] = Sub(up_to, before);
    before = up_to;
  }
  shares[image_taps - 1] = Sub(end, before);
  return Truncate(first);
}

// The share of what a level's columns (or rows) hold that the way down the pyramid puts before a place in the picture.
// Subdivision spreads each as three convolved boxes, whose running sum is a third difference of tetrahedral numbers.
HUBBLE_KERNEL F share_before(float place, F columns, float shrink) {
  const F reached = Min(Max(Sub(all(place * shrink + 1 - shrink), columns), all(0)), all(3));
  const F step = all(shrink), whole = Mul(Floor(Div(reached, step)), step), rest = Sub(reached, whole);
  const auto term = [&](float boxes) {
    const F k = Sub(whole, all(boxes)), pairs = Mul(Add(k, step), MulAdd(step, all(2), k));
    return IfThenElseZero(Ge(k, all(0)), Mul(pairs, MulAdd(k, all(1.F / 6), Mul(rest, all(0.5F)))));
  };
  return Sub(MulAdd(all(3), Sub(term(2), term(1)), term(0)), term(3));
}

// The share of them that ends between the faces.
HUBBLE_KERNEL F share_between(const FacePair& pair, int first, float shrink) {
  const auto from = static_cast<float>(first), to = from + static_cast<float>(Lanes(Floats()));
  if (to + 1 <= pair.low * shrink || from - 1 >= pair.high * shrink) return all(0);
  if (from - 1 >= pair.low * shrink && to + 1 <= pair.high * shrink) return all(1);
  const F columns = Add(Iota(Floats(), 0), all(from));
  return Max(Sub(share_before(pair.high, columns, shrink), share_before(pair.low, columns, shrink)), all(0));
}

// As RoundFootprint, for an image. It is scaled so that its exact share ends between each pair of faces, since samples
// alone would miss that by a little, and the images would not add up to the particle.
template <class Footprint>
class RoundImage {
 public:
  HUBBLE_KERNEL RoundImage(const RoundFootprint<Footprint>& uncut, const Faces& faces, float h, float share_across,
                           float share_along)
      : uncut_(uncut), faces_(faces), h_(h), share_across_(share_across), share_along_(share_along) {}

  HUBBLE_KERNEL const Level& level() const { return uncut_.level(); }
  HUBBLE_KERNEL Rectangle pixels() const { return uncut_.pixels(); }
  HUBBLE_KERNEL F at(int column, int row) const { return sample(faces_.across, faces_.along, column, row); }

  // It is infinite where there is nothing to draw.
  HUBBLE_KERNEL float total() const {
    if constexpr (!Footprint::holds_whole_mass) return uncut_.total();  // The shares are those of a whole kernel.
    // The images of so wide a kernel sum to a constant as they are.
    if (is_coarse() && (h_ > faces_.across.period() || h_ > faces_.along.period())) return uncut_.total();
    if (share_across_ == 1 || share_along_ == 1)
      return total_given(faces_.across, faces_.along, share_across_ * share_along_);
    // At a corner the share of a round kernel is not the product of the two, so each pair of faces corrects by itself.
    return total_given(faces_.across, {}, share_across_) / uncut_.total() * total_given({}, faces_.along, share_along_);
  }

 private:
  HUBBLE_KERNEL bool is_coarse() const { return uncut_.shrink() < 1; }

  // A pixel of the picture is sampled in the middle of its part in the box.
  HUBBLE_KERNEL F sample(const FacePair& across, const FacePair& along, int column, int row) const {
    if (is_coarse()) return uncut_.at(column, row);
    const F left = Add(Iota(Floats(), 0), all(static_cast<float>(column))), from = Max(left, all(across.low));
    const F width = Max(Sub(Min(Add(left, all(1)), all(across.high)), from), all(0));
    const float height = along.cover(row), bottom = GetLane(Max(all(static_cast<float>(row)), all(along.low)));
    return Mul(uncut_.at_point(MulAdd(width, all(0.5F), from), bottom + 0.5F * height), Mul(width, all(height)));
  }

  // The total with which this share of the samples ends between these faces.
  HUBBLE_KERNEL float total_given(const FacePair& across, const FacePair& along, float share) const {
    const auto kept = [&](const FacePair& pair, int first) {
      return is_coarse() ? share_between(pair, first, uncut_.shrink()) : all(1);
    };
    const Rectangle& whole = uncut_.whole();
    const auto lanes = static_cast<int>(Lanes(Floats()));
    F sums = all(0);
    for (int left = whole.left; left < whole.right; left += lanes) {
      const F of_columns = kept(across, left);
      if (AllFalse(Floats(), Gt(of_columns, all(0)))) continue;
      for (int bottom = whole.bottom; bottom < whole.top; bottom += lanes) {
        float of_rows[most_lanes];
        StoreU(kept(along, bottom), Floats(), of_rows);
        for (int i = 0; i < lanes; ++i) {
          if (of_rows[i] > 0 && bottom + i < whole.top)
            sums = MulAdd(sample(across, along, left, bottom + i), Mul(of_columns, all(of_rows[i])), sums);
        }
      }
    }
    const float sum = GetLane(SumOfLanes(Floats(), sums));
    // Samples that barely reach the box say nothing of the scale.
    return sum > 1e-4F ? sum / share : uncut_.total();
  }

  RoundFootprint<Footprint> uncut_;
  const Faces& faces_;
  float h_;
  float share_across_, share_along_;
};

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
