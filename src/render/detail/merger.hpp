// Merges what a layer reads: its amount, after its cuts, with the quantities that it shows.
#pragma once

#include <string>
#include <vector>

#include "render/detail/merger_input.hpp"
#include "render/detail/supply.hpp"

namespace hubble {

bool turns_with_view(const std::string& quantity);  // As vlos does.

// Whether merged particles can stand for a layer's at all. They cannot in a stack or a diagram, for a plugin library,
// or where turning the view would change their amounts, their cuts or a quantity that is not linear.
bool can_merge(const LayerRequest& request);

class Merger {
 public:
  explicit Merger(const LayerRequest& request);

  // The quantities whose values merged points carry. For a linear one, such as vlos, they are its sources.
  const std::vector<std::string>& carried() const { return carried_; }
  levels::Merging merging() const { return merging_; }
  // Whether the layer draws merged particles as points, or with kernels that may be too small for them.
  bool strews() const;

  MergerInput input_of(const Batch& real) const;
  // Of a group that MergedColumns has made.
  Batch batch_of(const Group& merged) const;

 private:
  void carry(const std::string& quantity);
  Field merged_quantity(const Group& merged, const std::string& quantity) const;

  const LayerRequest& request_;
  std::vector<std::string> carried_;
  levels::Merging merging_ = levels::Merging::mean;
};

}  // namespace hubble
