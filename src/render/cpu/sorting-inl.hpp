// The CPU's loops for stacks: the one that sorts particles by their sheets, and those that then draw points.
#if defined(HUBBLE_RENDER_CPU_SORTING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_RENDER_CPU_SORTING_INL
#undef HUBBLE_RENDER_CPU_SORTING_INL
#else
#define HUBBLE_RENDER_CPU_SORTING_INL
#endif

#include "render/cpu/points-inl.hpp"
#include "render/kernels/sheets-inl.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

// It drops the particles that reach no sheet.
HUBBLE_KERNEL I shelf_of(const KernelStack& stack, const Line& line, int classes, M& keep) {
  const F sheets = all(static_cast<float>(stack.sheets)), top = Sub(sheets, all(1));
  F first = first_sheet_of(stack, line), last = last_sheet_of(stack, line);
  if (!stack.wraps) {
    first = Max(first, all(0));
    last = Min(last, top);
  }
  const F count = Min(Add(Sub(last, first), all(1)), sheets);
  if (stack.wraps) first = wrapped(stack, first);
  keep = And(And(keep, Gt(count, all(0))), And(Ge(first, all(0)), Le(first, top)));
  const I bits = BitCast(Ints(), IfThenElse(keep, count, all(1)));
  const I its_class = ShiftRight<SortedParticles::dropped_bits>(Add(bits, Set(Ints(), SortedParticles::class_bias)));
  return Add(Mul(Truncate(IfThenElseZero(keep, first)), Set(Ints(), classes)), its_class);
}

inline void sort_particles(const Job& __restrict job, const Sources& __restrict sources, const Piece& piece,
                           SortedParticles& sorted) {
  constexpr size_t block = 256, line_floats = Prefetcher::floats_a_line;
  float columns[SortedParticles::all_columns][block + line_floats];
  int32_t shelves[block + line_floats];
  const Prefetcher prefetcher(sources, piece);
  const int kept = sorted.columns();
  for (size_t slot = piece.begin, end = slot + piece.count; slot < end;) {
    size_t count = 0;
    for (; slot < end && count < block; slot += Lanes(Floats())) {
      if ((slot - piece.begin) % line_floats == 0) prefetcher.fetch_ahead_of<true>(slot);
      Points points = project_points<anything>(job, sources, piece, slot);
      const Line line = line_of(job, sources, slot, points);
      M keep = job.is_smooth || job.stack.is_grid ? points.keep : in_picture(job.camera, points);
      keep = And(keep, FirstN(Floats(), end - slot));
      const I shelf = shelf_of(job.stack, line, sorted.classes(), keep);
      const F values[] = {points.x, points.y, points.z, points.h, points.mass, points.value, line.center, line.width};
#pragma GCC unroll 8
      for (int column = 0; column < SortedParticles::all_columns; ++column) {
        const int place = sorted.place_of(column);
        if (place >= 0) StoreKept(values[column], keep, Floats(), columns[place] + count);
      }
      count += StoreKept(shelf, RebindMask(Ints(), keep), Ints(), shelves + count);
    }
    for (size_t i = 0; i < count; ++i) {
      float* to = sorted.add(shelves[i]);
      for (int place = 0; place < kept; ++place) to[place * SortedParticles::run_length] = columns[place][i];
    }
  }
}

// A run of sorted points, between being located and being written. Each point leaves a mark in up to nine pixels.
struct LocatedRun {
  static constexpr int most = 9;
  static constexpr size_t length = SortedParticles::run_length;

  alignas(64) int32_t pixel[most][length];
  alignas(64) float mass[most][length];
  alignas(64) float value[length];
  alignas(64) float depth[length];
};

// `taps` is that of a MeshLine, or 0 for the point modes' own pixel. Returns the number of marks that a point leaves.
template <int taps>
int locate_presorted(const Job& __restrict job, const Sources& __restrict sources, const Piece& piece,
                     LocatedRun& __restrict marks) {
  const I width = Set(Ints(), job.camera.width), spare = Iota(Ints(), job.camera.width * job.camera.height);
  for (size_t at = 0; at < piece.count; at += Lanes(Floats())) {
    const Points points = presorted_points(job, sources, piece, at);
    const auto mark = [&](int number, I pixel, F mass) {
      StoreU(IfThenElse(RebindMask(Ints(), points.keep), pixel, spare), Ints(), marks.pixel[number] + at);
      StoreU(mass, Floats(), marks.mass[number] + at);
    };
    if constexpr (taps == 0) {
      mark(0, pixel_index(job.camera, points), points.mass);
    } else {
      const MeshLine<taps> across(job.stack, points.x), along(job.stack, points.y);
      for (int j = 0; j < taps; ++j) {
        for (int i = 0; i < taps; ++i) {
          mark(j * taps + i, Add(Mul(along.cell[j], width), across.cell[i]),
               Mul(Mul(points.mass, along.share[j]), across.share[i]));
        }
      }
    }
    StoreU(points.value, Floats(), marks.value + at);
    StoreU(points.z, Floats(), marks.depth + at);
  }
  return taps == 0 ? 1 : taps * taps;
}

inline void draw_presorted_points(const Job& job, const Sources& sources, const Piece& piece, CpuCanvas& canvas) {
  static constexpr std::array locators{&locate_presorted<0>, &locate_presorted<1>, &locate_presorted<2>,
                                       &locate_presorted<3>};
  LocatedRun marks;
  const int count =
      locators[job.stack.is_mesh() ? static_cast<size_t>(job.stack.shape) + 1 : 0](job, sources, piece, marks);
  with_write(job, canvas, [&](auto write) {
    for (int number = 0; number < count; ++number) {
      const Amounts run{marks.mass[number], marks.value, marks.depth};
      for (size_t i = 0, end = piece.count; i < end; ++i) write(static_cast<uint32_t>(marks.pixel[number][i]), run, i);
    }
  });
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
