// The CPU's loops for the point modes: pixels are found in vectors, then written one by one.
#if defined(HUBBLE_RENDER_CPU_POINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_CPU_POINTS_INL
#undef HUBBLE_RENDER_CPU_POINTS_INL
#else
#define HUBBLE_RENDER_CPU_POINTS_INL
#endif

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#include "core/keys.hpp"
#include "render/cpu/canvas.hpp"
#include "render/cpu/prefetch.hpp"
#include "render/kernels/transform-inl.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

// The particles between being located and being written. The two steps use different units of the processor, and this
// distance lets them overlap.
struct Ring {
  static constexpr size_t size = 4 * Prefetcher::floats_a_line;

  alignas(64) int32_t pixel[size];
  alignas(64) float mass[size];
  alignas(64) float value[size];
  alignas(64) float depth[size];
};

// What a run of particles carries besides its pixels.
struct Amounts {
  const float *mass, *value, *depth;
};

// The ways to write particle `i` of a run, each with what it reads.
enum Reads : uint8_t { masses = 1, values = 2, depths = 4 };

struct KeepLargest {
  static constexpr int reads = values;
  float* maxima;
  HUBBLE_KERNEL void operator()(size_t pixel, Amounts run, size_t i) const {
    maxima[pixel] = run.value[i] > maxima[pixel] ? run.value[i] : maxima[pixel];
  }
};

struct KeepNearest {
  static constexpr int reads = values | depths;
  uint64_t* keys;
  HUBBLE_KERNEL void operator()(size_t pixel, Amounts run, size_t i) const {
    keys[pixel] = std::max(keys[pixel], key_of(run.depth[i], run.value[i]));
  }
};

struct Count {
  static constexpr int reads = 0;
  uint32_t* counts;
  HUBBLE_KERNEL void operator()(size_t pixel, Amounts /*run*/, size_t /*i*/) const { ++counts[pixel]; }
};

struct AddMass {
  static constexpr int reads = masses;
  double* sums;
  HUBBLE_KERNEL void operator()(size_t pixel, Amounts run, size_t i) const { sums[pixel] += run.mass[i]; }
};

// A pixel's sums lie side by side, so a particle touches one line of the cache.
template <int planes>
struct AddToMoments {
  static constexpr int reads = masses | values;
  double* sums;
  HUBBLE_KERNEL void operator()(size_t pixel, Amounts run, size_t i) const {
    const double mass = run.mass[i], value = run.value[i], term = mass * value;
    double* own = sums + planes * pixel;
    if constexpr (planes == 3) own[0] += term * value;
    own[planes - 2] += term;
    own[planes - 1] += mass;
  }
};

// Calls draw(write) with the way to write that the job's planes need.
template <class Draw>
void with_write(const Job& job, CpuCanvas& canvas, Draw draw) {
  if (job.rule == Merge::max) return draw(KeepLargest{canvas.maxima});
  if (job.rule == Merge::nearest) return draw(KeepNearest{canvas.nearest.data()});
  canvas.has_sums = true;
  double* sums = canvas.sums[0].data();
  if (job.planes == 3) return draw(AddToMoments<3>{sums});
  if (job.planes == 2) return draw(AddToMoments<2>{sums});
  draw(AddMass{sums});
}

// Puts a vector of particles at place `at` of the ring. Those that are dropped get a spare cell.
template <bool is_inside, int stores>
HUBBLE_KERNEL void locate(const KernelCamera& camera, const Points& points, I pitch, I spare, Ring& ring, size_t at) {
  const I pixel = Add(Mul(Truncate(points.y), pitch), Truncate(points.x));  // In the picture, truncating is the floor.
  if constexpr (is_inside) {
    StoreU(MinUnsigned(pixel, spare), Ints(), ring.pixel + at);  // Safe even if a float overflowed.
  } else {
    const auto shows = RebindMask(Ints(), in_picture(camera, points));
    StoreU(IfThenElse(shows, pixel, spare), Ints(), ring.pixel + at);
  }
  if constexpr ((stores & masses) != 0) StoreU(points.mass, Floats(), ring.mass + at);
  if constexpr ((stores & values) != 0) StoreU(points.value, Floats(), ring.value + at);
  if constexpr ((stores & depths) != 0) StoreU(points.z, Floats(), ring.depth + at);
}

// The column of an amount that no step alters. A constant has none, and fills its place in the ring.
HUBBLE_KERNEL const float* column_or_fill(const KernelField& source, float (&place)[Ring::size]) {
  if (source.terms != 0) return source.column[0];
  std::ranges::fill(place, source.offset);
  return nullptr;
}

