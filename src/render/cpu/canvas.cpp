#include "render/cpu/canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/keys.hpp"
#include "core/threads.hpp"
#include "render/cpu/inheriting.hpp"
#include "render/moments.hpp"
#include "render/projector.hpp"

namespace hubble {
namespace {

constexpr float unlit = empty_value(Merge::max);
constexpr size_t grain = 8192;  // Cells: a run of each canvas stays in the cache while it is merged.

// Merges a plane of the other canvases into the first's, run by run, and hands each run to `take`.
template <class T, class Plane, class Combine, class Take>
void gather(std::span<CpuCanvas* const> canvases, size_t cells, T blank, Plane plane, Combine combine, Take take) {
  parallel_ranges(cells, grain, [&](size_t begin, size_t end, int) {
    T* into = plane(*canvases[0]);
    for (CpuCanvas* other : canvases.subspan(1)) {
      T* from = plane(*other);
      for (size_t i = begin; i < end; ++i) into[i] = combine(into[i], std::exchange(from[i], blank));
    }
    take(into, begin, end);
  });
}

size_t cells_in_rows(const CpuCanvas& canvas) {
  return static_cast<size_t>(canvas.pitch) * canvas.pyramid.level[0].height;
}

// Calls take(cell, pixel) for those of a point mode's cells from `begin` to `end` that are pixels.
template <class Take>
void for_each_pixel(const CpuCanvas& canvas, size_t begin, size_t end, Take take) {
  const size_t pitch = canvas.pitch, width = canvas.pyramid.level[0].width;
  for (size_t row = begin / pitch; row * pitch < end; ++row) {
    const size_t last = std::min(end, row * pitch + width), skipped = row * (pitch - width);
    for (size_t cell = std::max(begin, row * pitch); cell < last; ++cell) take(cell, cell - skipped);
  }
}

// Writes a row of the map from the pyramid's first two levels, where a periodic box may cover only a part of it, and
// blanks the first level's.
template <class T>
void write_row(const CpuCanvas& canvas, const Job& job, double* cells, int row, double gain, T* out) {
  const Level level = canvas.pyramid.level[0], coarser = canvas.pyramid.level[1];
  double* line = cells + level.index(0, row);
  const uint8_t* tiles = canvas.touched.tiles_along(row);
  const Faces& faces = job.faces;
  const bool is_large = 1.0 * job.stack.sheets * level.width * level.height > 2e7;
  int first = 0, last = level.width;  // These pixels are wholly in the box.
  if (faces.wrap) {
    first = static_cast<int>(std::ceil(faces.across.seen_low));
    last = faces.along.cover(row) < 1 ? first : std::max(first, static_cast<int>(faces.across.seen_high));
  }
  const auto write = [&](int column) {
    out[column] = static_cast<T>(gain * (line[column] + inherited(cells, coarser, column, row)));
  };
  const Pairs pairs{row, (first + 1) / 2, std::max(last / 2, (first + 1) / 2)};
  if (first % 2 != 0 && first < last) write(first);
  hand_out(cells, coarser, pairs, {line, level.pitch, tiles, is_large}, gain, out);
  if (last % 2 != 0 && first < last) write(last - 1);

  std::fill(out, out + first, 0);
  std::fill(out + last, out + level.width, 0);
  const auto write_cut = [&](int from, int to) {
    for (int column = from; column < to; ++column) {
      const double sum = faces.cut(line[column], inherited(cells, coarser, column, row), column, row);
      out[column] = static_cast<T>(gain * sum);
    }
  };
  if (faces.wrap && faces.along.cover(row) > 0) {
    write_cut(static_cast<int>(faces.across.seen_low), first);
    write_cut(last, static_cast<int>(std::ceil(faces.across.seen_high)));
  }
  std::fill_n(line, 2 * pairs.first, 0);
  std::fill(line + ptrdiff_t{2} * pairs.end, line + level.width, 0);
  // The margin between this row and the next.
  if (const uint8_t* edge = tiles + level.width / Touched::columns;
      edge[0] + edge[1] + *canvas.touched.tiles_along(row + 1) > 0)
    std::fill(line + level.width, line + level.pitch, 0);
}

// A level inherits one row and column beyond the picture on each side.
void inherit_row(const Pyramid& pyramid, double* cells, int n, int row) {
  const Level& level = pyramid.level[n];
  inherit(cells, pyramid.level[n + 1], {row, -1, level.width / 2 + 1}, cells + level.index(0, row), level.pitch);
}

void blank(double* begin, double* end) {
  parallel_ranges(end - begin, 4 * grain, [=](size_t from, size_t to, int) { std::fill(begin + from, begin + to, 0); });
}

// Spreads every level over the next finer one, and the last into the map.
template <class T>
void collapse(const CpuCanvas& canvas, const Job& job, double* cells, double gain, T* map) {
  const Pyramid& pyramid = canvas.pyramid;
  const Level &finest = pyramid.level[0], &second = pyramid.level[1];
  const auto write = [&](int row) { write_row(canvas, job, cells, row, gain, map + ptrdiff_t{row} * finest.width); };
  const auto for_each_row = [](const Level& level, int border, auto work) {
    parallel_ranges(level.height + 2 * border, 4 * grain / level.pitch + 1, [&](size_t begin, size_t end, int) {
      for (size_t row = begin; row < end; ++row) work(static_cast<int>(row) - border);
    });
  };
  const bool is_alone = job.stack.sheets > 0;
  for (int n = Pyramid::levels - 2; n > (is_alone ? 1 : 0); --n)
    for_each_row(pyramid.level[n], 1, [&](int row) { inherit_row(pyramid, cells, n, row); });

  int blanked = 0;  // Rows of the second level.
  if (is_alone) {
    // One thread develops a sheet, so it can fill, read and blank each row of the second level while that is in its
    // cache.
    for (int row = 0, filled = -1; row < finest.height; ++row) {
      while (filled <= row / 2 + 1) inherit_row(pyramid, cells, 1, filled++);
      write(row);
      if (blanked + 1 < row / 2) std::fill_n(cells + second.index(0, blanked++), second.pitch, 0);
    }
  } else {
    for_each_row(finest, 0, write);
  }
  blank(cells, cells + finest.origin);
  blank(cells + finest.index(0, finest.height), cells + second.origin);
  blank(cells + second.index(0, blanked), cells + pyramid.cells);
}

template <class T>
void develop_smooth(const Plan& plan, std::span<CpuCanvas* const> canvases, PlanesOf<T> planes) {
  for (int which = 0; which < planes.count; ++which) {
    const auto plane = [which](CpuCanvas& canvas) { return canvas.sums[which].data(); };
    if (canvases.size() > 1) gather(canvases, canvas_cells(plan.job()), 0.0, plane, std::plus(), [](auto...) {});
    collapse(*canvases[0], plan.job(), plane(*canvases[0]), plan.gain(), planes[which].data());
  }
}

// Calls take(pixel, its sums) for each pixel of a point mode.
template <int planes, class Take>
void develop_points(const Plan& plan, std::span<CpuCanvas* const> canvases, Take take) {
  const double gain = plan.gain();
  const size_t in_rows = cells_in_rows(*canvases[0]);
  parallel_ranges(in_rows, grain / 4, [&](size_t begin, size_t end, int) {
    std::array<double, planes * grain / 4> whole{};
    const auto add = [&](auto* cells, double factor) {
      cells += planes * begin;
      for (size_t i = 0; i < planes * (end - begin); ++i) whole[i] += factor * std::exchange(cells[i], 0);
    };
    for (CpuCanvas* canvas : canvases) {
      if (canvas->has_sums) add(canvas->sums[0].data(), gain);
      if (canvas->equal_masses.total > 0) add(canvas->equal_masses.counts.data(), gain * canvas->equal_masses.mass);
    }
    for_each_pixel(*canvases[0], begin, end,
                   [&](size_t cell, size_t pixel) { take(pixel, &whole[planes * (cell - begin)]); });
  });
  for (CpuCanvas* canvas : canvases) std::fill_n(canvas->sums[0].data() + planes * in_rows, planes * spare_cells, 0);
}

template <int count>
void develop_sums(const Plan& plan, std::span<CpuCanvas* const> canvases, Planes planes) {
  if (plan.job().is_smooth) return develop_smooth(plan, canvases, planes);
  develop_points<count>(plan, canvases, [planes](size_t pixel, const double* sums) {
    for (int which = 0; which < count; ++which) planes[which][pixel] = static_cast<float>(sums[which]);
  });
}

void develop_spread(const Plan& plan, std::span<CpuCanvas* const> canvases, Planes planes) {
  const auto write = [planes](size_t pixel, double squares, double sum, double weight) {
    const Moments moments = moments_of(squares, sum, weight);
    planes[0][pixel] = static_cast<float>(std::sqrt(moments.variance));
    planes[1][pixel] = static_cast<float>(moments.mean);
    planes[2][pixel] = static_cast<float>(moments.weight);
  };
  if (!plan.job().is_smooth) {
    return develop_points<3>(plan, canvases,
                             [write](size_t pixel, const double* sums) { write(pixel, sums[0], sums[1], sums[2]); });
  }
  Buffer<double>& totals = canvases[0]->totals;
  if (totals.empty()) totals = Buffer<double>(planes.count * planes.pixels);
  const PlanesOf<double> sums{totals.data(), planes.count, planes.pixels};
  develop_smooth(plan, canvases, sums);
  parallel_ranges(planes.pixels, grain, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i) write(i, sums[0][i], sums[1][i], sums[2][i]);
  });
}

