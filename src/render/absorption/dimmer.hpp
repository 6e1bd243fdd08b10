// Draws the layers that a frame's absorber dims, with no sorting across ranks. docs/absorption.md has the method.
//
// A sample places the planes of depth. The absorber, which is called *dust* here, and each dimmed layer, or *light*,
// are then drawn as stacks of those planes, which add up across ranks as any map does. The master goes through them
// from the front to the back. It takes a *round* of planes at a time, so that the stacks' memory is bounded.
// A single rank with a GPU leaves that to the card.
#pragma once

#include <map>
#include <vector>

#include "render/absorption/sample.hpp"
#include "render/absorption/veil.hpp"
#include "render/layer_drawer.hpp"

namespace hubble {

class Dimmer {
 public:
  explicit Dimmer(LayerDrawer& drawer);  // Collective.

  // Collective. Draws the absorber and the layers that have an opacity, into their flat maps. It returns false and does
  // nothing if no dust is in view.
  bool draw(const Sitting& sitting, std::vector<ValueMap>& maps);

 private:
  // A layer on its way into a flat map. The dust may go without one.
  struct Part {
    LayerRequest request;
    ValueMap* map = nullptr;
    Supplied supplied;
  };

  std::vector<Speck> sample(const Sitting& sitting, const LayerRequest& request);
  DepthPlanes place(const Sitting& sitting, const Part& dust, std::span<const Part> lights);
  std::vector<Stack> rounds_of(int most) const;
  int planes_that_fit_master(const Interaction& interaction, std::span<const Part> lights) const;
  void dim_on_master(const Sitting& sitting, Part& dust, std::span<Part> lights);
  bool dim_on_card(const Sitting& sitting, Part& dust, std::span<Part> lights);
  void draw_planes(const Sitting& sitting, Part& dust, std::span<Part> lights);
  void measure_error(const Sitting& sitting, const Part& dust, const Part& light);
  void on_master(const Sitting& sitting, const std::function<void()>& work);

  LayerDrawer& drawer_;
  double room_;                       // The bytes that a rank's stacks may take, unless the frame allows less.
  std::map<ptrdiff_t, float> hints_;  // For the samples, by the layer's number.
  DepthPlanes planes_;
  Veil veil_;
  ValueMap dust_, light_;  // The stacks of a round.
};

}  // namespace hubble
