#include "render/absorption/sample.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "core/threads.hpp"
#include "render/cpu/cpu_projector.hpp"

namespace hubble {
namespace {

constexpr uint32_t block = 256;

// Between two outputs a position has several columns. The first alone counts, so that a film keeps its sample.
void draw_chances(const Sources& sources, size_t first, std::span<float> chances) {
  std::array<uint32_t, block> bits{};
  for (const KernelField& position : sources.position) {
    if (position.terms == 0) continue;
    const float* column = position.column[0] + first;
    for (size_t i = 0; i < chances.size(); ++i) {
      const uint32_t mixed = (bits[i] + std::bit_cast<uint32_t>(column[i])) * 0x9e3779b1U;
      bits[i] = mixed ^ mixed >> 15;
    }
  }
  for (size_t i = 0; i < chances.size(); ++i)
    chances[i] = (static_cast<float>(static_cast<int32_t>(bits[i] * 0x85ebca6bU >> 1)) + 0.5F) * 0x1p-31F;
}

void multiply_by(const KernelField& field, size_t first, std::span<float> amounts) {
  std::array<float, block> values;
  values.fill(field.offset);
  for (int term = 0; term < field.terms; ++term) {
    const float *column = field.column[term] + first, factor = field.factor[term];
    for (size_t i = 0; i < amounts.size(); ++i) values[i] += factor * column[i];
  }
  for (size_t i = 0; i < amounts.size(); ++i) amounts[i] *= values[i];
}

// Of a kernel, along one side of the picture.
double share_in_picture(double center, double h, int side) {
  const double reach = 2 * h + 0.5;
  return std::max(std::min<double>(center + reach, side) - std::max(center - reach, 0.0), 0.0) / (2 * reach);
}

}  // namespace

DepthSampler::DepthSampler(size_t most, bool absorbs) : most_(most), absorbs_(absorbs), finds_(thread_count()) {}

void DepthSampler::keep_lowest(std::vector<Candidate>& candidates) {
  if (candidates.size() <= most_) return;
  const auto last = candidates.begin() + static_cast<ptrdiff_t>(most_ - 1);
  std::ranges::nth_element(candidates, last, {}, &Candidate::key);
  for (double known = highest_key_; last->key < known && !highest_key_.compare_exchange_weak(known, last->key);) {
  }
  candidates.resize(most_);
}

void DepthSampler::scan(const Plan& plan, const Batch& batch, const Piece& piece, double unit, Finds& finds) {
  const Sources sources = host_sources(batch);
  const KernelCamera& camera = plan.job().camera;
  const float lowest_allowed = absorbs_ ? 0 : -std::numeric_limits<float>::infinity();
  std::array<float, block> chances, amounts;
  for (uint32_t first = piece.begin, end = first + piece.count; first < end; first += block) {
    const uint32_t count = std::min(block, end - first);
    draw_chances(sources, first, {chances.data(), count});
    amounts.fill(1);
    multiply_by(sources.mass, first, {amounts.data(), count});
    if (sources.weight.terms > 0 || sources.weight.offset != 1)
      multiply_by(sources.weight, first, {amounts.data(), count});

    const auto highest = static_cast<float>(1.001 * highest_key_ * unit);
    for (uint32_t i = 0; i < count; ++i) {
      if (!(chances[i] <= highest * std::abs(amounts[i]) || amounts[i] < lowest_allowed)) [[likely]]
        continue;
      const std::optional<Projected> at = project_particle(plan, batch, sources, piece, first + i, finds.scratch);
      if (!at) continue;
      const double share = share_in_picture(at->x, at->h, camera.width) * share_in_picture(at->y, at->h, camera.height);
      const double amount = unit * at->amount * share;
      if (absorbs_ && amount < 0)
        throw usage_error("absorb: some particles have a negative cross-section; give max(EXPR, 0) to leave them out");
      if (amount == 0 || !std::isfinite(amount + at->z)) continue;
      finds.candidates.push_back(
          {{at->x, at->y, at->z, at->h, std::abs(amount)}, chances[i], chances[i] / (unit * std::abs(amounts[i]))});
    }
    if (finds.candidates.size() > most_ + most_ / 2) keep_lowest(finds.candidates);
  }
}

void DepthSampler::add(const Plan& plan, std::span<const Batch> batches, int exponent) {
  std::vector<std::pair<const Batch*, const Piece*>> pieces;
  for (const Batch& batch : batches) {
    for (const Piece& piece : batch.pieces) {
      if (piece.count > 0 && (piece.most_amount != 0 || !piece.keeps_mass)) pieces.emplace_back(&batch, &piece);
    }
  }
  // The largest amounts come first, since they soon spare the others their projection.
  std::ranges::sort(pieces, std::greater(), [](const auto& own) { return own.second->most_amount; });
  parallel_ranges(pieces.size(), 4, [&](size_t begin, size_t end, int thread) {
    for (size_t i = begin; i < end; ++i)
      scan(plan, *pieces[i].first, *pieces[i].second, std::ldexp(1.0, exponent), finds_[thread]);
  });
}

std::vector<Speck> DepthSampler::finish(const World& world) {
  std::vector<Candidate> own;
  for (const Finds& finds : finds_) own.insert(own.end(), finds.candidates.begin(), finds.candidates.end());
  keep_lowest(own);

  // The ranks count their keys by octave, and then send only the octaves that are needed.
  const auto octave_of = [](const Candidate& one) { return std::bit_cast<uint64_t>(one.key) >> 52; };
  std::vector<uint64_t> counts(1 << 11);
  for (const Candidate& one : own) ++counts[octave_of(one)];
  world.all_reduce(counts, Reduction::sum);
  uint64_t octaves = 0;
  for (uint64_t total = 0; octaves < counts.size() && total < most_; ++octaves) total += counts[octaves];
  std::erase_if(own, [&](const Candidate& one) { return octave_of(one) >= octaves; });
  std::vector<Candidate> all;
  for (const std::vector<Candidate>& some : world.all_gather(own)) all.insert(all.end(), some.begin(), some.end());
  keep_lowest(all);

  // A particle that was less than sure to be kept stands for as many as were not.
  const double highest = all.size() < most_ ? infinity : std::ranges::max(all, {}, &Candidate::key).key;
  std::vector<Speck> specks;
  specks.reserve(all.size());
  for (const Candidate& one : all)
    specks.emplace_back(one.speck).amount *= std::max(1.0, one.key / highest / one.chance);
  return specks;
}

}  // namespace hubble
