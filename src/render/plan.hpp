// Decides what is drawn of each cell: whether at all, which periodic copies, and with which steps of the kernel.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "render/aligned_box.hpp"
#include "render/batch.hpp"
#include "render/frustum.hpp"

namespace hubble {

Recipe recipe_of(const Layer& layer, bool of_quantity);

class Plan {
 public:
  // Of the layer it takes the mode, the statistic, the limits on h and the stack.
  Plan(const View& view, const Layer& layer, bool of_quantity, Portion portion, const plugin::Pipeline& plugins);

  const Job& job() const { return job_; }
  const plugin::Pipeline& plugins() const { return plugins_; }
  const Frustum& frustum() const { return frustum_; }
  double drawn_h(double h) const;  // From the file's lengths to pixels within the limits, before perspective.
  bool calls_libraries() const { return plugins_.has_stages() && !job_.staged; }
  const Recipe& recipe() const { return recipe_; }
  double gain() const;                                         // From what the sums hold to the map's units.
  void scale_sums(double factor) { scale_of_sums_ = factor; }  // It multiplies the gain.

  // Whether particles in this box need the residuals of their double positions to land in the right place.
  bool needs_residuals(const Box& box) const;

  // Fills the batch's pieces. In a smooth mode, a cell of which the portion takes nothing stays as an empty piece,
  // since a census is of whole cells.
  void cut_into_pieces(Batch& batch) const;

  void set_quality(const KernelQuality& quality) { job_.quality = quality; }

  Plan for_sheet(int sheet) const;  // The same plan, for one sheet of its stack.

 private:
  class CellPlanner;

  void set_stack(const Stack& stack);
  double support_of(double h) const;  // How far a particle reaches, in the file's lengths.

  const ModeInfo& mode_;
  Recipe recipe_;
  int dimensions_;
  View view_;
  Frustum frustum_;
  std::optional<AlignedBox> aligned_;  // Where kernels come back through the faces of the box.
  Portion portion_;
  const plugin::Pipeline& plugins_;
  Job job_;
  double scale_of_sums_ = 1;
};

}  // namespace hubble
