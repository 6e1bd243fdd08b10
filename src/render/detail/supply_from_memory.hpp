#pragma once

#include "dataset/shard.hpp"
#include "render/detail/kept_levels.hpp"
#include "render/detail/supply.hpp"

namespace hubble {

// Supplies one frame from particles that the ranks hold. Each rank merges its own.
class SupplyFromMemory final : public LayerSupply {
 public:
  SupplyFromMemory(const World& world, Particles& particles, KeptLevels& kept)
      : world_(world), particles_(particles), kept_(kept) {}

  bool knows_h(const Selection& selection) const override { return particles_.knows_h(selection); }
  void begin_frame(const Interaction& interaction) override { kept_.begin_frame(interaction.detail); }
  Supplied supply(const LayerRequest& request, const DrawTurn& draw) override;

 private:
  using Levels = std::vector<std::shared_ptr<const GroupLevels>>;  // One for each batch.

  std::optional<double> budget_for(const LayerRequest& request, std::span<const Batch> batches);
  std::optional<Levels> find_levels(const LayerRequest& request, std::span<const Batch> batches, bool& is_coming);
  Supplied take_merged(const LayerRequest& request, const Levels& levels, double budget, LayerTurn& turn) const;
  Likeness take_subset(const LayerRequest& request, double budget, LayerTurn& turn) const;

  const World& world_;
  Particles& particles_;
  KeptLevels& kept_;
  Budgets budgets_;
};

}  // namespace hubble
