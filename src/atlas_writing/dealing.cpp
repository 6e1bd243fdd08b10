#include "atlas_writing/dealing.hpp"

#include <cstring>
#include <numeric>

#include "core/buffer.hpp"
#include "core/narrow.hpp"

namespace hubble::atlas_writing {
namespace {

constexpr uint64_t rows_a_write = 8192;  // On average. Longer writes are hardly faster.
constexpr size_t bytes_a_write = 1 << 19;

// What one thread works with.
struct Hand {
  Slice slice;
  std::vector<Traits> traits;
  std::vector<uint32_t> places;
  std::vector<char> bytes;
};

template <class T>
void place_values(const Slice& slice, size_t array, size_t width, std::span<const uint32_t> places, T* out) {
  for (size_t component = 0; component < width; ++component) {
    const auto place_all = [&](auto values) {
      for (size_t i = 0; i < values.size(); ++i) {
        if constexpr (std::is_integral_v<T>) {
          out[places[i] * width + component] = static_cast<T>(io::converted<int64_t>(values[i]));
        } else {
          out[places[i] * width + component] = static_cast<T>(values[i]);
        }
      }
    };
    std::is_same_v<T, int64_t> ? place_all(slice.integers(array, component))
                               : place_all(slice.values(array, component));
  }
}

// Padded values get no more digits than Hubble reads of them, so that boxes and searches see what frames see.
void round_to_single(std::span<double> values) {
  for (double& value : values) value = fits_float(value) ? static_cast<float>(value) : value;
}

// A batch is some slices of the source, each of which is sorted by leaf. Each leaf's runs then make one write an array.
class Dealer {
 public:
  Dealer(const Job& job, const Population& population)
      : job_(job), population_(population), next_(population.places), own_(rows_of_rank(job, population.part)) {
    const Hand hand{Slice(job, population, population.feeds.size()), std::vector<Traits>(population.feeds.size())};
    length_ = hand.slice.rows_at_a_time(job.memory);
    hands_ = std::vector(job.memory.half().threads_for(length_ * hand.slice.bytes_a_row() + bytes_a_write), hand);
    uint64_t slice_bytes = 4 * (population.leaves + 1);
    for (size_t a = 0; a < population.feeds.size(); ++a) {
      if (!population.is_dealt(a)) continue;
      arrays_.push_back(a);
      slice_bytes += length_ * array(a).row_bytes();
    }
    const uint64_t wanted = std::max<uint64_t>(population.leaves * rows_a_write / length_, 8 * hands_.size());
    slices_ = std::max<uint64_t>(std::min({wanted, own_.pieces(length_), job.memory.half().bytes() / slice_bytes}), 1);
    starts_ = Buffer<uint32_t>(slices_ * (population.leaves + 1));
    for (const size_t a : arrays_) batch_.emplace_back(slices_ * length_ * array(a).row_bytes());
  }

  // Returns what was seen in each array.
  std::vector<Traits> deal(const Draft& draft, Progress& progress, uint64_t steps_a_row) {
    const auto threads = static_cast<int>(hands_.size());
    for (uint64_t k = 0; k < own_.pieces(slices_ * length_); ++k) {
      const Rows batch = own_.piece(k, slices_ * length_);
      const size_t slices = batch.pieces(length_);
      const auto sort = [&](size_t slice, int thread) {
        sort_slice(slice, batch.piece(slice, length_), hands_[thread]);
        progress.advance(steps_a_row * batch.piece(slice, length_).count);
      };
      parallel_for(slices, sort, threads);
      parallel_for(
          population_.leaves, [&](size_t leaf, int thread) { write_leaf(draft, leaf, slices, hands_[thread].bytes); },
          threads);
    }
    for (size_t leaf = 0; leaf < population_.leaves; ++leaf) check_count(room_in(leaf) == 0);
    std::vector<Traits> traits(population_.feeds.size());
    for (const Hand& hand : hands_) std::ranges::transform(traits, hand.traits, traits.begin(), std::bit_or{});
    return traits;
  }

