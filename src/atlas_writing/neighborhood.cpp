#include "atlas_writing/neighborhood.hpp"

namespace hubble::atlas_writing {

Neighborhood::Neighborhood(std::span<const Population* const> family, const SearchUnits& units,
                           const AtlasOptions& options)
    : units_(units), per_length_(1 / units.of_length()), query_(query_for(family, options)) {
  uint64_t first = 0;
  for (const Population* population : family) {
    for (const Bucket& bucket : population->buckets)
      districts_.push_back({population, &bucket, scaled(bucket.box), first});
    first += population->layout.count;
    most_held_ = std::max(most_held_, population->largest_bucket() / 2);
  }
  most_held_ =
      std::max(most_held_, 4 * space::Leaf::width * query_.neighbors);  // Those of one leaf must fit with ease.
}

space::Query Neighborhood::query_for(std::span<const Population* const> family, const AtlasOptions& options) const {
  Box bounds;
  uint64_t count = 0;
  for (const Population* population : family) {
    for (const Bucket& bucket : population->buckets) bounds.include(scaled(bucket.box));
    count += population->layout.count;
  }
  return {space::Space(options.period * per_length_, bounds), std::min<uint64_t>(options.smoothing.neighbors, count)};
}

Vec3 Neighborhood::scaled(Vec3 position) const {
  return glm::clamp(position * per_length_, -farthest_coordinate, farthest_coordinate);
}

std::vector<SortedCell> Neighborhood::cells(const Draft& draft, const District& district) const {
  std::vector<SortedCell> cells = cells_of(draft, *district.population, *district.bucket);
  for (SortedCell& cell : cells) cell.box = scaled(cell.box);
  return cells;
}

void Neighborhood::read(const Draft& draft, const District& district, Rows rows, std::span<space::Point> points) const {
  const std::vector<Array>& arrays = district.population->layout.arrays;
  const std::vector<double> xyz = draft.values(arrays[0], rows), masses = draft.values(arrays[1], rows);
  for (size_t i = 0; i < rows.count; ++i) {
    const Vec3 at = space().fold(scaled(Vec3{xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]}));
    const double mass = units_.needs_copies ? units_.counted(masses[i]) : masses[i];
    points[i] = {{at.x, at.y, at.z}, {static_cast<float>(mass), 0}};
  }
}

space::PointTree Neighborhood::tree(const Draft& draft, const District& district) const {
  const Rows all = district.bucket->rows;
  Buffer<space::Point> points = space::allocate_points(all.count);
  for (uint64_t k = 0; k < all.pieces(largest_cell); ++k)
    read(draft, district, all.piece(k, largest_cell), points.span().subspan(k * largest_cell));
  return {std::move(points), all.count};
}

}  // namespace hubble::atlas_writing
