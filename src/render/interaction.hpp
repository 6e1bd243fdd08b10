// A frame's whole state: what the master broadcasts.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "dataset/selection.hpp"
#include "parallel/reduction_tree.hpp"
#include "plugin/pipeline.hpp"
#include "render/mode.hpp"
#include "render/stack.hpp"
#include "render/view.hpp"

namespace hubble {

enum class Statistic { mean, std };

// The third axis of a map. See render/stack.hpp.
struct Stack {
  int sheets = 0;  // A flat map has none.
  LineShape shape = LineShape::ngp;
  // A cube's sheets are equal bins of this quantity. Without one the stack is a grid: its sheets are one pixel deep and
  // lie about z = 0, and the picture must be as many pixels wide and high.
  std::string quantity;
  double low = 0;  // In the file's units.
  double high = 0;
  std::string blur;        // The standard deviation of LineShape::gaussian, as a quantity.
  double blur_factor = 1;  // From its unit to that of the cube's quantity.
  // The renderer gives these to the layers that it dims. The sheets are then so many of them, from number `low` on.
  DepthPlanes depths;

  bool is_grid() const { return sheets > 0 && quantity.empty() && depths.count == 0; }
  bool operator==(const Stack&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(sheets, shape, quantity, low, high, blur, blur_factor, depths);
  }
};

// One map of a frame.
struct Layer {
  Selection selection;
  Mode mode = Mode::max;
  std::string quantity;                   // Empty for the density, or the mass.
  std::string weight;                     // Multiplies the mass; empty or "mass" for none.
  std::string amount;                     // Takes the mass's place in a summed mode; empty for the mass.
  Statistic statistic = Statistic::mean;  // Of the quantity, in a summed mode.
  double least_h = 0;                     // Limits on the h that is drawn, in the file's units.
  double most_h = infinity;
  Stack stack;
  // In a phase diagram these two quantities take the place of x and y. They are in pixels from the lower left corner,
  // and of the view only the size and the line of sight matter.
  std::array<std::string, 2> places;
  // A frame's last layer may absorb. Its amount is then a cross-section in the file's lengths, and its map the optical
  // depth. A layer with an opacity is dimmed by so many times the optical depth in front. See render/absorption/.
  bool absorbs = false;
  double opacity = 0;

  bool is_diagram() const { return !places[0].empty(); }

  // The power of length that a sum of masses is divided by.
  int dimensions() const { return info_of(mode).is_column && !stack.is_grid() ? 2 : 3; }
  bool operator==(const Layer&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(selection, mode, quantity, weight, amount, statistic, least_h, most_h, stack, places, absorbs, opacity);
  }
};

// A stretch of every cell, as fractions. Portions that cover [0, 1) merge into the exact map.
struct Portion {
  double from = 0;
  double to = 1;
  bool by_cells = false;  // Nobody looks before all portions are in, so some whole cells will do in its place.

  bool operator==(const Portion&) const = default;
};

// How many particles a frame draws in the place of all that are in view. See render/detail/supply.hpp.
struct Detail {
  uint64_t count = 0;   // For all layers and ranks together. It is 0 for an exact frame.
  bool waits = true;    // For levels to be built or read. Otherwise the frame makes do with what is at hand.
  uint64_t memory = 0;  // The bytes that a rank's levels may take; 0 for half of what is free.

  bool operator==(const Detail&) const = default;
};

struct Interaction {
  View view;
  std::vector<Layer> layers;
  Portion portion;
  Detail detail;
  Vec3 rest_velocity{0};             // Velocities are relative to this.
  std::vector<std::string> plugins;  // "NAME KEY=VALUE...", in order.
  TreeOptions tree;
  int depth_planes = DepthPlanes::usual;  // Where a layer absorbs.
  uint64_t memory_of_planes = 0;  // A limit on the bytes that they take on the host, beside the usual ones; 0 for none.
  bool is_hasty = false;          // No kernel is drawn round, and there are few planes of depth.

  bool absorbs() const { return !layers.empty() && layers.back().absorbs; }
  int count_planes() const;  // Of depth, that each layer is drawn in if the frame absorbs.
  bool operator==(const Interaction&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(view, layers, portion, detail, rest_velocity, plugins, tree, depth_planes, memory_of_planes, is_hasty);
  }
};

// The frame's plugins, ready to run. It throws on this rank alone if one of them is unknown or has a wrong argument.
plugin::Pipeline plugins_of(const Interaction& interaction);

}  // namespace hubble