 private:
  const Array& array(size_t a) const { return population_.layout.arrays[a]; }
  uint32_t* starts_in(size_t slice) { return &starts_[slice * (population_.leaves + 1)]; }
  uint64_t room_in(size_t leaf) const { return population_.places[leaf] + population_.own[leaf] - next_[leaf]; }

  void check_count(bool is_as_surveyed) const {
    if (is_as_surveyed) return;
    throw data_error("{}: changed while it was read; wait until it is written", job_.snapshot.info().path);
  }

  void sort_slice(size_t index, Rows rows, Hand& hand) {
    hand.slice.read(rows);
    const Slice& slice = hand.slice;
    uint32_t* const starts = starts_in(index);
    std::fill_n(starts, population_.leaves + 1, 0);
    hand.places.resize(slice.size());
    uint32_t* const places = hand.places.data();
    population_.sieve->sift(
        slice.size(), [&](size_t i) { return slice.coordinates(i); },
        [&](size_t i, uint32_t leaf) { ++starts[(places[i] = leaf) + 1]; });
    std::exclusive_scan(starts + 1, starts + 1 + population_.leaves, starts + 1, 0U);
    for (size_t i = 0; i < slice.size(); ++i) places[i] = starts[places[i] + 1]++;

    for (size_t k = 0; k < arrays_.size() && slice.size() > 0; ++k) {
      const size_t a = arrays_[k];
      hand.traits[a] |= slice.traits(a);
      char* const out = &batch_[k][index * length_ * array(a).row_bytes()];
      with_type(array(a).type,
                [&]<class T>(T) { place_values(slice, a, array(a).width, hand.places, reinterpret_cast<T*>(out)); });
      if (const Precision& precision = population_.feeds[a].precision; precision.is_padded && precision.is_single)
        round_to_single({reinterpret_cast<double*>(out), slice.size() * array(a).width});
    }
  }

  void write_leaf(const Draft& draft, size_t leaf, size_t slices, std::vector<char>& bytes) {
    std::vector<Rows> runs;  // In the batch.
    uint64_t count = 0;
    for (size_t slice = 0; slice < slices; ++slice) {
      const uint32_t* start = starts_in(slice) + leaf;
      if (start[1] > start[0]) count += runs.emplace_back(Rows{slice * length_ + start[0], start[1] - start[0]}).count;
    }
    check_count(count <= room_in(leaf));
    for (size_t k = 0; k < arrays_.size(); ++k) {
      const size_t row_bytes = array(arrays_[k]).row_bytes();
      uint64_t offset = array(arrays_[k]).offset + next_[leaf] * row_bytes;
      for (const Rows& run : runs) {
        bytes.insert(bytes.end(), &batch_[k][run.first * row_bytes], &batch_[k][run.end() * row_bytes]);
        if (bytes.size() < bytes_a_write / 2 && &run != &runs.back()) continue;
        draft.write(offset, {bytes.data(), bytes.size()});
        offset += bytes.size();
        bytes.clear();
      }
    }
    next_[leaf] += count;
  }

  const Job& job_;
  const Population& population_;
  std::vector<uint64_t> next_;  // The row in each leaf.
  Rows own_;
  uint64_t length_ = 0;  // Of a slice.
  uint64_t slices_ = 0;  // In a batch.
  std::vector<Hand> hands_;
  std::vector<size_t> arrays_;
  std::vector<Buffer<char>> batch_;  // For each of those arrays.
  Buffer<uint32_t> starts_;          // For each slice: where each leaf begins in it, and its end.
};

}  // namespace

bool deal(const Steps& steps, Population& population, Progress& progress, uint64_t steps_a_row) {
  std::vector<Traits> seen;
  steps.run([&](const Draft& draft) { seen = Dealer(steps.job(), population).deal(draft, progress, steps_a_row); });
  return !widen_types(steps.job().world, population, seen);
}

}  // namespace hubble::atlas_writing
