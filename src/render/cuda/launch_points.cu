// The point modes on a GPU.
#include <type_traits>

#include "render/cuda/tile.cuh"
#include "render/kernels/sheets-inl.hpp"

namespace hubble::cuda {
namespace {

using namespace device;

// A thread has `together` particles' loads under way before it writes any pixel.
template <uint32_t needs, int together, bool is_stacked = false, class Rule>
__device__ void draw_piece(const Drawing& drawing, const Sources& sources, const Piece& piece, const Rule& rule,
                           const Tile<Rule>& tile, const Patch& patch) {
  const KernelCamera& camera = drawing.job.camera;
  const uint32_t end = piece.begin + piece.count;
  for (uint32_t first = piece.begin + threadIdx.x; first < end; first += together * block_threads) {
    Points points[together];
#pragma unroll
    for (int i = 0; i < together; ++i) {
      const uint32_t slot = min(first + i * block_threads, end - 1);
      points[i] = is_stacked ? project_into_sheet<needs>(drawing.job, sources, piece, slot)
                             : project_points<needs>(drawing.job, sources, piece, slot);
    }
#pragma unroll
    for (int i = 0; i < together; ++i) {
      const uint32_t slot = first + i * block_threads;
      if (slot >= end || !in_picture(camera, points[i])) continue;
      const auto mark = rule.mark(points[i].mass, points[i].value, points[i].z, slot);
      const int column = static_cast<int>(points[i].x), row = static_cast<int>(points[i].y);
      if (patch.holds(column, row) && rule.suits_tile(mark)) {
        rule.add(tile.at(patch.index(column, row)), mark);
      } else {
        rule.add(pixel_index(camera, points[i]), mark);
      }
    }
  }
}

// Stacks have a kernel of their own, so that flat maps pay nothing for them.
template <class Rule, bool is_stacked>
__global__ void __launch_bounds__(block_threads, blocks_a_processor)
    points_kernel(const __grid_constant__ Drawing drawing) {
  const Piece piece = drawing.work.pieces[blockIdx.x];
  const Rectangle& reach = piece.reach;
  const Level grid{.pitch = drawing.job.camera.width};
  const Rule rule(drawing.canvas, piece);
  if (piece.is_lump) {
    if (threadIdx.x > 0) return;
    const int pixel = grid.index(reach.left, reach.bottom);
    if constexpr (std::is_same_v<Rule, Maximum>) rule.add(pixel, key_of(static_cast<float>(piece.lump)));
    if constexpr (std::is_same_v<Rule, FixedSum>) atomicAdd(drawing.canvas.sums(0) + pixel, piece.lump);
    return;
  }

  const Sources& sources = share_sources(drawing.work);
  const int capacity = Tile<Rule>::capacity(drawing.canvas, 2 * piece.count);
  const Patch patch =
      reach.area() <= capacity ? Patch{reach.left, reach.bottom, reach.width(), reach.height()} : Patch{};
  const Tile<Rule> tile(rule, patch.area(), min(capacity, static_cast<int>(piece.count / 8)));
  bool may_show = !std::is_same_v<Rule, Maximum> || patch.area() == 0;
  if constexpr (Rule::is_sum) {
    tile.clear(patch.area());
  } else {
    tile.for_each(patch, grid, [&](auto* cell, int pixel) {
      *cell = rule.start(pixel);
      may_show = may_show || *cell < key_of(piece.most_value);
    });
  }
  if (__syncthreads_or(may_show) == 0) return;

  constexpr uint32_t unwrapped = rotation | depth_cut | perspective;
  if constexpr (is_stacked) {
    draw_piece<anything, 1, true>(drawing, sources, piece, rule, tile, patch);
  } else if ((piece.needs & ~rotation) == 0) {
    draw_piece<rotation, 8>(drawing, sources, piece, rule, tile, patch);
  } else if ((piece.needs & ~unwrapped) == 0) {
    draw_piece<unwrapped, 4>(drawing, sources, piece, rule, tile, patch);
  } else if ((piece.needs & general) == 0) {
    draw_piece<staged_geometry, 2>(drawing, sources, piece, rule, tile, patch);
  } else {
    draw_piece<anything, 1>(drawing, sources, piece, rule, tile, patch);
  }
  __syncthreads();
  tile.flush(patch, grid);
}

// ngp, cic and tsc. A sheet gets a thin layer of a piece, which would not pay for a tile.
template <class Rule, int taps>
__global__ void __launch_bounds__(block_threads) mesh_kernel(const __grid_constant__ Drawing drawing) {
  const Job& job = drawing.job;
  const Piece piece = drawing.work.pieces[blockIdx.x];
  const Rule rule(drawing.canvas, piece);
  const Sources& sources = share_sources(drawing.work);
  __syncthreads();
  for (uint32_t slot = piece.begin + threadIdx.x; slot < piece.begin + piece.count; slot += block_threads) {
    const Points point = project_into_sheet<anything>(job, sources, piece, slot);
    if (!point.keep) continue;
    const auto mark = rule.mark(point.mass, point.value, 0, slot);
    const MeshLine<taps> across(job.stack, point.x), along(job.stack, point.y);
    for (int j = 0; j < taps; ++j) {
      for (int i = 0; i < taps; ++i) {
        const float share = along.share[j] * across.share[i];
        if (share > 0) rule.add(along.cell[j] * job.camera.width + across.cell[i], mark, share);
      }
    }
  }
}

template <class Rule>
auto kernel_for(const KernelStack& stack) -> void (*)(Drawing) {
  if constexpr (Rule::is_sum) {
    if (stack.is_mesh()) {
      return stack.shape == LineShape::ngp   ? mesh_kernel<Rule, 1>
             : stack.shape == LineShape::cic ? mesh_kernel<Rule, 2>
                                             : mesh_kernel<Rule, 3>;
    }
  }
  return stack.sheets > 0 ? points_kernel<Rule, true> : points_kernel<Rule, false>;
}

}  // namespace

void draw_points(const Drawing& drawing, cudaStream_t stream) {
  const Job& job = drawing.job;
  launch(job.rule == Merge::max       ? kernel_for<Maximum>(job.stack)
         : job.rule == Merge::nearest ? kernel_for<Nearest>(job.stack)
         : job.planes == 3            ? kernel_for<SpreadSum>(job.stack)
         : job.planes == 2            ? kernel_for<FloatSum<2>>(job.stack)
                                      : kernel_for<FixedSum>(job.stack),
         drawing, Tile<FixedSum>::bytes(drawing.canvas), stream);
}

}  // namespace hubble::cuda
