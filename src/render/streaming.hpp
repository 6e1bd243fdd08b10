// Draws straight from a file: each thread reads a small run of particles, draws it and forgets it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "dataset/reading.hpp"
#include "render/census.hpp"
#include "render/cpu/cpu_projector.hpp"
#include "render/scaling.hpp"

namespace hubble {

// What a rank met on its way through the file.
struct Streamed {
  Box bounds;
  uint64_t unusable = 0;    // Particles whose position or mass is not finite.
  uint64_t not_finite = 0;  // Other values.
  LayerMagnitudes magnitudes;
};

struct Stream {
  const Snapshot& snapshot;
  const LoadOptions& options;
  int rank = 0;
  int ranks = 1;
};

// The file's quantities that a layer reads, its cuts' among them.
std::vector<std::string> stored_quantities(const Reading& reading, const Selection& selection);

// What a layer takes from the file.
struct StreamedLayer {
  const Selection& selection;
  const Reading& reading;
  Observer observer;
};

// Not collective. Those of this rank's first few particles of each part, which nearly always tell how to scale all.
LayerMagnitudes probe_stream(const Stream& stream, const StreamedLayer& layer);

// Not collective. Reads this rank's particles until no more can change the kernels' quality. That is soon in a crowded
// view, but a mean needs them all.
ViewCensus count_stream(const Stream& stream, const StreamedLayer& layer, const Scaling& scaling, const Pass& pass,
                        CpuProjector& projector);

// Not collective. The map is right only if the pass suits the magnitudes that were met.
Streamed draw_stream(const Stream& stream, const StreamedLayer& layer, const Scaling& scaling, const Pass& pass,
                     const Plan& plan, CpuProjector& projector, ValueMap& map);

}  // namespace hubble
