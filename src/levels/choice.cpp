#include "levels/choice.hpp"

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

namespace hubble::levels {
namespace {

constexpr double negligible_share = 0.02;  // Of the budget. It is not worth looking for a block that still fits in it.

double cost_of(const Chosen& chosen) { return chosen.look.copies * chosen.block->count; }

class Chooser {
 public:
  Chooser(std::span<const BlockTree* const> trees, const std::function<Look(const Block&)>& look_at)
      : trees_(trees), look_at_(look_at) {
    for (size_t tree = 0; tree < trees.size(); ++tree) spent_ += add_if_in_view(tree, trees[tree]->root());
    roots_ = met_.size();
    for (size_t root = 0; root < roots_; ++root) enqueue(root);
  }

  void spend(double budget) {
    while (!queue_.empty()) {
      const size_t worst = queue_.top().second;
      queue_.pop();
      if (!refine(worst, budget) && budget - spent_ < negligible_share * budget) break;
    }
  }

  Choice choice() && {
    for (size_t root = 0; root < roots_; ++root) collect(met_[root]);
    return std::move(choice_);
  }

 private:
  struct Met {
    Chosen chosen;
    bool is_refined = false;
    size_t first = 0, end = 0;  // Its children in view.
  };

  bool is_at_hand(const Chosen& chosen) const { return trees_[chosen.tree]->is_at_hand(chosen.number); }

  double add_if_in_view(size_t tree, uint64_t number) {
    const Block& block = trees_[tree]->block(number);
    const Look look = look_at_(block);
    return look.copies > 0 ? cost_of(met_.emplace_back(Met{{tree, number, &block, look}}).chosen) : 0;
  }

  void enqueue(size_t index) {
    const Chosen& chosen = met_[index].chosen;
    if (!chosen.block->is_real() && !(chosen.look.urgency < 0)) queue_.emplace(chosen.look.urgency, index);
  }

  // Returns whether the budget allows it.
  bool refine(size_t index, double budget) {
    const Chosen parent = met_[index].chosen;
    const size_t first = met_.size();
    double added = -cost_of(parent);
    for (uint32_t child = 0; child < parent.block->children; ++child)
      added += add_if_in_view(parent.tree, parent.block->first_child + child);
    if (added > 0 && spent_ + added > budget) {
      met_.resize(first);
      return false;
    }
    spent_ += added;
    const size_t wanted = choice_.wanted.size();
    for (size_t child = first; child < met_.size(); ++child) {
      if (!is_at_hand(met_[child].chosen)) choice_.wanted.push_back(met_[child].chosen);
    }
    if (choice_.wanted.size() > wanted) return true;
    met_[index] = {parent, true, first, met_.size()};
    for (size_t child = first; child < met_.size(); ++child) enqueue(child);
    return true;
  }

  void collect(const Met& met) {
    if (met.is_refined) {
      for (size_t child = met.first; child < met.end; ++child) collect(met_[child]);
    } else {
      choice_.add(met.chosen);
    }
  }

  std::span<const BlockTree* const> trees_;
  const std::function<Look(const Block&)>& look_at_;
  std::vector<Met> met_;  // The roots come first.
  size_t roots_ = 0;
  std::priority_queue<std::pair<double, size_t>> queue_;
  double spent_ = 0;
  Choice choice_;
};

}  // namespace

// An error counts for less where the map is bright, since other errors hide it there, and so does a scale of
// logarithms.
double urgency_of(const Block& block, double pixel, bool with_kernels, double background) {
  const double side = block.side();
  if (!(side > 0)) return 0;
  const double own = block.amount / side / side / background, pixels = side / pixel;
  const double error = block.error_at(pixel, with_kernels) * (own * pixels) * (own * pixels);
  return error / ((1 + own) * std::sqrt(1 + own) * block.count);
}

void Choice::add(const Chosen& chosen) {
  drawn.push_back(chosen);
  count += cost_of(chosen);
  particles += chosen.look.copies * static_cast<double>(chosen.block->particles);
}

bool Choice::is_exact() const {
  return std::ranges::all_of(drawn, [](const Chosen& chosen) { return chosen.block->is_real(); });
}

Choice choose_blocks(std::span<const BlockTree* const> trees, const std::function<Look(const Block&)>& look_at,
                     double budget) {
  Chooser chooser(trees, look_at);
  chooser.spend(budget);
  return std::move(chooser).choice();
}

Choice choose_evenly(std::span<const BlockTree* const> trees, const std::function<double(const Block&)>& copies_of,
                     double budget) {
  const auto thinning = [](const Block& block) { return static_cast<double>(block.particles) / block.count; };
  double enough = 0;
  const auto look_at = [&](const Block& block) { return Look{copies_of(block), thinning(block) - enough}; };
  Choice uneven = choose_blocks(trees, look_at, budget);
  if (uneven.is_exact()) return uneven;
  // Blocks of one level differ a little, and levels by a factor of 4.
  for (const Chosen& chosen : uneven.drawn) enough = std::max(enough, 1.5 * thinning(*chosen.block));
  return choose_blocks(trees, look_at, budget);
}

Choice refined(const Choice& choice, std::span<const BlockTree* const> trees,
               const std::function<Look(const Block&)>& look_at) {
  Choice finer;
  for (const Chosen& parent : choice.drawn) {
    if (parent.block->is_real()) finer.add(parent);
    for (uint32_t child = 0; child < parent.block->children; ++child) {
      const uint64_t number = parent.block->first_child + child;
      const Block& block = trees[parent.tree]->block(number);
      if (const Look look = look_at(block); look.copies > 0) finer.add({parent.tree, number, &block, look});
    }
  }
  return finer;
}

}  // namespace hubble::levels
