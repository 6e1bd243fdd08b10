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

inline constexpr size_t lanes_a_vector = sizeof(F) / sizeof(float);  // NOLINT(bugprone-sizeof-expression)

// Splats that wait until there are enough of one kind.
struct Queue {
  static constexpr size_t full = 240;

  size_t count = 0;
  float x[full + most_lanes], y[full + most_lanes], h[full + most_lanes];
  float amount[full + most_lanes], value[full + most_lanes], height[full + most_lanes];

  // Separable footprints need no height, and a value only in the map of a quantity.
  template <bool in_full>
  HUBBLE_KERNEL void push(const Job& job, const Splats& splats, M which) {
    StoreKept(splats.x, which, Floats(), x + count);
    StoreKept(splats.y, which, Floats(), y + count);
    StoreKept(splats.h, which, Floats(), h + count);
    if (in_full || job.of_quantity) StoreKept(splats.value, which, Floats(), value + count);
    if (in_full) StoreKept(splats.height, which, Floats(), height + count);
    count += StoreKept(splats.amount, which, Floats(), amount + count);
  }
};

// Calls add(cell, amount) for one cell of each plane. The value is read only for the map of a quantity.
template <class Add>
HUBBLE_KERNEL void for_each_plane(const Job& job, CpuCanvas& canvas, int cell, double amount, const float& value,
                                  Add add) {
  for (int plane = job.planes - 1;; --plane, amount *= value) {
    add(canvas.sums[plane].data() + cell, amount);
    if (plane == 0) break;
  }
}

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

// The separable footprints of a vector of splats, laid out to be added one by one.
template <int taps>
class Footprints {
 public:
  HUBBLE_KERNEL Footprints(I level, I column, I row, const F (&across)[taps], const F (&along)[taps]) {
    StoreU(level, Ints(), level_);
    StoreU(column, Ints(), column_);
    StoreU(row, Ints(), row_);
    for (int i = 0; i < taps; ++i) {
      StoreU(across[i], Floats(), across_[i]);
      float shares[lanes_a_vector];
      StoreU(along[i], Floats(), shares);
      for (size_t lane = 0; lane < lanes_a_vector; ++lane) along_[i][lane] = shares[lane];
    }
  }

  HUBBLE_KERNEL void add(const Job& job, size_t lane, double amount, const float& value, CpuCanvas& canvas) const {
    Row shares[parts];
#pragma GCC unroll 4
    for (int part = 0; part < parts; ++part) shares[part] = part_of_row(part, lane);
    const Level& grid = canvas.pyramid.level[level_[lane]];
    const int pitch = grid.pitch;
    if (canvas.touched.keeps_track() && level_[lane] == 0) canvas.touched.mark(column_[lane], row_[lane], taps);
    for_each_plane(job, canvas, grid.index(column_[lane], row_[lane]), amount, value, [&](double* cells, double whole) {
      Row row[parts];
#pragma GCC unroll 4
      for (int part = 0; part < parts; ++part) row[part] = shares[part] * whole;
#pragma GCC unroll 8
      for (int i = 0; i < taps; ++i, cells += pitch) {
        const double share = along_[i][lane];
#pragma GCC unroll 4
        for (int part = 0; part < parts; ++part) add_to(cells + part * width, row[part] * share);
      }
    });
  }

 private:
  static constexpr int padded = taps == 6 ? 8 : taps;  // To whole vectors; the margin takes the two zeros.
  static constexpr int width = doubles_at_once(padded), parts = (taps + width - 1) / width;
  using Row = typename RowOf<width>::Type;

  HUBBLE_KERNEL Row part_of_row(int part, size_t lane) const {
    Row some = {};
#pragma GCC unroll 8
    for (int i = 0; i < width; ++i) some[i] = part * width + i < taps ? across_[part * width + i][lane] : 0;
    return some;
  }