constexpr auto larger = [](auto a, auto b) { return a > b ? a : b; };

void develop_maxima(std::span<CpuCanvas* const> canvases, std::span<float> values) {
  const auto plane = [](CpuCanvas& canvas) { return canvas.maxima; };
  if (canvases[0]->maxima == values.data()) return;
  gather(canvases, cells_in_rows(*canvases[0]), unlit, plane, larger, [=](float* maxima, size_t begin, size_t end) {
    for_each_pixel(*canvases[0], begin, end,
                   [=](size_t cell, size_t pixel) { values[pixel] = std::exchange(maxima[cell], unlit); });
  });
}

void develop_nearest(std::span<CpuCanvas* const> canvases, std::span<float> values, std::span<float> depths) {
  const auto plane = [](CpuCanvas& canvas) { return canvas.nearest.data(); };
  gather(canvases, cells_in_rows(*canvases[0]), uint64_t{0}, plane, larger,
         [=](uint64_t* keys, size_t begin, size_t end) {
           for_each_pixel(*canvases[0], begin, end, [=](size_t cell, size_t pixel) {
             values[pixel] = value_of(static_cast<uint32_t>(keys[cell]));
             depths[pixel] = value_of(static_cast<uint32_t>(std::exchange(keys[cell], 0) >> 32));
           });
         });
}

}  // namespace

