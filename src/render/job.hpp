// What kernels are given: plain numbers and pointers, the same on the host and on a GPU.
#pragma once

#include <cstdint>
#include <limits>

#include "plugin/stages.hpp"
#include "render/camera/camera.hpp"
#include "render/faces.hpp"
#include "render/mode.hpp"
#include "render/stack.hpp"
#include "space/cell.hpp"

namespace hubble {

// A Field, with its columns in the memory of whoever runs the kernel.
struct KernelField {
  static constexpr int most_terms = 6;

  const float* column[most_terms] = {};
  float factor[most_terms] = {};
  int terms = 0;
  float offset = 0;
};

// A RangeFilter, likewise.
struct Filter {
  KernelField source;
  float low = 0;
  float high = 0;
  bool outside = false;
};

// A batch's particles. Whatever a layer does not read is a constant.
struct Sources {
  static constexpr int most_filters = 9;

  KernelField position[3];
  KernelField residual[3];
  KernelField velocity[3];
  KernelField mass;
  KernelField weight{.offset = 1};
  KernelField h;
  KernelField density;  // For plugins. Where the density is what is shown, kernels read it as the value.
  KernelField value;
  KernelField along;  // The place on a cube's axis.
  KernelField blur;   // The standard deviation there.
  Filter filters[most_filters];
  int filter_count = 0;
};

// The sides of a periodic box, each as a float and what that lacks. They are 0 where an axis is open.
struct Period {
  float high[3] = {};
  float low[3] = {};
};

// Which splats get their true, round kernel, and how finely. Lengths are in pixels.
struct KernelQuality {
  static constexpr int tiers = 3;
  static constexpr float never = 1e30F;

  float from[tiers] = {never, never, never};  // The smallest h of each tier, rising.

  // A tier is drawn on the first level where h is under this.
  static constexpr float limit(int tier) { return tier == 0 ? 8 : tier == 1 ? 24 : 64; }
  constexpr float limit_for(float h) const { return limit(h >= from[2] ? 2 : h >= from[1] ? 1 : 0); }
  constexpr bool any() const { return from[0] < never; }
};

// One layer of a frame.
struct Job {
  Mode mode{};
  Merge rule = Merge::sum;  // On the canvas. It is the mode's.
  int planes = 1;           // Where they are summed, the last takes the mass, and each other the next times the value.
  bool is_smooth = false;
  bool is_in_plane = false;
  bool of_quantity = false;  // Else the sums take the mass alone, and the value is the density.
  KernelCamera camera;
  Period period;
  Faces faces;
  KernelStack stack;
  float least_h = 0;  // Limits on a particle's h, in pixels and before perspective.
  float most_h = std::numeric_limits<float>::infinity();
  KernelQuality quality;
  bool staged = false;  // Built-in plugin stages apply.
  plugin::Stages stages;
};

// The steps that a piece takes. Kernels are compiled for each set of the first four, for all four with `staging`, and
// for `general`.
enum Needs : uint32_t {
  rotation = 1,
  wrapping = 2,
  depth_cut = 4,
  perspective = 8,
  staging = 16,
  general = 32,         // Sources with several terms, filters, weights and NaNs.
  filtering = 64,       // Some particle may fail a filter. It comes with `general`, but for planes of depth.
  residuals = 128,      // With `general`: the zoom is deeper than floats reach.
  presorted = 256,      // Alone: the sources are SortedParticles, which have taken all the other steps.
  geometry_only = 512,  // Of a kernel alone: a mass or a value that is not a number drops no particle.
};

// Pixels [left, right) x [bottom, top).
struct Rectangle {
  int left = 0;
  int bottom = 0;
  int right = 0;
  int top = 0;

  constexpr int width() const { return right - left; }
  constexpr int height() const { return top - bottom; }
  constexpr int area() const { return width() * height(); }
};

// What a cell's bounds tell of its particles that a census counts. See render/size_classes.hpp.
struct ClassesReached {
  uint8_t certain = 0;   // All of them count, and reach so many classes. It is 0 if any may not count.
  uint8_t possible = 1;  // None reaches more.
};

// One periodic copy of a stretch of one cell.
struct Piece {
  uint32_t begin = 0;
  uint32_t count = 0;
  uint32_t needs = 0;
  uint32_t sources = 0;  // On a GPU, which of its launch's Sources it reads.
  Cell cell;             // The whole, of which it may be a portion.
  ClassesReached classes;
  float center[3] = {};  // The view's centre, as this copy sees it.
  float center_low[3] = {};
  float shift[3] = {};  // Added after the plugins, for tiles.
  uint32_t copy = 0;    // Tells the copies of a tiling apart, whatever the cells are.
  SheetSpan sheets;     // Those of a stack that it may reach.

  // Hints that make it faster to draw; none is needed to draw it right, unless it says so.
  Rectangle reach;    // All that it may touch, in the picture.
  Rectangle centers;  // Where its particles themselves are, as far as that is in the picture.
  float least_h = 0;  // In pixels.
  float most_h = 0;
  float most_amount = 0;   // The largest size of a particle's mass, as it is drawn.
  float most_value = 0;    // Exact: no particle shows more.
  bool keeps_mass = true;  // Exact: no plugin changes a mass.
  bool is_inside = false;  // Exact: no particle is near the picture's edge, or past it.
  bool is_lump = false;    // Exact: all of it falls in the pixel `reach`, where it makes `lump`.
  double lump = 0;
};

}  // namespace hubble
