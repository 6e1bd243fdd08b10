// The CPU's loops for the smooth modes. Particles in view queue by the size of their footprints, so that both the
// vectors that work out the shares and the rows that add them are full.
#if defined(HUBBLE_RENDER_CPU_SPLATS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_CPU_SPLATS_INL
#undef HUBBLE_RENDER_CPU_SPLATS_INL
#else
#define HUBBLE_RENDER_CPU_SPLATS_INL
#endif

#include <algorithm>
#include <array>
#include <cstring>

#include "render/cpu/canvas.hpp"
#include "render/cpu/prefetch.hpp"
#include "render/kernels/faces-inl.hpp"
#include "render/kernels/sheets-inl.hpp"
#include "render/modes/all-inl.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

struct Queue {
  static constexpr size_t full = 240;

  size_t count = 0;
  float x[full + most_lanes], y[full + most_lanes], h[full + most_lanes];
  float amount[full + most_lanes], value[full + most_lanes], height[full + most_lanes];

  HUBBLE_KERNEL void push(const Job& job, const Splats& splats, M which) {
    StoreKept(splats.x, which, Floats(), x + count);
    StoreKept(splats.y, which, Floats(), y + count);
    StoreKept(splats.h, which, Floats(), h + count);
    if (job.of_quantity) StoreKept(splats.value, which, Floats(), value + count);
    if (job.quality.any()) StoreKept(splats.height, which, Floats(), height + count);
    count += StoreKept(splats.amount, which, Floats(), amount + count);
  }
};

template <int width>
struct RowOf {
  typedef double Type __attribute__((vector_size(width * sizeof(double))));  // GCC drops the attribute from a `using`.
};

// No wider than a register: GCC builds wider vectors on the stack, lane by lane.
constexpr int doubles_at_once(int wanted) { return std::clamp(static_cast<int>(sizeof(F)) / 8, 2, wanted); }

template <int width>
HUBBLE_KERNEL typename RowOf<width>::Type widened(const float* values) {
  typename RowOf<width>::Type row;
#pragma GCC unroll 8
  for (int i = 0; i < width; ++i) row[i] = values[i];
  return row;
}

template <class Row>
HUBBLE_KERNEL void add_to(double* cells, Row more) {
  Row row;
  std::memcpy(&row, cells, sizeof row);
  row += more;
  std::memcpy(cells, &row, sizeof row);
}

// Adds a footprint of `taps` rows, whose shares lie `most_lanes` apart.
template <int taps>
HUBBLE_KERNEL void add_footprint(double* corner, int pitch, const float* across, const float* along, double amount) {
  constexpr int padded = taps == 6 ? 8 : taps;  // To whole vectors; the margin takes the two zeros.
  constexpr int width = doubles_at_once(padded), parts = (taps + width - 1) / width;
  using Row = typename RowOf<width>::Type;
  Row shares[parts];
#pragma GCC unroll 4
  for (int part = 0; part < parts; ++part) {
    Row some = {};
#pragma GCC unroll 8
    for (int i = 0; i < width; ++i) some[i] = part * width + i < taps ? across[(part * width + i) * most_lanes] : 0;
    shares[part] = some * amount;
  }
#pragma GCC unroll 8
  for (int i = 0; i < taps; ++i, corner += pitch) {
    const double share = along[i * most_lanes];
#pragma GCC unroll 4
    for (int part = 0; part < parts; ++part) add_to(corner + part * width, shares[part] * share);
  }
}

// The separable footprints of a vector of splats, laid out to be added one by one.
template <int taps>
class Footprints {
 public:
  HUBBLE_KERNEL Footprints(I level, I column, I row, const F (&across)[taps], const F (&along)[taps]) {
    StoreU(level, Ints(), level_);
    StoreU(column, Ints(), column_);
    StoreU(row, Ints(), row_);
    for (int i = 0; i < taps; ++i) {
      StoreU(across[i], Floats(), shares_[0][i]);
      StoreU(along[i], Floats(), shares_[1][i]);
    }
  }

