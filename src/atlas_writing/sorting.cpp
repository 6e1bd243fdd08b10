#include "atlas_writing/sorting.hpp"

#include <cstring>
#include <numeric>

#include "core/buffer.hpp"
#include "core/cancel.hpp"
#include "core/random.hpp"

namespace hubble::atlas_writing {
namespace {

static_assert(sizeof(SortedCell) <= sizeof(StoredBlock));

constexpr size_t samples_a_cell = 64;
constexpr uint64_t rows_a_gather = 16384;

uint64_t offset_of_cells(const Population& population, const Bucket& bucket) {
  return population.layout.blocks_offset + bucket.blocks.first * sizeof(StoredBlock);
}

template <class Real>
space::Sieve<Real> sieve_for(const Real* xyz, const Bucket& bucket) {
  std::vector<std::array<Real, 4>> sample(leaves_in(bucket) > 1 ? samples_a_cell * leaves_in(bucket) : 0);
  Random random(6, bucket.rows.first);
  for (auto& point : sample) std::copy_n(xyz + 3 * size_t{random.below(bucket.rows.count)}, 3, point.begin());
  return space::Sieve<Real>::of_sample(std::move(sample), leaves_in(bucket));
}

// Gives each of the bucket's places its particle, and returns the cells without their boxes.
template <class Real>
std::vector<SortedCell> find_order(const Real* xyz, const Bucket& bucket, std::span<uint32_t> order) {
  std::vector<uint32_t> leaves(order.size()), next(leaves_in(bucket));
  const auto coordinates = [&](size_t i) { return std::array{xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2], Real{0}}; };
  sieve_for(xyz, bucket).sift(order.size(), coordinates, [&](size_t i, uint32_t leaf) { ++next[leaves[i] = leaf]; });
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  for (uint32_t i = 0; i < order.size(); ++i) order[next[leaves[i]]++] = i;

  std::vector<SortedCell> cells;
  Random random(7, bucket.rows.first);
  for (uint32_t leaf = 0, first = 0; leaf < next.size(); first = next[leaf++]) {
    const Rows all{bucket.rows.first + first, next[leaf] - first};
    for (uint32_t left = all.count; left > 1; --left)
      std::swap(order[first + left - 1], order[first + random.below(left)]);
    for (uint64_t k = 0, pieces = all.pieces(largest_cell); k < pieces; ++k)
      cells.push_back({all.piece(k, all.pieces(pieces)), leaf});
  }
  return cells;
}

// A size that is known when compiling makes each copy one or two moves.
template <size_t known_bytes>
void gather(const char* from, std::span<const uint32_t> order, size_t any_bytes, char* to) {
  const size_t bytes = known_bytes > 0 ? known_bytes : any_bytes;
  for (size_t i = 0; i < order.size(); ++i) std::memcpy(to + i * bytes, from + order[i] * bytes, bytes);
}

void gather(const char* from, std::span<const uint32_t> order, size_t bytes, char* to) {
  switch (bytes) {
    case 4: return gather<4>(from, order, bytes, to);
    case 8: return gather<8>(from, order, bytes, to);
    case 12: return gather<12>(from, order, bytes, to);
    case 24: return gather<24>(from, order, bytes, to);
    default: return gather<0>(from, order, bytes, to);
  }
}

class Sorter {
 public:
  Sorter(const Draft& draft, const Population& population, const Bucket& bucket)
      : draft_(draft), population_(population), bucket_(bucket), order_(bucket.rows.count) {
    const Array& widest = *std::ranges::max_element(population.layout.arrays, {}, &Array::row_bytes);
    unsorted_ = Buffer<char>(bucket.rows.count * widest.row_bytes());
    sorted_.resize(std::max(largest_cell, rows_a_gather) * widest.row_bytes());
  }

  std::vector<SortedCell> sort() {
    const std::vector<Array>& arrays = population_.layout.arrays;
    std::vector<SortedCell> cells =
        arrays[0].type == io::Scalar::f32 ? sort_positions<float>() : sort_positions<double>();
    for (size_t a = 1; a < arrays.size(); ++a) {
      if (!population_.is_dealt(a)) continue;
      read(arrays[a]);
      for (uint64_t k = 0; k < bucket_.rows.pieces(rows_a_gather); ++k)
        write(arrays[a], bucket_.rows.piece(k, rows_a_gather));
    }
    return cells;
  }

 private:
  template <class Real>
  std::vector<SortedCell> sort_positions() {
    const Array& positions = population_.layout.arrays[0];
    read(positions);
    std::vector<SortedCell> cells = find_order(reinterpret_cast<const Real*>(unsorted_.data()), bucket_, order_);
    for (SortedCell& cell : cells) {
      write(positions, cell.rows);
      const auto* xyz = reinterpret_cast<const Real*>(sorted_.data());
      Box box;
      for (size_t i = 0; i < cell.rows.count; ++i) box.include(Vec3{xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]});
      cell.box = box;
    }
    return cells;
  }

  void read(const Array& array) {
    cancellation_point();
    draft_.read(array.offset + bucket_.rows.first * array.row_bytes(),
                unsorted_.span().first(bucket_.rows.count * array.row_bytes()));
  }

  void write(const Array& array, Rows rows) {
    gather(unsorted_.data(), std::span(order_).subspan(rows.first - bucket_.rows.first, rows.count), array.row_bytes(),
           sorted_.data());
    draft_.write(array.offset + rows.first * array.row_bytes(), {sorted_.data(), rows.count * array.row_bytes()});
  }

  const Draft& draft_;
  const Population& population_;
  const Bucket& bucket_;
  std::vector<uint32_t> order_;
  Buffer<char> unsorted_;
  std::vector<char> sorted_;
};

}  // namespace

uint64_t bytes_to_sort_a_row(const Contents& contents) {
  return 12 + 8 * std::ranges::max_element(contents.layout.arrays, {}, &Array::width)->width;
}

void sort_bucket(const Draft& draft, const Population& population, Bucket& bucket) {
  const std::vector<SortedCell> cells = Sorter(draft, population, bucket).sort();
  draft.put_items<SortedCell>(offset_of_cells(population, bucket), 0, cells);
  bucket.cells = cells.size();
  for (const SortedCell& cell : cells) bucket.box.include(cell.box);
}

std::vector<SortedCell> cells_of(const Draft& draft, const Population& population, const Bucket& bucket) {
  return draft.items<SortedCell>(offset_of_cells(population, bucket), {0, bucket.cells});
}

}  // namespace hubble::atlas_writing
