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
    for (size_t i = 0; i < chances.size(); ++i) bits[i] = mixed_with(bits[i], column[i]);
  }
  for (size_t i = 0; i < chances.size(); ++i) chances[i] = chance_from(bits[i]);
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

// It leaves the lower ones before it.
double nth_lowest(std::span<double> keys, size_t number) {
  std::ranges::nth_element(keys, keys.begin() + static_cast<ptrdiff_t>(number));
  return keys[number];
}

// Finds all the particles up to a key that at least `most` have, unless there are fewer. To learn that key it first
// sifts small parts of each piece, which are random samples. It returns nothing if the back end cannot sift, or if they
// misled.
std::optional<std::span<const Sighting>> sift_lowest(Projector& projector, const Plan& plan,
                                                     std::span<const Batch> batches, size_t most,
                                                     bool keeps_negatives) {
  constexpr uint32_t growth = 64, most_at_first = 1 << 14;
  constexpr double leeway = 3;  // The root of a count scatters by a half, so this fails once in 10^9 times.
  Sieve sieve{std::numeric_limits<float>::infinity(), keeps_negatives};
  for (size_t particles = particles_in(batches); particles > most_at_first; particles /= growth) sieve.one_in *= growth;
  for (;; sieve.one_in /= growth) {
    const std::optional<std::span<const Sighting>> found = projector.sift(plan, batches, sieve);
    if (!found) return std::nullopt;
    if (sieve.one_in == 1) return found->size() >= most || std::isinf(sieve.highest_key) ? found : std::nullopt;
    const auto enough = static_cast<size_t>(std::pow(std::sqrt(static_cast<double>(most) / sieve.one_in) + leeway, 2));
    if (found->size() <= enough) continue;
    std::vector<double> keys(found->size());
    std::ranges::transform(*found, keys.begin(),
                           [](const Sighting& one) { return one.chance / std::abs(one.own_amount); });
    sieve.highest_key = static_cast<float>(nth_lowest(keys, enough));
  }
}

}  // namespace

DepthSampler::DepthSampler(size_t most, bool absorbs) : most_(most), absorbs_(absorbs), finds_(thread_count()) {}

void DepthSampler::keep_lowest(std::vector<Candidate>& candidates) {
  if (candidates.size() <= most_) return;
  std::vector<double> keys(candidates.size());  // They move sooner than the candidates do.
  std::ranges::transform(candidates, keys.begin(), &Candidate::key);
  const double last = nth_lowest(keys, most_ - 1);
  for (double known = highest_key_; last < known && !highest_key_.compare_exchange_weak(known, last);) {
  }
  auto ties = std::ranges::count(std::span(keys).first(most_), last);
  size_t kept = 0;
  for (const Candidate one : candidates) {  // A branch on each would often be mispredicted.
    candidates[kept] = one;
    kept += static_cast<size_t>(one.key < last) + static_cast<size_t>(one.key == last && ties-- > 0);
  }
  candidates.resize(kept);
}

void DepthSampler::take(const Sighting& one, double unit, Finds& finds) const {
  if (absorbs_ && one.amount < 0)
    throw usage_error("absorb: some particles have a negative cross-section; give max(EXPR, 0) to leave them out");
  finds.candidates.push_back({{one.x, one.y, one.z, one.h, unit * std::abs(one.amount)},
                              one.chance,
                              one.chance / (unit * std::abs(one.own_amount))});
}

void DepthSampler::scan(const Plan& plan, const Batch& batch, const Piece& piece, double unit, Finds& finds) {
  const Sources sources = host_sources(batch);
  const KernelCamera& camera = plan.job().camera;
  std::array<float, block> chances, amounts;
  for (uint32_t first = piece.begin, end = first + piece.count; first < end; first += block) {
    const uint32_t count = std::min(block, end - first);
    draw_chances(sources, first, {chances.data(), count});
    amounts.fill(1);
    multiply_by(sources.mass, first, {amounts.data(), count});
    if (sources.weight.terms > 0 || sources.weight.offset != 1)
      multiply_by(sources.weight, first, {amounts.data(), count});

    const Sieve sieve{static_cast<float>(1.001 * highest_key_ * unit), absorbs_};
    for (uint32_t i = 0; i < count; ++i) {
      if (!sieve.keeps(chances[i], amounts[i])) [[likely]]
        continue;
      const std::optional<Projected> at = project_particle(plan, batch, sources, piece, first + i, finds.scratch);
      if (!at) continue;
      const float amount =
          at->amount * share_in_picture(at->x, at->h, camera.width) * share_in_picture(at->y, at->h, camera.height);
      if (amount != 0 && std::isfinite(amount + at->z))
        take({at->x, at->y, at->z, at->h, amount, chances[i], amounts[i]}, unit, finds);
    }
    if (finds.candidates.size() > most_ + most_ / 2) keep_lowest(finds.candidates);
  }
}

void DepthSampler::add(Projector& projector, const Plan& plan, std::span<const Batch> batches, int exponent) {
  const double unit = std::ldexp(1.0, exponent);
  if (const auto found = sift_lowest(projector, plan, batches, most_, absorbs_)) {
    finds_[0].candidates.reserve(finds_[0].candidates.size() + found->size());
    for (const Sighting& one : *found) take(one, unit, finds_[0]);
    return keep_lowest(finds_[0].candidates);
  }
  std::vector<std::pair<const Batch*, const Piece*>> pieces;
  for (const Batch& batch : batches) {
    for (const Piece& piece : batch.pieces) {
      if (piece.count > 0 && (piece.most_amount != 0 || !piece.keeps_mass)) pieces.emplace_back(&batch, &piece);
    }
  }
  // The largest amounts come first, since they soon spare the others their projection.
  std::ranges::sort(pieces, std::greater(), [](const auto& own) { return own.second->most_amount; });
  parallel_ranges(pieces.size(), 4, [&](size_t begin, size_t end, int thread) {
    for (size_t i = begin; i < end; ++i) scan(plan, *pieces[i].first, *pieces[i].second, unit, finds_[thread]);
  });
}

// The ranks count their keys by octave, and then send only the octaves that are needed.
auto DepthSampler::of_all_ranks(const World& world, std::vector<Candidate> own) -> std::vector<Candidate> {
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
  return all;
}

std::vector<Speck> DepthSampler::finish(const World& world) {
  std::vector<Candidate> all = std::move(finds_[0].candidates);
  for (const Finds& finds : std::span(finds_).subspan(1))
    all.insert(all.end(), finds.candidates.begin(), finds.candidates.end());
  keep_lowest(all);
  if (world.size() > 1) all = of_all_ranks(world, std::move(all));

  // A particle that was less than sure to be kept stands for as many as were not.
  const double highest = all.size() < most_ ? infinity : std::ranges::max(all, {}, &Candidate::key).key;
  std::vector<Speck> specks;
  specks.reserve(all.size());
  for (const Candidate& one : all)
    specks.emplace_back(one.speck).amount *= std::max(1.0, one.key / highest / one.chance);
  return specks;
}

}  // namespace hubble