template <uint32_t needs, bool is_inside, class Write>
void scatter(const Job& __restrict job, const Sources& __restrict sources, const Piece& __restrict piece,
             const CpuCanvas& canvas, Write write) {
  constexpr size_t line = Prefetcher::floats_a_line;
  constexpr int in_place = (needs & (perspective | staging | general)) != 0 ? 0 : Write::reads & (masses | values);
  const Prefetcher prefetcher(sources, piece, canvas.next_begin);
  const I pitch = Set(Ints(), canvas.pitch), spare = Iota(Ints(), canvas.pitch * job.camera.height);
  Ring ring;
  const float* mass = (in_place & masses) != 0 ? column_or_fill(sources.mass, ring.mass) : nullptr;
  const float* value = (in_place & values) != 0 ? column_or_fill(sources.value, ring.value) : nullptr;
  const auto run_from = [&](size_t first) {
    const size_t at = first % Ring::size, slot = piece.begin + first;
    return Amounts{mass != nullptr ? mass + slot : ring.mass + at, value != nullptr ? value + slot : ring.value + at,
                   ring.depth + at};
  };

  const size_t count = piece.count;
  size_t next = 0;
  for (; next < count; next += line) {
    const size_t at = next % Ring::size, slot = piece.begin + next;
    prefetcher.fetch_ahead_of<(needs & (staging | general)) != 0 || Write::reads == (masses | values)>(slot);
    if (next >= Ring::size) [[likely]] {
      const Amounts run = run_from(next - Ring::size);
#pragma GCC unroll 16
      for (size_t i = 0; i < line; ++i) write(static_cast<uint32_t>(ring.pixel[at + i]), run, i);
    }
    for (size_t i = 0; i < line; i += Lanes(Floats())) {
      locate<is_inside, Write::reads & ~in_place>(job.camera, project_points<needs>(job, sources, piece, slot + i),
                                                  pitch, spare, ring, at + i);
    }
  }
  for (size_t i = next - std::min(next, Ring::size); i < count; ++i) write(ring.pixel[i % Ring::size], run_from(i), 0);
}

template <class Write, uint32_t... needs>
auto scatter_for(const Piece& piece, std::integer_sequence<uint32_t, needs...> /*each*/) {
  // A spread spends its time on writing, so it gains too little from most of these to be worth compiling them.
  constexpr uint32_t always = std::is_same_v<Write, AddToMoments<3>> ? rotation | wrapping | depth_cut : 0;
  static constexpr std::array specialised{&scatter<needs | always, false, Write>...};
  if (piece.is_inside && piece.needs == 0) return &scatter<0, true, Write>;
  if (piece.is_inside && piece.needs == rotation) return &scatter<rotation, true, Write>;
  if (piece.needs == staging || piece.needs == (rotation | staging)) return &scatter<rotation | staging, false, Write>;
  return (piece.needs & general) != 0   ? &scatter<anything, false, Write>
         : (piece.needs & staging) != 0 ? &scatter<staged_geometry, false, Write>
                                        : specialised[piece.needs];
}

// If so, the canvas has taken the piece's mass and number, and the caller must count its particles.
inline bool books_as_count(const Job& job, const Sources& sources, const Piece& piece, CpuCanvas& canvas) {
  return job.rule == Merge::sum && !job.of_quantity && sources.mass.terms == 0 && piece.keeps_mass &&
         (piece.needs & (perspective | general)) == 0 && canvas.equal_masses.takes(sources.mass.offset, piece.count);
}

inline void draw_lump(const Job& job, const Sources& sources, const Piece& piece, CpuCanvas& canvas) {
  const int pixel = piece.reach.bottom * canvas.pitch + piece.reach.left;
  if (job.rule == Merge::max) {
    canvas.maxima[pixel] = std::max(canvas.maxima[pixel], static_cast<float>(piece.lump));
  } else if (books_as_count(job, sources, piece, canvas)) {
    canvas.equal_masses.counts[pixel] += piece.count;
  } else {
    canvas.sums[0][pixel] += piece.lump;
    canvas.has_sums = true;
  }
}

inline void draw_points(const Job& job, const Sources& sources, const Piece& piece, CpuCanvas& canvas) {
  const auto draw = [&]<class Write>(Write write) {
    scatter_for<Write>(piece, std::make_integer_sequence<uint32_t, any_geometry + 1>())(job, sources, piece, canvas,
                                                                                        write);
  };
  if (books_as_count(job, sources, piece, canvas)) return draw(Count{canvas.equal_masses.counts.data()});
  with_write(job, canvas, draw);
}

// Whether every pixel that a piece can touch already shows as much as its largest value.
inline bool is_hidden(const Piece& piece, const CpuCanvas& canvas) {
  const Rectangle& reach = piece.reach;
  if (static_cast<size_t>(reach.area()) > 2 * Lanes(Floats()) * piece.count) return false;  // Drawing it is quicker.
  const F most = all(piece.most_value);
  for (int row = reach.bottom; row < reach.top; ++row) {
    const float* line = canvas.maxima + row * canvas.pitch;
    for (int column = reach.left; column < reach.right; column += static_cast<int>(Lanes(Floats()))) {
      const M lower = Lt(LoadU(Floats(), line + column), most);
      if (!AllFalse(Floats(), And(lower, FirstN(Floats(), reach.right - column)))) return false;
    }
  }
  return true;
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
