// How one layer of a frame gets its particles from an atlas: which form of each block it draws, and as what batches.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "atlas/stock.hpp"
#include "render/detail/merger.hpp"
#include "render/detail/viewfinder.hpp"

namespace hubble::atlas {

std::vector<const Node*> nodes_of(const levels::Choice& choice);

class LayerSource {
 public:
  // It throws as Stock::parts_for() does. Without `may_build`, samples stand in for what would have to be built.
  LayerSource(Stock& stock, const LayerRequest& request, bool may_build);
  LayerSource(const LayerSource&) = delete;
  LayerSource& operator=(const LayerSource&) = delete;

  Stock& stock() const { return stock_; }
  const Viewfinder& finder() const { return finder_; }
  uint64_t bytes_a_point() const;  // At the most.
  double particles() const;        // In view or not.

  bool is_in_view(const Node& node) const;
  // About how many of so many points of a block fall in the picture. The quality of the kernels goes by that number, so
  // each turn must know its share of it.
  double in_picture(const Node& node, uint64_t points) const;
  // Whether the particles under a block may change the quality that a census gives.
  bool matters(const Node& node, const ViewCensus& census) const;
  // The blocks of a frame of so many points, if all could be had.
  levels::Choice choose(double budget) const;
  // Blocks that stand for all that is in view, with about as many particles each. They are in the order of their rows.
  levels::Choice survey(double points) const;

  Item item(const Node& node) const;                  // What can be read at once: real, stored or sampled points.
  std::optional<Item> built(const Node& node) const;  // What is better than that, if anything.
  bool builds() const;                                // Whether any part has such blocks.
  Item best(const Node& node) const { return built(node).value_or(item(node)); }

  std::vector<Batch> batches_of(std::span<const PageInUse> pages) const;

 private:
  struct Forms {
    Contents real;
    Contents coarse;
    std::optional<Contents> built;
  };

  Form coarse_form(size_t part) const;
  Batch batch_of(Page& page) const;

  Stock& stock_;
  const LayerRequest& request_;
  Query query_;
  std::vector<size_t> parts_;
  std::vector<const levels::BlockTree*> trees_;
  Viewfinder finder_;
  Frustum frustum_;
  Merger merger_;
  std::map<size_t, Forms> forms_;  // By part.
};

}  // namespace hubble::atlas
