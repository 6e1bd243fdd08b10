// Gives the renderer the blocks of an atlas that a frame needs.
//
// A frame that waits reads them itself, in as many turns as memory demands. One that does not draws what is at hand,
// and has the rest read in the background. All ranks choose the same blocks, and each draws those that it owns.
#pragma once

#include <functional>
#include <optional>

#include "atlas/fetcher.hpp"
#include "atlas/layer_source.hpp"
#include "render/detail/error_gauge.hpp"

namespace hubble::atlas {

class Cover;

class SupplyFromAtlas final : public LayerSupply {
 public:
  // See LayerSource for `may_build`.
  SupplyFromAtlas(Stock& stock, bool may_build);

  bool knows_h(const Selection& /*selection*/) const override { return true; }
  void begin_frame(const Interaction& interaction) override;
  Supplied supply(const LayerRequest& request, const DrawTurn& draw) override;

 private:
  class Turns;

  double budget_for(const LayerRequest& request, const LayerSource& source);
  void draw_exactly(const LayerSource& source, Portion portion, Turns& turns) const;
  Supplied draw_waiting(const LayerSource& source, const levels::Choice& choice, Turns& turns);
  Supplied draw_at_hand(const LayerSource& source, const levels::Choice& choice, Turns& turns);
  std::vector<Held> look_up(const LayerSource& source, const Cover& cover, std::vector<uint64_t>& at_hand) const;
  void order(const LayerSource& source, const Cover& cover, std::span<const uint64_t> at_hand);

  Stock& stock_;
  bool may_build_;
  Fetcher readers_, builders_;
  std::optional<Interaction> last_;  // The last frame that did not wait.
  bool is_repeated_ = false;
  Budgets budgets_;
  ErrorGauge gauge_;
  uint64_t marks_gauged_ = 0;  // The stamp of the marks that its readings are for.
};

}  // namespace hubble::atlas
