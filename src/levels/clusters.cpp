// It starts from one cluster, and cuts the worst in two until there are enough. A cut goes through the centre of mass,
// across the direction in which the cluster is longest, which takes nearly as much off its variance as any plane can.
#include "levels/clusters.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/random.hpp"

namespace hubble::levels {
namespace {

using Four = float __attribute__((vector_size(16)));

// A point, in a frame where all lie within a unit cube and weigh at most 1.
struct Item {
  std::array<float, 4> place_and_weight;
  uint32_t index;

  Four load() const { return std::bit_cast<Four>(place_and_weight); }
};

std::vector<Item> items_of(std::span<const Point> points) {
  Box box;
  double heaviest = 0;
  for (const Point& point : points) {
    box.include(point.position);
    heaviest = std::max(heaviest, std::abs(point.amount));
  }
  const Vec3 middle = box.middle();
  const double side = largest(box.size()), scale = side > 0 ? 1 / side : 1, per_heaviest = 1 / heaviest;
  std::vector<Item> items(points.size());
  for (uint32_t i = 0; i < items.size(); ++i) {
    const Vec3 at = (points[i].position - middle) * scale;
    const auto weight = static_cast<float>(std::max(std::abs(points[i].amount) * per_heaviest, 1e-12));
    items[i] = {{static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z), weight}, i};
  }
  return items;
}

// A run of items, with the plane that would cut it.
struct Run {
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t next = 0;  // In its line of the queue.
  std::array<float, 3> center{};
  std::array<float, 3> normal{};
};

// Two steps of the power method. The matrix is given by its diagonal and by xy, yz and zx, and its trace is 1.
std::array<float, 3> longest_direction(Four diagonal, Four across) {
  const std::array<Four, 3> rows{Four{diagonal[0], across[0], across[2]}, Four{across[0], diagonal[1], across[1]},
                                 Four{across[2], across[1], diagonal[2]}};
  const size_t of_two = diagonal[1] > diagonal[0] ? 1 : 0;
  Four along = rows[diagonal[2] > diagonal[of_two] ? 2 : of_two];
  for (int step = 0; step < 2; ++step) along = along[0] * rows[0] + along[1] * rows[1] + along[2] * rows[2];
  return {along[0], along[1], along[2]};
}

// The logarithm to the base 2, plus 127, in units of 2^-23 and within a tenth.
uint32_t rough_logarithm(float value) { return std::bit_cast<uint32_t>(value); }

// Finds the run's plane, and returns how much it needs to be cut: the logarithm of its weight times the eighth root of
// its variance. So clusters have nearly equal masses, which left the least error in maps of haloes and of a cosmic web.
uint32_t measure(std::span<const Item> items, Run& run) {
  const Four origin = items[run.begin].load();  // Offsets from a member keep their digits in a tight cluster.
  Four first{}, squares{}, products{};
  float weight = 0;
  for (uint32_t i = run.begin; i < run.end; ++i) {
    const Four item = items[i].load(), offset = item - origin, weighted = offset * item[3];
    weight += item[3];
    first += weighted;
    squares += weighted * offset;
    products += weighted * Four{offset[1], offset[2], offset[0], offset[3]};
  }
  const Four mean = first / weight;
  squares -= first * mean;
  products -= first * Four{mean[1], mean[2], mean[0], mean[3]};
  const float inertia = squares[0] + squares[1] + squares[2];
  run.center = {origin[0] + mean[0], origin[1] + mean[1], origin[2] + mean[2]};
  if (!(inertia > 1e-30F)) return 0;
  run.normal = longest_direction(squares / inertia, products / inertia);
  return rough_logarithm(weight) + rough_logarithm(inertia / weight) / 8;
}

// Returns where the second half begins. Points that no plane parts are halved by number.
uint32_t cut(std::span<Item> items, const Run& run) {
  const auto [x, y, z] = run.center;
  const auto [a, b, c] = run.normal;
  uint32_t middle = run.begin;
  for (uint32_t i = run.begin; i < run.end; ++i) {  // It has no branch to mispredict.
    const Item item = items[i];
    const std::array<float, 4>& at = items[i].place_and_weight;
    const bool is_below = a * (at[0] - x) + b * (at[1] - y) + c * (at[2] - z) < 0;
    items[i] = items[middle];
    items[middle] = item;
    middle += is_below ? 1 : 0;
  }
  return middle == run.begin || middle == run.end ? (run.begin + run.end) / 2 : middle;
}

// The runs, with a queue of those that can be cut. It has a line for each eighth of a doubling of their need, and since
// a half needs no more than its whole, the lines are served from the top down in one sweep.
class Runs {
 public:
  Runs(std::span<Item> items, size_t count) : items_(items) {
    runs_.reserve(count + 1);
    lines_.fill(nobody);
  }

