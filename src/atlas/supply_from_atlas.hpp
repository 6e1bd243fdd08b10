// Gives the renderer the blocks of an atlas that a frame needs.
//
// A frame that waits reads them itself, in as many turns as memory demands. One that does not draws what is at hand,
// and has the rest read in the background. All ranks choose the same blocks, and each draws those that it owns.
#pragma once

#include <functional>
#include <optional>

#include "atlas/fetcher.hpp"
#include "atlas/layer_source.hpp"

namespace hubble::atlas {

class Cover;

class SupplyFromAtlas final : public LayerSupply {
 public:
  // See LayerSource for `may_build`.
  SupplyFromAtlas(Stock& stock, bool may_build);

  bool knows_h(const Selection& /*selection*/) const override { return true; }
  Likeness supply(const LayerRequest& request, const DrawTurn& draw) override;

 private:
  class Turns;

  void begin_frame(const Interaction& interaction);
  void draw_exactly(const LayerSource& source, Portion portion, Turns& turns) const;
  void draw_waiting(const LayerSource& source, double budget, Turns& turns) const;
  bool draw_at_hand(const LayerSource& source, double budget, Turns& turns);  // Returns whether no more will come.
  std::vector<Held> look_up(const LayerSource& source, const Cover& cover, std::vector<uint64_t>& at_hand) const;
  void order(const LayerSource& source, const Cover& cover, std::span<const uint64_t> at_hand);

  Stock& stock_;
  bool may_build_;
  Fetcher readers_, builders_;
  std::optional<Interaction> last_;  // The last frame that did not wait.
  bool is_repeated_ = false;
  double budget_spent_ = 0;  // By the frame's earlier layers.
};

}  // namespace hubble::atlas
