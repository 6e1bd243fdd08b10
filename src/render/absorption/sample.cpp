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

std::vector<double> keys_of(std::span<const Sighting> found) {
  std::vector<double> keys(found.size());
  std::ranges::transform(found, keys.begin(), &Sighting::key);
  return keys;
}

// A key that more than so many of the particles have, whatever the rounding.
float key_above(std::span<const Sighting> found, size_t count) {
  std::vector<double> keys = keys_of(found);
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

// Finds all the particles up to a key that enough of them have, unless there are fewer in all. If the hint does not
// give that key, it learns it by sifting small parts of each piece, which are random samples.
std::span<const Sighting> DepthSampler::sift_lowest(Projector& projector, const Plan& plan,
                                                    std::span<const Batch> batches) {
  constexpr uint32_t growth = 64, most_at_first = 1 << 14;
  constexpr double leeway = 3;  // The root of a count scatters by a half, so they mislead once in 10^9 times.
  constexpr float endless = std::numeric_limits<float>::infinity();
  if (const float hinted = hint_ * static_cast<float>(most_); hinted > 0) {
    const std::span<const Sighting> found = sift(projector, plan, batches, {hinted, absorbs_});
    if (found.size() < Sighting::most && (found.size() >= most_ || hinted == endless)) return found;
  }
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
  std::ranges::nth_element(candidates_, candidates_.begin() + static_cast<ptrdiff_t>(most_), {}, &Candidate::key);
  candidates_.resize(most_);
}

void DepthSampler::add(Projector& projector, const Plan& plan, std::span<const Batch> batches, int exponent) {
  const double unit = std::ldexp(1.0, exponent);
  const std::span<const Sighting> found = sift_lowest(projector, plan, batches);
  std::vector<double> keys = keys_of(found);
  const double last = found.size() >= most_ ? nth_lowest(keys, most_ - 1) : infinity;
  constexpr double spare = 1.1;  // So that the hint still holds once the view has moved a little.
  hint_ = narrowed(spare * last / static_cast<double>(most_));
  candidates_.reserve(candidates_.size() + most_);
  for (const Sighting& one : found) {
    if (one.key() <= last)
      candidates_.push_back({{one.x, one.y, one.z, one.h, unit * std::abs(one.amount)}, one.chance, one.key() / unit});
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
