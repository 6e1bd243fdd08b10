#include "space/refine.hpp"

#include <algorithm>
#include <numeric>

#include "core/random.hpp"
#include "core/threads.hpp"

namespace hubble::space {
namespace {

// For a cloud without cells. The medians of a sample cut it into bins, which all threads then divide.
PointTree grow_from_sample(const Cloud& cloud, const Space& space, Progress* progress) {
  constexpr size_t points_a_bin = 8192, samples_a_bin = 16, most_bins = 4096;
  const auto bin_count = static_cast<uint32_t>(std::min(1 + cloud.size / points_a_bin, most_bins));
  std::vector<Sieve<double>::Coordinates> sample(samples_a_bin * bin_count);
  Random random(1);
  for (auto& coordinates : sample) {
    Point point{};
    read_folded(cloud, space, random.bits() % cloud.size, 0, {&point, 1});
    coordinates = {point.at[0], point.at[1], point.at[2], 0};
  }
  Buffer<uint32_t> places(cloud.size);
  sift(cloud, space, Sieve<double>::of_sample(std::move(sample), bin_count), places.span());
  std::vector<uint64_t> counts(bin_count), next_places(bin_count);
  count_by_leaf(places.span(), counts);
  const Bins bins(std::move(counts));
  for (size_t bin = 0; bin < bin_count; ++bin) next_places[bin] = bins.start_of(bin);
  turn_into_places(places.span(), next_places);
  Buffer<Point> points(bins.leaf_count() * Leaf::width);
  place(cloud, space, 0, places.span(), points.span());
  places = {};
  return {std::move(points), Tree(bin_count, {}), bins, progress};
}

}  // namespace

Buffer<Point> points_of(std::span<const Cloud> clouds, const Space& space) {
  Buffer<Point> points = allocate_points(count_of(clouds));
  for_each_run(clouds, space, 0, count_of(clouds),
               [&](size_t first, std::span<const Point> run) { std::ranges::copy(run, &points[first]); });
  return points;
}

PointTree refine(std::span<const Cloud> clouds, const Space& space, Progress* progress) {
  const Cloud& host = *std::ranges::max_element(clouds, {}, &Cloud::size);
  if (host.cells.empty()) return grow_from_sample(host, space, progress);
  const Tree& coarse = *host.tree;

  // Cells that no plane parts, such as those of a cut by density, share the bin of the first of them.
  std::vector<uint32_t> bin_of_cell(host.cells.size());
  std::iota(bin_of_cell.begin(), bin_of_cell.end(), 0);
  const Sieve<double> sieve(coarse, [&](Node node) {
    const std::optional<Plane> plane = space.keeps_shapes() ? coarse.parting(node) : std::nullopt;
    if (!plane) std::fill(bin_of_cell.begin() + node.first, bin_of_cell.begin() + node.end, node.first);
    return plane;
  });

  std::vector<uint64_t> counts(host.cells.size());
  for (size_t cell = 0; cell < host.cells.size(); ++cell) counts[bin_of_cell[cell]] += host.cells[cell].count;
  std::vector<uint64_t> next_places = counts;  // In each bin the guests follow the host's particles.
  std::vector<Buffer<uint32_t>> places;
  for (const Cloud& cloud : clouds) {
    places.emplace_back(&cloud == &host ? 0 : cloud.size);
    if (&cloud == &host) continue;
    sift(cloud, space, sieve, places.back().span());
    count_by_leaf(places.back().span(), counts);
  }
  const Bins bins(std::move(counts));
  for (size_t bin = 0; bin < next_places.size(); ++bin) next_places[bin] += bins.start_of(bin);

  Buffer<Point> points(bins.leaf_count() * Leaf::width);
  size_t first_index = 0;
  for (size_t k = 0; k < clouds.size(); first_index += clouds[k++].size) {
    if (&clouds[k] == &host) {
      parallel_for(host.cells.size(), [&](size_t cell, int) {
        const auto [begin, count] = host.cells[cell];
        const size_t start = bins.start_of(bin_of_cell[cell]) + begin - host.cells[bin_of_cell[cell]].begin;
        read_folded(host, space, begin, first_index + begin, points.span().subspan(start, count));
      });
    } else {
      turn_into_places(places[k].span(), next_places);
      place(clouds[k], space, first_index, places[k].span(), points.span());
      places[k] = {};
    }
  }
  return {std::move(points), coarse, bins, progress};
}

}  // namespace hubble::space