  // The value is read only for the map of a quantity.
  HUBBLE_KERNEL void add(const Job& job, size_t lane, double amount, const float& value, CpuCanvas& canvas) const {
    const Level& grid = canvas.pyramid.level[level_[lane]];
    const int corner = grid.index(column_[lane], row_[lane]);
    const float *x = &shares_[0][0][lane], *y = &shares_[1][0][lane];
    for (int plane = job.planes - 1;; --plane, amount *= value) {
      add_footprint<taps>(&canvas.sums[plane][corner], grid.pitch, x, y, amount);
      if (plane == 0) break;
    }
  }

 private:
  int32_t level_[most_lanes], column_[most_lanes], row_[most_lanes];
  float shares_[2][taps][most_lanes];
};

template <int taps>
void drain(const Job& job, Queue& queue, CpuCanvas& canvas) {
  const size_t lanes = Lanes(Floats());
  // Roots and quotients take long to arrive, so they get a loop of their own, in which many are under way at once.
  int32_t levels[Queue::full + 2 * most_lanes];
  float inverses[Queue::full + 2 * most_lanes];
  for (size_t first = 0; first < queue.count; first += lanes) {
    const Placed placed =
        place(LoadU(Floats(), queue.x + first), LoadU(Floats(), queue.y + first), LoadU(Floats(), queue.h + first));
    StoreU(placed.x, Floats(), queue.x + first);
    StoreU(placed.y, Floats(), queue.y + first);
    StoreU(placed.level, Ints(), levels + first);
    StoreU(Div(all(1), placed.h), Floats(), inverses + first);
  }
  for (size_t first = 0; first < queue.count; first += lanes) {
    const F per_h = LoadU(Floats(), inverses + first);
    F across[taps], along[taps];
    const I column = spread_over<taps>(LoadU(Floats(), queue.x + first), per_h, across);
    const I row = spread_over<taps>(LoadU(Floats(), queue.y + first), per_h, along);
    const Footprints<taps> footprints(LoadU(Ints(), levels + first), column, row, across, along);
    for (size_t lane = 0; lane < std::min(lanes, queue.count - first); ++lane)
      footprints.add(job, lane, queue.amount[first + lane], queue.value[first + lane], canvas);
  }
  queue.count = 0;
}

template <class Round>
HUBBLE_KERNEL void add_round(const Job& job, const Round& footprint, double whole, const float& value,
                             CpuCanvas& canvas) {
  const int lanes = static_cast<int>(Lanes(Floats()));
  const double amount = whole / footprint.total();
  const Rectangle pixels = footprint.pixels();
  for (int row = pixels.bottom; row < pixels.top; ++row) {
    float line[5 * static_cast<int>(KernelQuality::limit(KernelQuality::tiers - 1)) + most_lanes];
    for (int at = 0; at < pixels.width(); at += lanes) StoreU(footprint.at(pixels.left + at, row), Floats(), line + at);
    double factor = amount;
    for (int plane = job.planes - 1;; --plane, factor *= value) {
      double* cells = &canvas.sums[plane][footprint.level().index(pixels.left, row)];
      for (int at = 0; at < pixels.width(); ++at) cells[at] += factor * line[at];
      if (plane == 0) break;
    }
  }
}

// Nearly all round footprints are small, and their samples can wait in the cache until their total is known.
inline constexpr int widest_kept = 4 * static_cast<int>(KernelQuality::limit(0)) + 2;

template <class Round>
HUBBLE_KERNEL void add_small_round(const Job& job, const Round& footprint, double whole, const float& value,
                                   CpuCanvas& canvas) {
  constexpr int width = doubles_at_once(8);
  const int lanes = static_cast<int>(Lanes(Floats()));
  const Rectangle sampled = footprint.whole(), pixels = footprint.pixels();
  float samples[widest_kept][widest_kept + 2 * most_lanes];
  F sum = all(0);
  for (int row = 0; row < sampled.height(); ++row) {
    int at = 0;
    for (; at < sampled.width(); at += lanes) {
      const F some = footprint.at(sampled.left + at, sampled.bottom + row);
      StoreU(some, Floats(), &samples[row][at]);
      sum = Add(sum, some);
    }
    StoreU(all(0), Floats(), &samples[row][at]);  // Rows are added in whole vectors, for which the margin has room.
  }
  double factor = whole / GetLane(SumOfLanes(Floats(), sum));
  for (int plane = job.planes - 1;; --plane, factor *= value) {
    for (int row = pixels.bottom; row < pixels.top && pixels.width() > 0; ++row) {
      double* cells = &canvas.sums[plane][footprint.level().index(pixels.left, row)];
      const float* line = &samples[row - sampled.bottom][pixels.left - sampled.left];
      for (int at = 0; at < pixels.width(); at += width) add_to(cells + at, widened<width>(line + at) * factor);
    }
    if (plane == 0) break;
  }
}

