// Takes a view's census, so that the kernels' quality is that which a count of every particle gives, whatever the
// cells, the turns and the ranks are.
//
// The cells' bounds settle most frames. Where they leave a doubt, the back end that draws counts a random sample of the
// cells that can settle it. The sample grows until the doubt is gone, and at worst until it is all of those cells.
#pragma once

#include <exception>
#include <span>

#include "render/census.hpp"
#include "render/projector.hpp"

namespace hubble {

class CensusTaker {
 public:
  // The batches are in pieces, and the projector is prepared for them. Whole cells count, whatever the plan's portion.
  CensusTaker(const Plan& plan, std::span<const Batch> batches, Projector& projector);

  // Collective. The census of all ranks' batches. Together with `others` it leaves no doubt that they could settle.
  // If `failure` is set, or becomes so, this rank counts no more but still takes part.
  ViewCensus take(const World& world, const ViewCensus& others, double share, std::exception_ptr& failure);

 private:
  ViewCensus count_sample(const ViewCensus::Classes& doubts, double particles);

  const Plan& plan_;
  std::span<const Batch> batches_;
  Projector& projector_;
  bool has_counted_all_ = false;
};

}  // namespace hubble
