#include "atlas_writing/survey.hpp"

#include <cmath>
#include <numeric>

#include "core/cancel.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace hubble::atlas_writing {
namespace {

using Sieve = space::Sieve<double>;

constexpr size_t first_arrays = 2;  // The positions and the masses.
constexpr uint64_t runs_a_bucket = 32;
constexpr uint64_t rows_a_run = 16;
constexpr uint64_t bytes_a_bucket = 3 * runs_a_bucket * rows_a_run * sizeof(Sieve::Coordinates);

// Larger buckets make longer writes while particles are dealt, and smaller ones stay in the cache while they are
// sorted. Only a limit of memory that is tight changes the size, so that the file seldom depends on it.
uint64_t usual_bucket(const Job& job, uint64_t count, uint64_t bytes_a_row) {
  const auto best = std::max<uint64_t>(static_cast<uint64_t>(32 * std::sqrt(count)), 1 << 17);
  const uint64_t size = std::min(best, job.memory.bytes() / (2 * bytes_a_row));
  if (count / size * bytes_a_bucket <= job.memory.bytes()) return size;
  const double least =
      std::max(std::sqrt(2.0 * bytes_a_row * bytes_a_bucket * count), 1.0 * count / best * bytes_a_bucket);
  throw usage_error("{}: writing {} particles takes at least {} on each rank; raise --memory", job.options.path,
                    format_count(count), format_bytes(1.4 * least));
}

// The k-th of some runs that are spread evenly over a part, as far as it is this rank's.
Rows run_of(uint64_t k, uint64_t runs, uint64_t count, Rows own) {
  const Rows stretch = Rows{0, count}.piece(k, Rows{0, count}.pieces(runs));
  const uint64_t length = std::min(rows_a_run, stretch.count);
  const uint64_t start = stretch.first + Random(5, k).bits() % (stretch.count - length + 1);
  const uint64_t first = std::max(start, own.first), end = std::min(start + length, own.end());
  return {first, end > first ? end - first : 0};
}

// The fourth coordinate is the mass.
struct Sample {
  std::vector<Sieve::Coordinates> points;
  uint64_t rows_read = 0;
};

Sample take_sample(const Job& job, const Contents& contents, uint64_t runs) {
  const Rows own = rows_of_rank(job, contents.part);
  Sample mine;
  job.world.together([&] {
    Slice slice(job, contents, first_arrays);
    for (uint64_t k = 0; k < runs; ++k) {
      cancellation_point();
      const Rows rows = run_of(k, runs, job.snapshot.info().parts[contents.part].count, own);
      slice.read(rows);
      mine.rows_read += rows.count;
      for (size_t i = 0; i < slice.size(); ++i)
        mine.points.emplace_back(slice.coordinates(i))[3] = slice.values(1, 0)[i];
    }
  });
  Sample all{.rows_read = job.world.reduced(mine.rows_read, Reduction::sum)};
  for (const auto& points : job.world.all_gather(std::exchange(mine.points, {})))
    all.points.insert(all.points.end(), points.begin(), points.end());
  return all;
}

template <class SizeOf>
int median_exponent(const Sample& sample, SizeOf size_of) {
  std::vector<int> exponents;
  for (const Sieve::Coordinates& point : sample.points) {
    if (size_of(point) != 0) exponents.push_back(std::ilogb(size_of(point)));
  }
  std::ranges::sort(exponents);
  return exponents.empty() ? 0 : exponents[exponents.size() / 2];
}

void plan_top(const Job& job, Population& population, uint64_t usual) {
  const Rows all{0, job.snapshot.info().parts[population.part].count};
  Sample sample = take_sample(job, population, runs_a_bucket * all.pieces(usual));
  population.typical = {
      median_exponent(sample, [](const auto& p) { return largest(glm::abs(Vec3{p[0], p[1], p[2]})); }),
      median_exponent(sample, [](const auto& p) { return p[3]; })};
  const double kept = static_cast<double>(all.count) * sample.points.size() / sample.rows_read;
  population.leaves = std::max(static_cast<uint32_t>(std::ceil(kept / usual)), 1U);
  job.world.together([&] { population.sieve = Sieve::of_sample(std::move(sample.points), population.leaves); });
}

struct Tally {
  Slice slice;
  std::vector<uint64_t> counts;
  Extent extent;
  std::vector<Traits> traits = std::vector<Traits>(first_arrays);

