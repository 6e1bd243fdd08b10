#include "render/absorption/sample.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/narrow.hpp"
#include "render/cpu/sifting.hpp"

namespace hubble {
namespace {

// It leaves the lower ones before it.
double nth_lowest(std::span<double> keys, size_t number) {
  std::ranges::nth_element(keys, keys.begin() + static_cast<ptrdiff_t>(number));
  return keys[number];
}

// A key that more than so many of the particles have, whatever the rounding.
float key_above(std::span<const Sighting> found, size_t count) {
  std::vector<double> keys(found.size());
  std::ranges::transform(found, keys.begin(),
                         [](const Sighting& one) { return double{one.chance} / std::abs(one.own_amount); });
  return std::max(saturated(1.001 * nth_lowest(keys, count)), std::numeric_limits<float>::min());
}

}  // namespace

std::span<const Sighting> DepthSampler::sift(Projector& projector, const Plan& plan, std::span<const Batch> batches,
                                             const Sieve& sieve) {
  std::optional<std::span<const Sighting>> found = projector.sift(plan, batches, sieve);
  if (!found) found = found_on_host_ = sift_on_host(plan, batches, sieve);
  if (absorbs_ && std::ranges::any_of(*found, [](const Sighting& one) { return one.amount < 0; }))
    throw usage_error("absorb: some particles have a negative cross-section; give max(EXPR, 0) to leave them out");
  return *found;
}

// Finds all the particles up to a key that enough of them have, unless there are fewer in all. To learn that key it
// first sifts small parts of each piece, which are random samples.
std::span<const Sighting> DepthSampler::sift_lowest(Projector& projector, const Plan& plan,
                                                    std::span<const Batch> batches) {
  constexpr uint32_t growth = 64, most_at_first = 1 << 14;
  constexpr double leeway = 3;  // The root of a count scatters by a half, so they mislead once in 10^9 times.
  constexpr float endless = std::numeric_limits<float>::infinity();
  Sieve sieve{endless, absorbs_};
  for (size_t particles = particles_in(batches); particles > most_at_first; particles /= growth) sieve.one_in *= growth;
  for (; sieve.one_in > 1; sieve.one_in /= growth) {
    const std::span<const Sighting> found = sift(projector, plan, batches, sieve);
    const auto enough = static_cast<size_t>(std::pow(std::sqrt(static_cast<double>(most_) / sieve.one_in) + leeway, 2));
    if (found.size() > enough) sieve.highest_key = key_above(found, enough);
  }
  std::span<const Sighting> found = sift(projector, plan, batches, sieve);
  if (found.size() < most_ && std::exchange(sieve.highest_key, endless) < endless)
    found = sift(projector, plan, batches, sieve);
  // The key falls until all are found, unless they are so many because they tie.
  while (found.size() >= Sighting::most) {
    const float before = std::exchange(sieve.highest_key, key_above(found, most_));
    if (sieve.highest_key > 0.99F * before) break;
    found = sift(projector, plan, batches, sieve);
  }
  return found;
}

void DepthSampler::keep_lowest() {
  if (candidates_.size() <= most_) return;
  std::vector<double> keys(candidates_.size());  // They move sooner than the candidates do.
  std::ranges::transform(candidates_, keys.begin(), &Candidate::key);
  const double last = nth_lowest(keys, most_ - 1);
  auto ties = std::ranges::count(std::span(keys).first(most_), last);
  size_t kept = 0;
  for (const Candidate one : candidates_) {  // A branch on each would often be mispredicted.
    candidates_[kept] = one;
    kept += static_cast<size_t>(one.key < last) + static_cast<size_t>(one.key == last && ties-- > 0);
  }
  candidates_.resize(kept);
}

void DepthSampler::add(Projector& projector, const Plan& plan, std::span<const Batch> batches, int exponent) {
  const double unit = std::ldexp(1.0, exponent);
  const std::span<const Sighting> found = sift_lowest(projector, plan, batches);
  candidates_.reserve(candidates_.size() + found.size());
  for (const Sighting& one : found) {
    candidates_.push_back({{one.x, one.y, one.z, one.h, unit * std::abs(one.amount)},
                           one.chance,
                           one.chance / (unit * std::abs(one.own_amount))});
  }
  keep_lowest();
}

// The ranks count their keys by octave, and then send only the octaves that are needed.
void DepthSampler::gather(const World& world) {
  const auto octave_of = [](const Candidate& one) { return std::bit_cast<uint64_t>(one.key) >> 52; };
  std::vector<uint64_t> counts(1 << 11);
  for (const Candidate& one : candidates_) ++counts[octave_of(one)];
  world.all_reduce(counts, Reduction::sum);
  uint64_t octaves = 0;
  for (uint64_t total = 0; octaves < counts.size() && total < most_; ++octaves) total += counts[octaves];
  std::erase_if(candidates_, [&](const Candidate& one) { return octave_of(one) >= octaves; });
  for (const std::vector<Candidate>& some : world.all_gather(std::exchange(candidates_, {})))
    candidates_.insert(candidates_.end(), some.begin(), some.end());
  keep_lowest();
}

std::vector<Speck> DepthSampler::finish(const World& world) {
  if (world.size() > 1) gather(world);
  // A particle that was less than sure to be kept stands for as many as were not.
  const double highest = candidates_.size() < most_ ? infinity : std::ranges::max(candidates_, {}, &Candidate::key).key;
  std::vector<Speck> specks;
  specks.reserve(candidates_.size());
  for (const Candidate& one : candidates_)
    specks.emplace_back(one.speck).amount *= std::max(1.0, one.key / highest / one.chance);
  return specks;
}

}  // namespace hubble
