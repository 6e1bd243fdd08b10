#include "render/detail/supply_from_memory.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/threads.hpp"
#include "dataset/moved.hpp"
#include "render/detail/merger.hpp"
#include "render/detail/viewfinder.hpp"

namespace hubble {
namespace {

// Ranks that hold their own regions have very unlike parts of a view, so each gets a share of the budget that goes with
// the real particles under a coarse choice.
double budget_of_rank(const Viewfinder& finder, double budget, const World& world) {
  if (world.size() == 1) return budget;
  const double own = finder.choose(budget / 16 / world.size()).particles;
  const double all = world.reduced(own, Reduction::sum);
  return all > 0 ? budget * own / all : 0;
}

double particles_in_view(const Viewfinder& finder, const Batch& batch) {
  constexpr size_t grain = 1024;
  const std::span<const Cell> cells = batch.group->cells();
  const Group::Positions positions = batch.positions();
  std::vector<double> counts(cells.size() / grain + 1);
  parallel_ranges(cells.size(), grain, [&](size_t begin, size_t end, int) {
    double count = 0;
    for (size_t cell = begin; cell < end; ++cell) {
      const auto rejects = [&](const RangeFilter& filter) { return passing(filter, cell) == Passing::none; };
      if (std::ranges::none_of(batch.filters, rejects))
        count += cells[cell].count * finder.copies_of(positions.bounds(cell), std::max(batch.h.bounds(cell).high, 0.0));
    }
    counts[begin / grain] = count;
  });
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

// A random subset of absorbers would be opaque specks with gaps between them, so their kernels grow as they thin out.
void fill_gaps(const LayerRequest& request, LayerTurn& turn) {
  constexpr double most_growth = 4;
  const double part = turn.portion.to - turn.portion.from;
  const bool is_wanted = request.layer.absorbs || (request.interaction.is_hasty && request.layer.opacity > 0);
  if (!is_wanted || part >= 1 || turn.portion.by_cells) return;
  for (Batch& batch : turn.batches) batch.h = Field().add(batch.h, std::min(1 / std::cbrt(part), most_growth));
}

}  // namespace

Supplied SupplyFromMemory::supply(const LayerRequest& request, const DrawTurn& draw) {
  LayerTurn turn{.portion = request.interaction.portion};
  for (SelectedGroup& some : particles_.choose(request.layer.selection, request.reading.quantities(), request.observer))
    turn.batches.push_back(request.reading.batch_of(std::move(some)));

  Supplied supplied;
  if (const std::optional<double> budget = budget_for(request, turn.batches)) {
    bool is_coming = false;
    const std::optional<Levels> levels = find_levels(request, turn.batches, is_coming);
    supplied = levels ? take_merged(request, *levels, *budget, turn) : Supplied{take_subset(request, *budget, turn)};
    supplied.likeness.is_final = !is_coming || supplied.likeness.is_exact();
  }
  fill_gaps(request, turn);
  draw(turn);
  return supplied;
}

// A layer needs none if its share covers all its particles.
std::optional<double> SupplyFromMemory::budget_for(const LayerRequest& request, std::span<const Batch> batches) {
  const Interaction& interaction = request.interaction;
  if (request.probe) return request.probe->budget;
  if (interaction.detail.count == 0) return std::nullopt;
  double own = 0;
  for (const Batch& batch : batches) own += static_cast<double>(batch.group->size());
  const double all = interaction.view.tiled() ? infinity : world_.reduced(own, Reduction::sum);
  const double budget = budgets_.of(request, all);
  return all > budget ? std::optional(budget) : std::nullopt;
}

// Either all ranks have all of theirs, or none are used.
auto SupplyFromMemory::find_levels(const LayerRequest& request, std::span<const Batch> batches, bool& is_coming)
    -> std::optional<Levels> {
  if (dynamic_cast<const MovedParticles*>(&particles_) != nullptr || !can_merge(request)) return std::nullopt;
  enum Lack : uint64_t { nothing, for_now, for_good };
  Lack lack = nothing;
  Levels levels;
  world_.together([&] {
    const Merger merger(request);
    for (const Batch& batch : batches) {
      const auto [found, will_come] =
          kept_.find(*batch.group, merger.input_of(batch), request.interaction.detail, world_.ranks_on_node());
      if (!levels.emplace_back(found)) lack = std::max(lack, will_come ? for_now : for_good);
    }
  });
  const auto worst = world_.reduced<uint64_t>(lack, Reduction::max);
  is_coming = worst == for_now;
  return worst == nothing ? std::optional(std::move(levels)) : std::nullopt;
}

Supplied SupplyFromMemory::take_merged(const LayerRequest& request, const Levels& levels, double budget,
                                       LayerTurn& turn) const {
  std::vector<const levels::BlockTree*> trees;
  std::vector<size_t> batch_of_tree;
  for (size_t i = 0; i < levels.size(); ++i) {
    if (levels[i]->empty()) continue;
    trees.push_back(levels[i].get());
    batch_of_tree.push_back(i);
  }
  const Viewfinder finder(request, trees);
  // Where all regions must have one level, a part of each block of the next finer one spends the whole budget.
  const double own_budget = budget_of_rank(finder, budget, world_);
  levels::Choice choice = finder.choose(finder.is_even() ? levels::points_a_merger * own_budget : own_budget);
  const double share = finder.is_even() && choice.count > own_budget ? own_budget / choice.count : 1;
  if (request.probe && request.probe->is_finer) choice = finder.refined(choice);
  std::array sums{share * choice.count, choice.particles, choice.is_exact() ? 0.0 : 1.0};
  world_.all_reduce(sums, Reduction::sum);
  if (sums[2] == 0 && finder.is_even() && !request.probe) return {take_subset(request, budget, turn)};
  if (sums[2] == 0) return {.tally = {sums[0], sums[1]}};  // It is drawn just as any exact frame is.

  turn.portion = {turn.portion.from * share, turn.portion.to * share};
  const Merger merger(request);
  for (const auto& own : levels) turn.batches.push_back(merger.batch_of(own->merged()));
  for (Batch& batch : turn.batches) batch.cells.emplace();
  for (const levels::Chosen& chosen : choice.drawn) {
    const size_t batch = batch_of_tree[chosen.tree] + (chosen.block->is_real() ? 0 : levels.size());
    turn.batches[batch].cells->push_back(chosen.block->place);
  }
  return {{.is_merged = true}, {sums[0], sums[1]}, budget, &kept_.gauge()};
}

Likeness SupplyFromMemory::take_subset(const LayerRequest& request, double budget, LayerTurn& turn) const {
  const Viewfinder finder(request, {});
  double own = 0;
  for (const Batch& batch : turn.batches)
    own += request.layer.is_diagram() ? static_cast<double>(batch.group->size()) : particles_in_view(finder, batch);
  const double share = budget / world_.reduced(own, Reduction::sum);
  if (!(share < 1)) return {};
  turn.portion = {turn.portion.from * share, turn.portion.to * share};
  return {.share = share, .error = std::nullopt};
}

}  // namespace hubble