template <class Footprint>
void drain_round(const Job& job, Queue& queue, CpuCanvas& canvas) {
  for (size_t i = 0; i < queue.count; ++i) {
    const RoundFootprint<Footprint> footprint(canvas.pyramid, job, queue.x[i], queue.y[i], queue.h[i], queue.height[i]);
    if (std::max(footprint.whole().width(), footprint.whole().height()) <= widest_kept) {
      add_small_round(job, footprint, queue.amount[i], queue.value[i], canvas);
    } else {
      add_round(job, footprint, queue.amount[i], queue.value[i], canvas);
    }
  }
  queue.count = 0;
}

template <class Footprint>
void add_images(const Job& job, const ImageSplats& images, CpuCanvas& canvas) {
  const Splats& splats = images.splats;
  const Placed placed = place(splats.x, splats.y, splats.h);
  F across[image_taps], along[image_taps];
  const I column = spread_between(job.faces.across, images.across, placed, placed.x, across);
  const I row = spread_between(job.faces.along, images.along, placed, placed.y, along);
  const Footprints<image_taps> footprints(placed.level, column, row, across, along);
  const auto lanes_of = [](F values) {
    std::array<float, most_lanes> lanes;
    StoreU(values, Floats(), lanes.data());
    return lanes;
  };
  const auto keep = lanes_of(IfThenElseZero(splats.keep, all(1))), x = lanes_of(splats.x), y = lanes_of(splats.y),
             h = lanes_of(splats.h), height = lanes_of(splats.height), amount = lanes_of(splats.amount),
             value = lanes_of(splats.value);
  const auto in_columns = lanes_of(images.across.share()), in_rows = lanes_of(images.along.share());
  for (size_t i = 0; i < Lanes(Floats()); ++i) {
    if (keep[i] == 0) continue;
    if (h[i] < job.quality.from[0]) {
      footprints.add(job, i, amount[i], value[i], canvas);
    } else {
      const RoundFootprint<Footprint> uncut(canvas.pyramid, job, x[i], y[i], h[i], height[i]);
      add_round(job, RoundImage<Footprint>(uncut, job.faces, h[i], in_columns[i], in_rows[i]), amount[i], value[i],
                canvas);
    }
  }
}

// Particles whose kernels cross the faces of a periodic box. They are few, and wait until they fill vectors.
class CrossingQueue {
 public:
  size_t count() const { return count_; }

  HUBBLE_KERNEL void push(const Points& points, M which) {
    StoreKept(points.x, which, Floats(), x_ + count_);
    StoreKept(points.y, which, Floats(), y_ + count_);
    StoreKept(points.z, which, Floats(), z_ + count_);
    StoreKept(points.h, which, Floats(), h_ + count_);
    StoreKept(points.value, which, Floats(), value_ + count_);
    count_ += StoreKept(points.mass, which, Floats(), mass_ + count_);
  }

  template <class Footprint>
  [[gnu::noinline]] void drain(const Job& job, CpuCanvas& canvas) {
    for (size_t first = 0; first < count_; first += Lanes(Floats())) {
      const M keep = FirstN(Floats(), count_ - first);
      const auto load = [&](const float* column) { return IfThenElse(keep, LoadU(Floats(), column + first), all(1)); };
      for_each_image<Footprint>(job.faces, {load(x_), load(y_), load(z_), load(h_), load(mass_), load(value_), keep},
                                [&](const ImageSplats& images) { add_images<Footprint>(job, images, canvas); });
    }
    count_ = 0;
  }