  int32_t level_[lanes_a_vector], column_[lanes_a_vector], row_[lanes_a_vector];
  float across_[taps][lanes_a_vector];
  double along_[taps][lanes_a_vector];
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

// It samples a strip of rows, and adds that to each plane from the cache. Rows are taken in whole vectors, for which
// the margin has room.
template <class Round>
HUBBLE_KERNEL void add_round(const Job& job, const Round footprint, double amount, float value, CpuCanvas& canvas) {
  constexpr int width = doubles_at_once(8), step = std::max<int>(width, lanes_a_vector), room = 2048;
  static_assert(room > 5 * KernelQuality::limit(KernelQuality::tiers - 1));
  const Rectangle pixels = footprint.pixels();
  if (pixels.width() <= 0) return;
  const int length = (pixels.width() + step - 1) / step * step, pitch = footprint.level().pitch;
  if (canvas.touched.keeps_track() && footprint.level().origin == canvas.pyramid.level[0].origin)
    canvas.touched.mark({pixels.left, pixels.bottom, pixels.left + length, pixels.top});
  alignas(64) float samples[room];
  for (int bottom = pixels.bottom, rows = room / length; bottom < pixels.top; bottom += rows) {
    rows = std::min(rows, pixels.top - bottom);
    for (int at = 0; at < length; at += lanes_a_vector) {
      for (int row = 0; row < rows; ++row)
        StoreU(footprint.at(pixels.left + at, bottom + row), Floats(), samples + row * length + at);
    }
    const int corner = footprint.level().index(pixels.left, bottom);
    for_each_plane(job, canvas, corner, amount, value, [&](double* cells, double factor) {
      for (const float* line = samples; line < samples + rows * length; line += length, cells += pitch) {
        for (int at = 0; at < length; at += step) {
#pragma GCC unroll 2
          for (int i = at; i < at + step; i += width) add_to(cells + i, widened<width>(line + i) * factor);
        }
      }
    });
  }
}

template <class Footprint>
[[gnu::noinline]] void drain_round(const Job& job, Queue& queue, bool crosses_faces, CpuCanvas& canvas) {
  for (size_t i = 0; i < queue.count; ++i) {
    const RoundSplat splat{queue.x[i],      queue.y[i],     queue.h[i],   queue.height[i],
                           queue.amount[i], queue.value[i], crosses_faces};
    for_each_round_footprint<Footprint, Alone>(canvas.pyramid, job, splat, [&](const auto& footprint, double factor) {
      add_round(job, footprint, factor * splat.amount, splat.value, canvas);
    });
  }
  queue.count = 0;
}

inline void add_images(const Job& job, const ImageSplats& images, CpuCanvas& canvas) {
  const Splats& splats = images.splats;
  const Placed placed = place(splats.x, splats.y, splats.h);
  F across[image_taps], along[image_taps];
  const I column = spread_between(job.faces.across, images.across, placed, placed.x, across);
  const I row = spread_between(job.faces.along, images.along, placed, placed.y, along);
  const Footprints<image_taps> footprints(placed.level, column, row, across, along);
  const auto lanes_of = [](F values) {
    std::array<float, lanes_a_vector> lanes;
    StoreU(values, Floats(), lanes.data());
    return lanes;
  };
  const auto keep = lanes_of(IfThenElseZero(splats.keep, all(1)));
  const auto amount = lanes_of(splats.amount), value = lanes_of(splats.value);
  for (size_t i = 0; i < lanes_a_vector; ++i) {
    if (keep[i] != 0) footprints.add(job, i, amount[i], value[i], canvas);
  }
}

// The queue holds particles whose kernels cross the faces of a periodic box, with their z as the height.
template <class Footprint>
[[gnu::noinline]] void drain_crossing(const Job& job, Queue& queue, CpuCanvas& canvas) {
  Queue round;
  for (size_t first = 0; first < queue.count; first += Lanes(Floats())) {
    const M keep = FirstN(Floats(), queue.count - first);
    const auto load = [&](const float* column) { return IfThenElse(keep, LoadU(Floats(), column + first), all(1)); };
    const Points points{load(queue.x),     load(queue.y), load(queue.height), load(queue.h), load(queue.amount),
                        load(queue.value), keep};
    for_each_layer<Footprint>(job.faces, points, [&](Splats splats) {
      const M is_round = Ge(splats.h, all(job.quality.from[0]));
      round.push<true>(job, splats, And(splats.keep, is_round));
      drain_round<Footprint>(job, round, true, canvas);
      splats.keep = And(splats.keep, Not(is_round));
      for_each_image(job.faces, splats, [&](const ImageSplats& images) { add_images(job, images, canvas); });
    });
  }
  queue.count = 0;
}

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
    drain_crossing<Footprint>(job_, crossing_, canvas_);
  }

  HUBBLE_KERNEL void set_aside(Points& points, M crossing) {
    if (AllFalse(Floats(), crossing)) return;
    crossing_.push<true>(job_, {points.x, points.y, points.h, points.mass, points.value, points.z, crossing}, crossing);
    points.keep = And(points.keep, Not(crossing));
    if (crossing_.count >= Queue::full) drain_crossing<Footprint>(job_, crossing_, canvas_);
  }

  HUBBLE_KERNEL void sort(const Splats& splats, M left) {
    if (job_.quality.any()) take<true>(round_, splats, Ge(splats.h, all(job_.quality.from[0])), left);
    const F h2 = place(splats.x, splats.y, splats.h).h2;  // The branches below would have to wait for a root.
    take(two_, splats, Le(h2, all(widest_for(2) * widest_for(2))), left);
    take(four_, splats, Le(h2, all(widest_for(4) * widest_for(4))), left);
    take(six_, splats, Le(h2, all(widest_for(6) * widest_for(6))), left);
    take(eight_, splats, left, left);
    if (std::max({round_.count, two_.count, four_.count, six_.count, eight_.count}) >= Queue::full)
      drain_queues(Queue::full);
  }

  template <bool in_full = false>
  HUBBLE_KERNEL void take(Queue& queue, const Splats& splats, M fits, M& left) {
    const M taken = And(fits, left);
    if (AllFalse(Floats(), taken)) return;
    queue.push<in_full>(job_, splats, taken);
    left = And(left, Not(taken));
  }

  void drain_queues(size_t least) {
    if (round_.count >= least) drain_round<Footprint>(job_, round_, false, canvas_);
    if (two_.count >= least) drain<2>(job_, two_, canvas_);
    if (four_.count >= least) drain<4>(job_, four_, canvas_);
    if (six_.count >= least) drain<6>(job_, six_, canvas_);
    if (eight_.count >= least) drain<8>(job_, eight_, canvas_);
  }

  const Job& job_;
  CpuCanvas& canvas_;
  Queue round_, two_, four_, six_, eight_, crossing_;
};

inline void draw_splats(const Job& job, const Sources& sources, const Piece& piece, CpuCanvas& canvas) {
  smooth_loop_of<Splatter, decltype(&draw_splats)>(job.mode, ModeIndices())(job, sources, piece, canvas);
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
