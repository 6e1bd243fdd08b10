#include "atlas_writing/sealing.hpp"

#include "core/cancel.hpp"
#include "io/atlas/checksums.hpp"

namespace hubble::atlas_writing {
namespace {

using io::atlas::bytes_a_piece;
using io::atlas::pieces_in;

constexpr uint64_t pieces_a_read = 32;  // They are still in the cache when they are summed.

// Calls visit(array, its number of rows, the member that has a bucket's rows in it).
template <class Visit>
void for_stored_arrays(const io::atlas::PartLayout& part, Visit visit) {
  const auto visit_all = [&](const std::vector<Array>& arrays, uint64_t rows, Rows Bucket::* own) {
    for (const Array& array : arrays) {
      if (!array.constant) visit(array, rows, own);
    }
  };
  visit_all(part.arrays, part.count, &Bucket::rows);
  visit_all(part.merged, part.merged_rows, &Bucket::merged);
  visit_all(part.densest, part.merged_rows, &Bucket::merged);
}

Rows pieces_within(const Array& array, Rows rows) {
  const uint64_t first = pieces_in(rows.first * array.row_bytes());
  return {first, std::max(first, rows.end() * array.row_bytes() / bytes_a_piece) - first};
}

void seal(const Draft& draft, const Array& array, uint64_t rows, Rows pieces) {
  std::vector<char> buffer(std::min(pieces.count, pieces_a_read) * bytes_a_piece);
  std::vector<uint32_t> checksums;
  for (uint64_t k = 0; k < pieces.pieces(pieces_a_read); ++k) {
    cancellation_point();
    const Rows some = pieces.piece(k, pieces_a_read);
    const uint64_t start = some.first * bytes_a_piece;
    const std::span bytes(buffer.data(), std::min(some.count * bytes_a_piece, rows * array.row_bytes() - start));
    draft.read(array.offset + start, bytes);
    std::ranges::copy(io::atlas::checksums_of(bytes), std::back_inserter(checksums));
  }
  draft.put_items<uint32_t>(array.checksums_offset, pieces.first, checksums);
}

}  // namespace

void seal_bucket(const Draft& draft, const Population& population, const Bucket& bucket) {
  for_stored_arrays(population.layout, [&](const Array& array, uint64_t rows, Rows Bucket::* own) {
    seal(draft, array, rows, pieces_within(array, bucket.*own));
  });
}

void seal_rest(const Draft& draft, const Population& population) {
  for_stored_arrays(population.layout, [&](const Array& array, uint64_t rows, Rows Bucket::* own) {
    uint64_t next = 0;
    for (const Bucket& bucket : population.buckets) {
      const Rows done = pieces_within(array, bucket.*own);
      seal(draft, array, rows, {next, done.first - next});
      next = done.end();
    }
    seal(draft, array, rows, {next, pieces_in(rows * array.row_bytes()) - next});
  });
}

}  // namespace hubble::atlas_writing