 private:
  static constexpr size_t room = Queue::full + most_lanes;

  size_t count_ = 0;
  float x_[room], y_[room], z_[room], h_[room], mass_[room], value_[room];
};

template <class Footprint>
class Splatter {
 public:
  static void run(const Job& job, const Sources& sources, const Piece& piece, CpuCanvas& canvas) {
    Splatter splatter(job, canvas);
    if (piece.needs == presorted) {
      splatter.draw<presorted>(sources, piece);
    } else if ((piece.needs & (general | staging)) != 0) {
      splatter.draw<anything>(sources, piece);
    } else {
      splatter.draw<any_geometry>(sources, piece);
    }
  }

 private:
  Splatter(const Job& job, CpuCanvas& canvas) : job_(job), canvas_(canvas) {}

  template <uint32_t needs>
  void draw(const Sources& sources, const Piece& piece) {
    const Job job = job_;  // A copy that no store can alter stays in registers.
    const Prefetcher prefetcher(sources, piece);
    for (size_t slot = piece.begin, end = slot + piece.count; slot < end; slot += Lanes(Floats())) {
      prefetcher.fetch_ahead_of<true>(slot);
      Points points = needs == presorted ? presorted_points(job, sources, piece, slot)
                                         : project_points<needs>(job, sources, piece, slot);
      points.keep = And(points.keep, FirstN(Floats(), end - slot));
      if (job.faces.wrap) set_aside(points, crosses_faces<Footprint>(job.faces, points));
      const Splats splats = splats_of<Footprint>(job, points);
      if (!AllFalse(Floats(), splats.keep)) sort(splats, splats.keep);
    }
    drain_queues(1);
    crossing_.drain<Footprint>(job_, canvas_);
  }

  HUBBLE_KERNEL void set_aside(Points& points, M crossing) {
    if (AllFalse(Floats(), crossing)) return;
    crossing_.push(points, crossing);
    points.keep = And(points.keep, Not(crossing));
    if (crossing_.count() >= Queue::full) crossing_.drain<Footprint>(job_, canvas_);
  }

  HUBBLE_KERNEL void sort(const Splats& splats, M left) {
    if (job_.quality.any()) take(round_, splats, Ge(splats.h, all(job_.quality.from[0])), left);
    const F h2 = place(splats.x, splats.y, splats.h).h2;  // The branches below would have to wait for a root.
    take(two_, splats, Le(h2, all(widest_for(2) * widest_for(2))), left);
    take(four_, splats, Le(h2, all(widest_for(4) * widest_for(4))), left);
    take(six_, splats, Le(h2, all(widest_for(6) * widest_for(6))), left);
    take(eight_, splats, left, left);
    if (std::max({round_.count, two_.count, four_.count, six_.count, eight_.count}) >= Queue::full)
      drain_queues(Queue::full);
  }

  HUBBLE_KERNEL void take(Queue& queue, const Splats& splats, M fits, M& left) {
    const M taken = And(fits, left);
    if (AllFalse(Floats(), taken)) return;
    queue.push(job_, splats, taken);
    left = And(left, Not(taken));
  }

  void drain_queues(size_t least) {
    if (round_.count >= least) drain_round<Footprint>(job_, round_, canvas_);
    if (two_.count >= least) drain<2>(job_, two_, canvas_);
    if (four_.count >= least) drain<4>(job_, four_, canvas_);
    if (six_.count >= least) drain<6>(job_, six_, canvas_);
    if (eight_.count >= least) drain<8>(job_, eight_, canvas_);
  }

  const Job& job_;
  CpuCanvas& canvas_;
  Queue round_, two_, four_, six_, eight_;
  CrossingQueue crossing_;
};

inline void draw_splats(const Job& job, const Sources& sources, const Piece& piece, CpuCanvas& canvas) {
  smooth_loop_of<Splatter, decltype(&draw_splats)>(job.mode, ModeIndices())(job, sources, piece, canvas);
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
