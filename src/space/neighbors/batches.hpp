// A GPU's part in a search of particles that it does not see all at once, because they are too many for it, or because
// other ranks hold the rest. A batch is a branch of the host's tree. The GPU sorts it and searches it alone, and the
// CPU then searches again for the few particles whose spheres reach out of their batch.
#pragma once

#include <vector>

#include "space/neighbors/crossings.hpp"
#include "space/neighbors/gpu_search.hpp"

namespace hubble::space {

// A progress advances by one step a particle.
class Batches {
 public:
  Batches(GpuSearch& gpu, const Query& query, Progress& progress) : gpu_(gpu), query_(query), progress_(progress) {}

  // Builds the tree of points from allocate_points(), and smooths them over one another. They fill more than a leaf.
  PointTree gather(Buffer<Point> points, size_t count, std::span<Estimate> estimates);

  // Replaces each density by the mean of itself and what the tree's particles scatter there.
  void make_symmetric(const PointTree& tree, std::span<Estimate> estimates);

 private:
  void gather_batch(std::span<Point> points, std::span<Estimate> estimates);
  void make_batch_symmetric(const PointTree& tree, Node batch, std::span<Estimate> estimates);
  Crossings leaving(const PointTree& tree, size_t batch, std::span<const Estimate> estimates, float widening) const;

  GpuSearch& gpu_;
  Query query_;
  Progress& progress_;
  std::vector<Node> batches_;
};

}  // namespace hubble::space
