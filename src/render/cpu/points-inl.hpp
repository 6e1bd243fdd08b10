// The CPU's loops for the point modes: a block's pixels are found in vectors, then written one by one.
#if defined(HUBBLE_RENDER_CPU_POINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_CPU_POINTS_INL
#undef HUBBLE_RENDER_CPU_POINTS_INL
#else
#define HUBBLE_RENDER_CPU_POINTS_INL
#endif

#include <algorithm>
#include <utility>

#include "render/cpu/canvas.hpp"
#include "render/cpu/prefetch.hpp"
#include "render/kernels/transform-inl.hpp"
#include "render/keys.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

struct Located {
  static constexpr size_t most = 256;

  alignas(64) int32_t pixel[most];
  alignas(64) float mass[most];
  alignas(64) float value[most];
  alignas(64) float depth[most];
};

// Without these steps, masses and values are read where they are stored.
inline constexpr uint32_t alters_amounts = perspective | staging | general;

// Particles that are dropped, and those that pad the count to whole vectors, get a spare cell.
template <uint32_t needs>
void locate(const Job& __restrict job, const Sources& __restrict sources, const Piece& __restrict piece, size_t first,
            size_t count, Located& __restrict out) {
  const I spare = Iota(Ints(), job.camera.width * job.camera.height);
  const bool with_depth = job.mode == Mode::nearest;
  for (size_t i = 0; i < count; i += Lanes(Floats())) {
    const Points points = project_points<needs>(job, sources, piece, first + i);
    const auto inside = RebindMask(Ints(), in_picture(job.camera, points));
    StoreU(IfThenElse(inside, pixel_index(job.camera, points), spare), Ints(), out.pixel + i);
    if (with_depth) StoreU(points.z, Floats(), out.depth + i);
    if constexpr ((needs & alters_amounts) != 0) {
      StoreU(points.mass, Floats(), out.mass + i);
      StoreU(points.value, Floats(), out.value + i);
    }
  }
}

using Locate = void (*)(const Job&, const Sources&, const Piece&, size_t, size_t, Located&);

template <uint32_t... needs>
Locate locate_for(uint32_t wanted, std::integer_sequence<uint32_t, needs...> /*each*/) {
  static constexpr Locate specialised[] = {&locate<needs>...};
  return (wanted & general) != 0   ? &locate<anything>
         : (wanted & staging) != 0 ? &locate<staged_geometry>
                                   : specialised[wanted];
}

// Calls write(pixel, i) for each particle, while the columns of a later block are fetched.
template <class Write>
HUBBLE_KERNEL void scatter(const Located& located, size_t count, const Prefetcher& prefetcher, size_t first,
                           Write write) {
  constexpr size_t line = Prefetcher::floats_a_line;
  size_t i = 0;
  for (; i + line <= count; i += line) {
    prefetcher.fetch_ahead_of(first + i);
#pragma GCC unroll 16
    for (size_t j = 0; j < line; ++j) write(static_cast<uint32_t>(located.pixel[i + j]), i + j);
  }
  for (; i < count; ++i) write(static_cast<uint32_t>(located.pixel[i]), i);
}

inline bool can_count(const Job& job, const Sources& sources, const Piece& piece) {
  return job.mode == Mode::los && !job.of_quantity && sources.mass.terms == 0 && piece.keeps_mass &&
         (piece.needs & (perspective | general)) == 0;
}

inline void draw_lump(const Job& job, const Sources& sources, const Piece& piece, CpuCanvas& canvas) {
  const int pixel = piece.reach.bottom * job.camera.width + piece.reach.left;
  if (job.mode == Mode::max) {
    canvas.maxima[pixel] = std::max(canvas.maxima[pixel], static_cast<float>(piece.lump));
  } else if (can_count(job, sources, piece) && canvas.equal_masses.takes(sources.mass.offset, piece.count)) {
    canvas.equal_masses.counts[pixel] += piece.count;
  } else {
    canvas.sums[0][pixel] += piece.lump;
    canvas.has_sums = true;
  }
}

inline void draw_points(const Job& job, const Sources& sources, const Piece& piece, CpuCanvas& canvas) {
  const Locate locate = locate_for(piece.needs, std::make_integer_sequence<uint32_t, any_geometry + 1>());
  const Prefetcher prefetcher(sources, piece);
  const bool altered = (piece.needs & alters_amounts) != 0;
  Located located;
  if (!altered && sources.mass.terms == 0 && job.has_two_sums()) std::ranges::fill(located.mass, sources.mass.offset);
  if (!altered && sources.value.terms == 0) std::ranges::fill(located.value, sources.value.offset);
  double *sums = canvas.sums[0].data(), *weights = canvas.sums[1].data();
  const bool is_counted = can_count(job, sources, piece) && canvas.equal_masses.takes(sources.mass.offset, piece.count);
  canvas.has_sums = canvas.has_sums || !is_counted;
  uint32_t* counts = canvas.equal_masses.counts.data();
  float* maxima = canvas.maxima.data();
  uint64_t* nearest = canvas.nearest.data();

  for (size_t first = piece.begin, end = first + piece.count; first < end; first += Located::most) {
    const size_t count = std::min(Located::most, end - first);
    locate(job, sources, piece, first, count, located);
    const float* mass = altered || sources.mass.terms == 0 ? located.mass : sources.mass.column[0] + first;
    const float* value = altered || sources.value.terms == 0 ? located.value : sources.value.column[0] + first;
    if (job.mode == Mode::max) {
      scatter(located, count, prefetcher, first,
              [=](size_t pixel, size_t i) { maxima[pixel] = value[i] > maxima[pixel] ? value[i] : maxima[pixel]; });
    } else if (job.mode == Mode::nearest) {
      scatter(located, count, prefetcher, first, [&](size_t pixel, size_t i) {
        nearest[pixel] = std::max(nearest[pixel], key_of(located.depth[i], value[i]));
      });
    } else if (job.of_quantity) {
      scatter(located, count, prefetcher, first, [=](size_t pixel, size_t i) {
        sums[pixel] += double{mass[i]} * value[i];
        weights[pixel] += mass[i];
      });
    } else if (is_counted) {
      scatter(located, count, prefetcher, first, [=](size_t pixel, size_t) { ++counts[pixel]; });
    } else if (!altered && sources.mass.terms == 0) {
      const double each = sources.mass.offset;
      scatter(located, count, prefetcher, first, [=](size_t pixel, size_t) { sums[pixel] += each; });
    } else {
      scatter(located, count, prefetcher, first, [=](size_t pixel, size_t i) { sums[pixel] += mass[i]; });
    }
  }
}

// Whether every pixel that a piece can touch already shows as much as its largest value.
inline bool is_hidden(const Job& job, const Piece& piece, const CpuCanvas& canvas) {
  const Rectangle& reach = piece.reach;
  if (static_cast<size_t>(reach.area()) > 2 * Lanes(Floats()) * piece.count) return false;  // Drawing it is quicker.
  const F most = all(piece.most_value);
  for (int row = reach.bottom; row < reach.top; ++row) {
    const float* line = canvas.maxima.data() + row * job.camera.width;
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
