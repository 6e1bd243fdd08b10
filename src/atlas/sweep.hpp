// The cells that an exact frame draws, one after another in the order of the file. There may be too many to list.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "atlas/layer_source.hpp"

namespace hubble::atlas {

// It is the same on every rank, and gives the cells of all.
class Sweep {
 public:
  Sweep(const LayerSource& source, Portion portion);

  double in_view() const { return in_view_; }        // Of all portions. It errs on the high side.
  double in_picture() const { return in_picture_; }  // Likewise, but see LayerSource.
  std::optional<Item> next(const std::function<bool(const Node&)>& is_wanted = {});  // Else a block is passed over.

 private:
  struct Waiting {
    Node node;
    double before = 0;  // The particles in view that come before it.
  };

  bool may_begin_in_stretch(const Waiting& waiting) const;
  Item slice_of(const Node& cell);

  const LayerSource& source_;
  Portion portion_;
  double in_view_ = 0;
  double in_picture_ = 0;
  std::vector<Waiting> waiting_;       // The next is the last.
  std::map<size_t, Contents> slices_;  // By part.
};

}  // namespace hubble::atlas
