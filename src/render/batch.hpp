// A group's particles as one layer reads them.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dataset/selected_group.hpp"
#include "plugin/pipeline.hpp"
#include "render/interaction.hpp"
#include "render/job.hpp"

namespace hubble {

using Pieces = std::vector<Piece>;

struct Batch {
  const Group* group = nullptr;
  std::array<Field, 3> position, residual, velocity;
  Field mass, weight{1}, h, density, value;
  Field along, blur;  // For a cube: see Sources.
  std::vector<RangeFilter> filters;
  bool has_residuals = false;
  uint32_t columns = 0;                        // Which there are for plugins: HUBBLE_H and so on.
  std::optional<std::vector<uint32_t>> cells;  // Those of the group that are drawn, if not all.
  Pieces pieces;

  Group::Positions positions() const { return {position, has_residuals ? &residual : nullptr}; }
};

size_t particles_in(std::span<const Batch> batches);  // In their pieces.

// What a layer reads, given the frame's plugins.
class Reading {
 public:
  // `stores_h`: the particles' sizes can be had without a neighbour search.
  Reading(const Layer& layer, const plugin::Pipeline& plugins, bool stores_h);

  const std::vector<std::string>& quantities() const { return quantities_; }  // A diagram's places are the first two.
  bool of_quantity() const { return of_quantity_; }
  uint32_t columns() const { return columns_; }  // As in a Batch.
  Batch batch_of(SelectedGroup chosen) const;    // Selected with quantities().

 private:
  int add(const std::string& quantity);

  std::vector<std::string> quantities_;
  bool of_quantity_ = false;
  uint32_t columns_ = 0;
  int weight_ = -1, h_ = -1, density_ = -1, value_ = -1, velocity_ = -1;  // Indices into quantities_.
  int amount_ = -1, along_ = -1, blur_ = -1, places_ = -1;
  double blur_factor_ = 1;
};

// The batch has been scaled for its pass. `address` says where a column's values are for the kernel that will read
// them.
Sources sources_of(const Batch& batch, const std::function<const float*(const ColumnPtr&)>& address);

}  // namespace hubble
