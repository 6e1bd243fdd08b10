// A *leftover* is a particle that a GPU's quick loops do not draw: its kernel crosses the faces of a periodic box, or
// it is round and found the queue full. They are few, and each is drawn on the canvas by one thread.
#pragma once

#include "render/cuda/painter.cuh"

namespace hubble::cuda {

template <class Footprint>
__device__ void draw_leftover(const Drawing& drawing, const device::Points& point, int sheet = 0) {
  using namespace device;
  const Job& job = drawing.job;
  if (!job.faces.wrap)
    return draw_round_alone<Footprint>(drawing, round_of(splats_of<Footprint>(job, point), false, sheet));
  for_each_layer<Footprint>(job.faces, point, [&](const Splats& layer) {
    if (layer.keep && layer.h >= job.quality.from[0]) {
      const RoundSplat round = round_of(layer, true, sheet);
      if (!queue_round(drawing.canvas, round)) draw_round_alone<Footprint>(drawing, round);
      return;
    }
    for_each_image(job.faces, layer, [&](const ImageSplats& image) {
      const Splats& splat = image.splats;
      const Placed placed = place(splat.x, splat.y, splat.h);
      float across[image_taps], along[image_taps];
      const int column = spread_between(job.faces.across, image.across, placed, placed.x, across);
      const int row = spread_between(job.faces.along, image.along, placed, placed.y, along);
      const Level grid = drawing.canvas.level_of(sheet, drawing.canvas.pyramid.level[placed.level]);
      add_to_grid(grid, column, row, across, along, CanvasAdder(drawing, splat.amount, splat.value));
    });
  });
}

}  // namespace hubble::cuda
