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
#include "render/round_splat.hpp"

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

// Calls visit(ImageSplats) for all images of the kept splats that reach what is seen of the box.
template <class Visit>
HUBBLE_KERNEL void for_each_image(const Faces& faces, const Splats& splats, Visit visit) {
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

// Calls visit(Splats) for the kept particles' images along the line of sight, of which only a plane can show several.
template <class Footprint, class Visit>
HUBBLE_KERNEL void for_each_layer(const Faces& faces, const Points& points, Visit visit) {
  const auto visit_layer = [&](F z, F weight, M keep) {
    Splats splats{points.x, points.y, points.h, Mul(points.mass, weight), points.value, all(0), keep};
    Footprint::shape(splats, z);
    splats.h = drawn_h(splats.h);
    visit(splats);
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

// As RoundFootprint, for an image.
template <class Footprint>
class RoundImage {
 public:
  HUBBLE_KERNEL RoundImage(const RoundFootprint<Footprint>& uncut, const Faces& faces)
      : uncut_(uncut), across_(faces.across), along_(faces.along) {}

  HUBBLE_KERNEL const Level& level() const { return uncut_.level(); }
  HUBBLE_KERNEL Rectangle pixels() const { return uncut_.pixels(); }
  HUBBLE_KERNEL bool is_coarse() const { return uncut_.shrink() < 1; }

  // A pixel of the picture is sampled in the middle of its part in the box.
  HUBBLE_KERNEL F at(int column, int row) const {
    if (is_coarse()) return uncut_.at(column, row);
    const F left = Add(Iota(Floats(), 0), all(static_cast<float>(column))), from = Max(left, all(across_.low));
    const F width = Max(Sub(Min(Add(left, all(1)), all(across_.high)), from), all(0));
    const float height = along_.cover(row), bottom = GetLane(Max(all(static_cast<float>(row)), all(along_.low)));
    return Mul(uncut_.at_point(MulAdd(width, all(0.5F), from), bottom + 0.5F * height), Mul(width, all(height)));
  }

  // How much of its samples ends in the box.
  template <class Team>
  HUBBLE_KERNEL float sum_in_box() const {
    const Rectangle& whole = uncut_.whole();
    const auto lanes = static_cast<int>(Lanes(Floats()));
    return sum_over_columns<Team>(whole, [&](int left) {
      const F of_columns = kept(across_, left);
      F sums = all(0);
      if (AllFalse(Floats(), Gt(of_columns, all(0)))) return sums;
      for (int bottom = whole.bottom; bottom < whole.top; bottom += lanes) {
        float of_rows[most_lanes];
        StoreU(kept(along_, bottom), Floats(), of_rows);
        for (int i = 0; i < lanes; ++i) {
          if (of_rows[i] > 0 && bottom + i < whole.top) sums = MulAdd(at(left, bottom + i), all(of_rows[i]), sums);
        }
      }
      return Mul(sums, of_columns);
    });
  }

 private:
  // The share of the samples in these columns, or rows, that ends between a pair of faces.
  HUBBLE_KERNEL F kept(const FacePair& pair, int first) const {
    if (is_coarse()) return share_between(pair, first, uncut_.shrink());
    const F from = Add(Iota(Floats(), 0), all(static_cast<float>(first)));
    return IfThenElseZero(And(Gt(from, all(pair.low - 1)), Lt(from, all(pair.high))), all(1));
  }

  RoundFootprint<Footprint> uncut_;
  FacePair across_, along_;
};

// Calls visit(RoundImage, how many images it stands for).
template <class Footprint, class Visit>
HUBBLE_KERNEL void for_each_round_image(const Pyramid& pyramid, const Job& job, const Faces& faces,
                                        const RoundSplat& splat, Visit visit) {
  const Splats one{all(splat.x), all(splat.y), all(splat.h), all(1), all(0), all(0), FirstN(Floats(), 1)};
  for_each_image(faces, one, [&](const ImageSplats& image) {
    const Splats& own = image.splats;
    const RoundFootprint<Footprint> uncut(pyramid, job, GetLane(own.x), GetLane(own.y), splat.h, splat.height);
    visit(RoundImage<Footprint>(uncut, faces), GetLane(own.amount));
  });
}

// What all images of a splat leave in the box, whether it is seen or not.
template <class Footprint, class Team>
HUBBLE_KERNEL float total_of_images(const Pyramid& pyramid, const Job& job, const RoundSplat& splat, bool is_coarse) {
  // Floats cannot tell how much of a coarse pixel lies in a far smaller box. But along such an axis the images sum to a
  // constant, which puts as much in the box as one image has on an open axis.
  const auto seen_whole = [&](const FacePair& pair, float center) {
    const bool is_open = pair.high == FacePair::far_away || (is_coarse && splat.h > 8 * pair.period());
    return is_open ? FacePair{.seen_low = center, .seen_high = center}
                   : FacePair{pair.low, pair.high, pair.low, pair.high};
  };
  const Faces box{.across = seen_whole(job.faces.across, splat.x), .along = seen_whole(job.faces.along, splat.y)};
  float total = 0;
  for_each_round_image<Footprint>(pyramid, job, box, splat, [&](const RoundImage<Footprint>& image, float weight) {
    total += weight * image.template sum_in_box<Team>();
  });
  return total;
}

// Calls draw(footprint, factor) for a splat or for each of its images. Times the factor, all samples add up to 1.
template <class Footprint, class Team, class Draw>
HUBBLE_KERNEL void for_each_round_footprint(const Pyramid& pyramid, const Job& job, const RoundSplat& splat,
                                            Draw draw) {
  if (!splat.crosses_faces) {
    const RoundFootprint<Footprint> footprint(pyramid, job, splat.x, splat.y, splat.h, splat.height);
    draw(footprint, 1 / footprint.template total<Team>());
    return;
  }
  float total = 0;
  const auto draw_image = [&](const RoundImage<Footprint>& image, float weight) {
    if (total == 0) total = total_of_images<Footprint, Team>(pyramid, job, splat, image.is_coarse());
    if (total > 0) draw(image, weight / total);
  };
  for_each_round_image<Footprint>(pyramid, job, job.faces, splat, draw_image);
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