  const std::vector<Run>& all() const { return runs_; }

  void add(uint32_t begin, uint32_t end) {
    if (begin == end) return;
    runs_.push_back({begin, end});
    enqueue(runs_.size() - 1);
  }

  void cut_worst() {
    while (lines_[top_] == nobody) --top_;
    const uint32_t worst = lines_[top_];
    Run& run = runs_[worst];
    lines_[top_] = run.next;
    const uint32_t middle = cut(items_, run), end = std::exchange(run.end, middle);
    enqueue(worst);
    add(middle, end);
  }

 private:
  static constexpr uint32_t nobody = ~0U;

  void enqueue(uint32_t number) {
    Run& run = runs_[number];
    if (run.end - run.begin == 1) return;
    const uint32_t line = std::min(measure(items_, run) >> 20, top_);
    run.next = std::exchange(lines_[line], number);
  }

  std::span<Item> items_;
  std::vector<Run> runs_;
  std::array<uint32_t, 2048> lines_{};
  uint32_t top_ = 2047;
};

// Brings items of one kind together, and returns where each kind ends.
std::vector<uint32_t> part_by_kind(std::span<Item> items, uint32_t positive, std::span<const uint8_t> kinds) {
  std::vector<uint32_t> ends;
  for (uint32_t begin = 0; begin < items.size(); begin = ends.back()) {
    const std::span rest = items.first(begin < positive ? positive : items.size()).subspan(begin);
    const auto is_alike = [&, kind = kinds[rest[0].index]](const Item& item) { return kinds[item.index] == kind; };
    ends.push_back(begin + (std::partition(rest.begin(), rest.end(), is_alike) - rest.begin()));
  }
  return ends;
}

}  // namespace

Clusters cluster(std::span<const Point> points, size_t count, std::span<const uint8_t> kinds) {
  HUBBLE_CHECK(count >= 1 && count <= points.size(), "{} clusters of {} points", count, points.size());
  std::vector<Item> items = items_of(points);
  const auto is_positive = [&](const Item& item) { return points[item.index].amount > 0; };
  const auto positive = static_cast<uint32_t>(std::partition(items.begin(), items.end(), is_positive) - items.begin());
  Runs runs(items, count);
  std::vector<uint32_t> ends;
  if (!kinds.empty()) ends = part_by_kind(items, positive, kinds);
  if (ends.empty() || ends.size() > count) ends = {positive, static_cast<uint32_t>(items.size())};
  for (uint32_t begin = 0; const uint32_t end : ends) runs.add(std::exchange(begin, end), end);
  while (runs.all().size() < count) runs.cut_worst();

  std::vector<std::pair<uint32_t, uint32_t>> shuffled(runs.all().size());
  Random random(3, points.size());
  for (uint32_t i = 0; i < shuffled.size(); ++i) {
    shuffled[i] = {runs.all()[i].begin, runs.all()[i].end};
    std::swap(shuffled[i], shuffled[random.below(i + 1)]);
  }
  Clusters clusters;
  clusters.members.reserve(items.size());
  clusters.ends.reserve(shuffled.size());
  for (const auto& [begin, end] : shuffled) {
    for (uint32_t i = begin; i < end; ++i) clusters.members.push_back(items[i].index);
    clusters.ends.push_back(clusters.members.size());
  }
  return clusters;
}

}  // namespace hubble::levels
