#include "render/cpu/sifting.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

#include "core/threads.hpp"
#include "core/wide_loops.hpp"
#include "render/cpu/cpu_projector.hpp"

namespace hubble {
namespace {

constexpr uint32_t block = 128;

// Between two outputs a position has several columns. The first alone counts, so that a film keeps its sample.
HUBBLE_WIDE_LOOPS void draw_chances(const Sources& sources, uint32_t copy, size_t first, std::span<float> chances) {
  std::array<uint32_t, block> bits;
  std::fill_n(bits.begin(), chances.size(), copy);
  for (const KernelField& position : sources.position) {
    if (position.terms == 0) continue;
    const float* column = position.column[0] + first;
    for (size_t i = 0; i < chances.size(); ++i) bits[i] = mixed_with(bits[i], column[i]);
  }
  for (size_t i = 0; i < chances.size(); ++i) chances[i] = chance_from(bits[i]);
}

HUBBLE_WIDE_LOOPS void multiply_by(const KernelField& field, size_t first, std::span<float> amounts) {
  std::array<float, block> values;
  std::fill_n(values.begin(), amounts.size(), field.offset);
  for (int term = 0; term < field.terms; ++term) {
    const float *column = field.column[term] + first, factor = field.factor[term];
    for (size_t i = 0; i < amounts.size(); ++i) values[i] += factor * column[i];
  }
  for (size_t i = 0; i < amounts.size(); ++i) amounts[i] *= values[i];
}

// Most blocks have none, and this loop runs in vectors.
HUBBLE_WIDE_LOOPS bool keeps_any(Sieve sieve, std::span<const float> chances, const float* amounts) {
  int kept = 0;
  for (size_t i = 0; i < chances.size(); ++i) kept += static_cast<int>(sieve.keeps(chances[i], amounts[i]));
  return kept > 0;
}

// What one thread works with.
struct alignas(64) Finds {
  std::vector<Sighting> found;
  Buffer<float> scratch;
};

// It takes the first `count` of the piece's particles.
void sift_piece(const Plan& plan, const Batch& batch, const Sources& sources, const Piece& piece, uint32_t count,
                const Sieve& sieve, Finds& finds) {
  std::array<float, block> chances, amounts;
  for (uint32_t first = piece.begin, end = first + count; first < end; first += block) {
    const uint32_t length = std::min(block, end - first);
    draw_chances(sources, piece.copy, first, {chances.data(), length});
    std::fill_n(amounts.begin(), length, 1);
    multiply_by(sources.mass, first, {amounts.data(), length});
    if (sources.weight.terms > 0 || sources.weight.offset != 1)
      multiply_by(sources.weight, first, {amounts.data(), length});
    if (!keeps_any(sieve, {chances.data(), length}, amounts.data())) continue;
    for (uint32_t i = 0; i < length; ++i) {
      if (!sieve.keeps(chances[i], amounts[i])) [[likely]]
        continue;
      const std::optional<Projected> at = project_particle(plan, batch, sources, piece, first + i, finds.scratch);
      if (!at) continue;
      const float amount = at->amount * share_in_picture(plan.job().camera, at->x, at->y, at->h);
      if (amount != 0 && std::isfinite(amount + at->z))
        finds.found.push_back({at->x, at->y, at->z, at->h, amount, chances[i], amounts[i]});
    }
  }
}

}  // namespace

std::vector<Sighting> sift_on_host(const Plan& plan, std::span<const Batch> batches, const Sieve& sieve) {
  struct Task {
    size_t batch;
    const Piece* piece;
    uint32_t count;
  };
  std::vector<Task> tasks;
  std::vector<Sources> sources;
  for (uint32_t number = 0; const Batch& batch : batches) {
    for (const Piece& piece : batch.pieces) {
      const uint32_t count = sieve.part_of(piece.count, number++);
      if (count > 0 && (piece.most_amount != 0 || !piece.keeps_mass)) tasks.push_back({sources.size(), &piece, count});
    }
    sources.push_back(host_sources(batch));
  }
  std::vector<Finds> finds(thread_count());
  std::atomic<size_t> total = 0;
  parallel_ranges(tasks.size(), tasks.size() / (16 * finds.size()) + 1, [&](size_t begin, size_t end, int thread) {
    for (size_t i = begin; i < end && total < Sighting::most; ++i) {
      const auto [batch, piece, count] = tasks[i];
      const size_t before = finds[thread].found.size();
      sift_piece(plan, batches[batch], sources[batch], *piece, count, sieve, finds[thread]);
      total += finds[thread].found.size() - before;
    }
  });
  std::vector<Sighting> found;
  found.reserve(total);
  for (const Finds& own : finds) found.insert(found.end(), own.found.begin(), own.found.end());
  return found;
}

}  // namespace hubble