int pitch_of(const Job& job) {
  constexpr int floats_a_line = 16;
  const bool would_crowd = job.camera.width % (16 * floats_a_line) == 0 && job.stack.sheets == 0;
  return job.camera.width + (would_crowd ? floats_a_line : 0);
}

void CpuCanvas::prepare(const Job& job, float* map) {
  const KernelCamera& camera = job.camera;
  if (pyramid.level[0].width != camera.width || pyramid.level[0].height != camera.height || pitch != pitch_of(job)) {
    *this = {Pyramid(camera.width, camera.height), pitch_of(job)};
  }
  const size_t cells = job.is_smooth ? canvas_cells(job) : cells_in_rows(*this) + spare_cells;
  if (job.rule == Merge::max && map == nullptr && own_maxima.empty()) {
    own_maxima = Buffer<float>(cells);
    std::ranges::fill(own_maxima, unlit);
  }
  maxima = map != nullptr ? map : own_maxima.data();
  next_begin = 0;
  if (job.is_smooth) touched.reset(job);
  if (job.rule == Merge::sum && !job.is_smooth && equal_masses.counts.empty())
    equal_masses.counts = Buffer<uint32_t>(cells);
  equal_masses.total = 0;
  has_sums = false;
  if (job.rule == Merge::nearest && nearest.empty()) nearest = Buffer<uint64_t>(cells);
  if (job.rule != Merge::sum) return;
  const size_t size = job.is_smooth ? cells : job.planes * cells;
  for (Buffer<double>& buffer : std::span(sums).first(job.is_smooth ? job.planes : 1)) {
    if (buffer.size() < size) buffer = Buffer<double>(size);
  }
}

void develop(const Plan& plan, std::span<CpuCanvas* const> canvases, Planes planes) {
  switch (plan.recipe().rule) {
    case Merge::max: return develop_maxima(canvases, planes[0]);
    case Merge::nearest: return develop_nearest(canvases, planes[0], planes[1]);
    case Merge::sum: return (planes.count == 1 ? develop_sums<1> : develop_sums<2>)(plan, canvases, planes);
    case Merge::moments: return develop_spread(plan, canvases, planes);
  }
}

}  // namespace hubble
