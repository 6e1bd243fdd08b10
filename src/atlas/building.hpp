// Merged points for a layer that the stored ones cannot serve: one with cuts, weights or an expression. They are made
// for the blocks of the stored tree, by reading the cells under each once.
#pragma once

#include "atlas/stock.hpp"
#include "render/detail/supply.hpp"

namespace hubble::atlas {

// The layer must be one that can_merge() allows. The contents may outlive the request, but not the stock.
Contents built_contents(Stock& stock, size_t part, const LayerRequest& request);

}  // namespace hubble::atlas
