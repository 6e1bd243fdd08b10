#include "render/projector.hpp"

#include <algorithm>
#include <array>

#include "render/pyramid.hpp"

namespace hubble {

size_t canvas_cells(const Job& job) {
  const KernelCamera& camera = job.camera;
  return job.is_smooth ? Pyramid(camera.width, camera.height).cells : camera.width * camera.height + spare_cells;
}

size_t bytes_a_cell(const Job& job) { return job.planes * (job.rule == Merge::sum ? sizeof(double) : sizeof(float)); }

// Each round develops every cell, so it should have about as many particles, as far as memory allows.
size_t particles_a_round(size_t cells) {
  return std::clamp<size_t>(cells, 1 << 20, std::max<size_t>(1 << 24, cells / 8));
}

std::vector<const Piece*> drawing_order(Merge rule, std::span<const Piece> pieces) {
  std::vector<const Piece*> order;
  order.reserve(pieces.size());
  if (rule != Merge::max || pieces.empty()) {
    for (const Piece& piece : pieces) {
      if (piece.count > 0) order.push_back(&piece);
    }
    return order;
  }

  std::array<float, 251> sample{};
  for (size_t i = 0; i < sample.size(); ++i) sample[i] = pieces[i * pieces.size() / sample.size()].most_value;
  float* median = &sample[sample.size() / 2];
  std::ranges::nth_element(sample, median);
  for (const bool dense : {true, false}) {
    for (const Piece& piece : pieces) {
      if ((piece.most_value > *median) == dense) order.push_back(&piece);
    }
  }
  return order;
}

}  // namespace hubble
