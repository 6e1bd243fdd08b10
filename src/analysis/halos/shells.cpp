// Each cell is read once, for all the shells that reach it. If those are many, it is first sorted into a small grid.
#include "analysis/halos/shells.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/vector_int3.hpp>
#include <numeric>

#include "analysis/halos/offsets.hpp"
#include "space/tree.hpp"

namespace hubble::halos {
namespace {

constexpr size_t fewest_shells_for_grid = 4;
constexpr double particles_a_box = 4;

// More than the rounding of any offset between these places.
double slack_between(Vec3 center, const Box& box, Vec3 period) {
  return 1e-12 * glm::length(glm::abs(center) + glm::abs(box.low) + glm::abs(box.high) + period);
}

bool reaches(const Shell& shell, const Box& box, Vec3 period) {
  const Vec3 apart = glm::abs(wrap(shell.center - box.middle(), period));
  const Vec3 half = box.size() / 2.0 + slack_between(shell.center, box, period);
  const Vec3 nearest = glm::max(apart - half, 0.0), farthest = apart + half;
  return glm::dot(nearest, nearest) <= shell.outer2 && glm::dot(farthest, farthest) > shell.inner2;
}

// For each cell, the indices of the shells that reach it.
std::vector<std::vector<uint32_t>> shells_by_cell(std::span<const Shell> shells, const Group& group, Vec3 period) {
  constexpr size_t grain = 256;
  const std::shared_ptr<const space::Tree> tree = group.tree();
  std::vector<std::vector<std::pair<uint32_t, uint32_t>>> meetings((shells.size() + grain - 1) / grain);
  parallel_ranges(shells.size(), grain, [&](size_t begin, size_t end, int) {
    for (size_t k = begin; k < end; ++k) {
      tree->walk([&](space::Node node) { return reaches(shells[k], tree->box(node), period); },
                 [&](space::Node leaf) {
                   meetings[begin / grain].emplace_back(leaf.first, k);
                   return true;
                 });
    }
  });
  std::vector<std::vector<uint32_t>> by_cell(group.cells().size());
  for (const auto& some : meetings) {
    for (const auto& [cell, shell] : some) by_cell[cell].push_back(shell);
  }
  return by_cell;
}

struct Grain {
  Vec3 position;
  int64_t mass;
};

// A copy of one cell's particles, sorted into equal boxes. A thread uses one grid for cell after cell.
class CellGrid {
 public:
  void take(const Group& group, size_t cell, const FixedPoint& masses, bool is_divided) {
    const auto [begin, count] = group.cells()[cell];
    const Group::Positions positions = group.positions();
    const Field& mass = group.field("mass");
    grains_.clear();
    for (size_t slot = begin; slot < begin + count; ++slot) {
      if (const int64_t steps = masses.steps(std::max(0.0, mass[slot])); steps > 0)
        grains_.push_back({positions[slot], steps});
    }
    bounds_ = positions.bounds(cell);
    side_ = is_divided ? static_cast<int>(std::cbrt(count / particles_a_box)) + 1 : 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double per_length = side_ / bounds_.size()[axis];
      per_length_[axis] = std::isfinite(per_length) ? per_length : 0;
    }
    starts_ = {0, static_cast<uint32_t>(grains_.size())};
    if (side_ > 1) sort_into_boxes();
  }

  // Calls visit(grains) for rows of boxes that hold all the particles in the sphere, and some more.
  template <class Visit>
  void visit_near(Vec3 center, double radius, Vec3 period, Visit visit) const {
    const Vec3 image = bounds_.middle() + wrap(center - bounds_.middle(), period);
    const double reach = radius + slack_between(center, bounds_, period);
    glm::ivec3 low = box_of(image - reach), high = box_of(image + reach);
    for (int axis = 0; axis < 3; ++axis) {
      const bool has_other_images = period[axis] > 0 && 2 * reach + bounds_.size()[axis] >= period[axis];
      if (!has_other_images) continue;
      low[axis] = 0;
      high[axis] = side_ - 1;
    }
    for (int x = low.x; x <= high.x; ++x) {
      for (int y = low.y; y <= high.y; ++y) {
        const uint32_t first = starts_[index_of({x, y, low.z})], end = starts_[index_of({x, y, high.z}) + 1];
        visit(std::span(grains_).subspan(first, end - first));
      }
    }
  }

 private:
  glm::ivec3 box_of(Vec3 position) const {
    return glm::clamp((position - bounds_.low) * per_length_, 0.0, side_ - 1.0);
  }
  uint32_t index_of(glm::ivec3 box) const { return (box.x * side_ + box.y) * side_ + box.z; }

  void sort_into_boxes() {
    starts_.assign(static_cast<size_t>(side_) * side_ * side_ + 1, 0);
    boxes_.resize(grains_.size());
    for (size_t i = 0; i < grains_.size(); ++i) ++starts_[boxes_[i] = index_of(box_of(grains_[i].position))];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    sorted_.resize(grains_.size());
    for (size_t i = 0; i < grains_.size(); ++i) sorted_[--starts_[boxes_[i]]] = grains_[i];
    grains_.swap(sorted_);
  }

  Box bounds_;
  int side_ = 1;
  Vec3 per_length_{0};
  std::vector<Grain> grains_, sorted_;
  std::vector<uint32_t> starts_, boxes_;
};

void add_neighbors(const Shell& shell, const CellGrid& grid, Vec3 period, std::vector<Neighbor>& neighbors) {
  const NearestImage nearest(period);
  int64_t summed = 0;
  grid.visit_near(shell.center, std::sqrt(shell.outer2), period, [&](std::span<const Grain> grains) {
    for (const Grain& grain : grains) {
      const Vec3 offset = nearest(grain.position - shell.center);
      const double distance2 = glm::dot(offset, offset);
      if (distance2 > shell.outer2 || distance2 <= shell.inner2) continue;
      if (distance2 <= shell.summed2) {
        summed += grain.mass;
      } else {
        neighbors.push_back({distance2, grain.mass});
      }
    }
  });
  if (summed > 0) neighbors.push_back({shell.inner2, summed});
}

}  // namespace

std::vector<Yield<Neighbor>> neighbors_in(std::span<const Shell> shells, std::span<Group* const> groups, Vec3 period,
                                          const FixedPoint& masses) {
  std::vector<Yield<Neighbor>> yields;
  std::vector<CellGrid> grids(thread_count());
  for (const Group* group : groups) {
    const std::vector<std::vector<uint32_t>> by_cell = shells_by_cell(shells, *group, period);
    const size_t first = yields.size();
    yields.resize(first + by_cell.size());
    parallel_for(by_cell.size(), [&](size_t cell, int thread) {
      if (by_cell[cell].empty()) return;
      CellGrid grid = std::move(grids[thread]);
      grid.take(*group, cell, masses, by_cell[cell].size() >= fewest_shells_for_grid);
      Yield<Neighbor> yield;
      for (const uint32_t shell : by_cell[cell]) {
        add_neighbors(shells[shell], grid, period, yield.items);
        yield.close(shell);
      }
      yields[first + cell] = std::move(yield);
      grids[thread] = std::move(grid);
    });
  }
  return yields;
}

}  // namespace hubble::halos