  void add(Rows rows, const Sieve& sieve) {
    slice.read(rows);
    sieve.sift(
        slice.size(), [&](size_t i) { return slice.coordinates(i); }, [&](size_t, uint32_t leaf) { ++counts[leaf]; });
    Extent found;
    for (size_t i = 0; i < slice.size(); ++i) {
      const auto at = slice.coordinates(i);
      found.box.include(Vec3{at[0], at[1], at[2]});
    }
    double last = NAN;
    for (const double mass : slice.values(1, 0)) {
      if (std::exchange(last, mass) == mass) continue;
      found.masses = {std::min(found.masses.low, mass), std::max(found.masses.high, mass)};
      if (mass > 0) found.lightest = std::min(found.lightest, mass);
      found.mass_sizes.include(mass);
    }
    extent.include(found);
    for (size_t array = 0; array < first_arrays; ++array) traits[array] |= slice.traits(array);
  }
};

void count_particles(const Job& job, Population& population, Progress& progress) {
  Tally sum{Slice(job, population, first_arrays), std::vector<uint64_t>(population.leaves)};
  uint64_t unusable = 0;
  job.world.together([&] {
    const Rows own = rows_of_rank(job, population.part);
    const uint64_t length = sum.slice.rows_at_a_time(job.memory);
    std::vector<Tally> tallies(job.memory.threads_for(length * sum.slice.bytes_a_row() + 8 * sum.counts.size()), sum);
    const auto count = [&](size_t k, int thread) {
      tallies[thread].add(own.piece(k, length), *population.sieve);
      progress.advance(own.piece(k, length).count);
    };
    parallel_for(own.pieces(length), count, static_cast<int>(tallies.size()));
    for (const Tally& tally : tallies) {
      std::ranges::transform(sum.counts, tally.counts, sum.counts.begin(), std::plus{});
      std::ranges::transform(sum.traits, tally.traits, sum.traits.begin(), std::bit_or{});
      sum.extent.include(tally.extent);
      unusable += tally.slice.unusable();
    }
  });
  report_not_finite(job.snapshot.info(), job.world.reduced(unusable, Reduction::sum), "position or mass");
  for (const Extent& extent : job.world.all_gather(sum.extent)) population.extent.include(extent);
  widen_types(job.world, population, sum.traits);
  population.own = std::move(sum.counts);
}

// Within a leaf the ranks' particles follow one another.
void lay_out_buckets(const World& world, Population& population, uint64_t largest) {
  const Rows leaves{0, population.leaves};
  const uint64_t at_a_time = std::max(65536 / world.size(), 1);
  uint64_t& row = population.layout.count;
  for (uint64_t k = 0; k < leaves.pieces(at_a_time); ++k) {
    const Rows some = leaves.piece(k, at_a_time);
    const auto counts =
        world.all_gather(std::vector(&population.own[some.first], &population.own[some.first] + some.count));
    for (uint64_t leaf = some.first; leaf < some.end(); ++leaf) {
      const uint64_t first = row;
      for (int rank = 0; rank < world.size(); ++rank) {
        if (rank == world.rank()) population.places.push_back(row);
        row += counts[rank][leaf - some.first];
      }
      const Rows all{first, row - first};
      for (uint64_t piece = 0, pieces = all.pieces(largest); piece < pieces; ++piece)
        population.buckets.push_back({all.piece(piece, all.pieces(pieces)), static_cast<uint32_t>(leaf)});
    }
  }
}

}  // namespace

void Extent::include(const Extent& other) {
  box.include(other.box);
  masses = {std::min(masses.low, other.masses.low), std::max(masses.high, other.masses.high)};
  lightest = std::min(lightest, other.lightest);
  mass_sizes.include(other.mass_sizes);
}

uint64_t Population::largest_bucket() const {
  return std::ranges::max(buckets, {}, [](const Bucket& bucket) { return bucket.rows.count; }).rows.count;
}

void guess_types(const Job& job, Contents& contents) {
  constexpr uint64_t runs = 16;
  std::vector<Traits> seen(contents.feeds.size());
  job.world.together([&] {
    Slice slice(job, contents, seen.size());
    const uint64_t count = job.snapshot.info().parts[contents.part].count;
    const Rows own = rows_of_rank(job, contents.part);
    const auto look_at = [&](Rows rows) {
      slice.read(rows);
      for (size_t array = 0; array < seen.size(); ++array) seen[array] |= slice.traits(array);
    };
    for (uint64_t k = 0; k < runs; ++k) look_at(run_of(k, runs, count, own));
    if (own.count > 0) look_at({own.end() - 1, 1});  // Ids often rise.
  });
  widen_types(job.world, contents, seen);
}

bool widen_types(const World& world, Contents& contents, const std::vector<Traits>& seen) {
  bool has_changed = false;
  const std::vector<std::vector<Traits>> of_ranks = world.all_gather(seen);
  for (size_t a = 0; a < seen.size(); ++a) {
    Feed& feed = contents.feeds[a];
    for (const std::vector<Traits>& traits : of_ranks) feed.traits |= traits[a];
    const io::Scalar type = type_for(feed.traits, feed.precision);
    has_changed |= std::exchange(contents.layout.arrays[a].type, type) != type;
  }
  return has_changed;
}

Population survey(const Job& job, Contents contents, uint64_t bytes_a_row, Progress& progress) {
  Population population{std::move(contents)};
  const uint64_t usual = usual_bucket(job, job.snapshot.info().parts[population.part].count, bytes_a_row);
  plan_top(job, population, usual);
  count_particles(job, population, progress);
  lay_out_buckets(job.world, population, 2 * usual);

  const Extent& extent = population.extent;
  Array& masses = population.layout.arrays[1];
  const auto stored = [&](double mass) { return masses.type == io::Scalar::f32 ? with_float_digits(mass) : mass; };
  population.layout.lightest = stored(extent.lightest);
  population.layout.heaviest = stored(extent.masses.high);
  if (extent.masses.low == extent.masses.high && extent.masses.low != 0) masses.constant = stored(extent.masses.low);
  return population;
}

}  // namespace hubble::atlas_writing
