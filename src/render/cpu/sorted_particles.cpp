#include "render/cpu/sorted_particles.hpp"

#include <algorithm>

namespace hubble {
namespace {

constexpr size_t slab_floats = size_t{1} << 20;

int class_of(int sheets) {
  return (std::bit_cast<int32_t>(static_cast<float>(sheets)) + SortedParticles::class_bias) >>
         SortedParticles::dropped_bits;
}

int most_sheets_in(int its_class) {
  return static_cast<int>(
      std::bit_cast<float>(std::bit_cast<int32_t>(1.F) + (its_class << SortedParticles::dropped_bits)));
}

// In the order of SortedParticles::Column.
std::array<bool, SortedParticles::all_columns> kept_columns(const Job& job) {
  const bool is_sum = job.rule == Merge::sum;
  return {true,
          true,
          job.rule == Merge::nearest || info_of(job.mode).is_in_plane,
          job.is_smooth,
          is_sum,
          job.of_quantity || !is_sum,
          job.stack.shape != LineShape::ngp,
          job.stack.shape == LineShape::gaussian};
}

}  // namespace

size_t SortedParticles::bytes_a_particle(const Job& job) {
  return sizeof(float) * std::ranges::count(kept_columns(job), true);
}

void SortedParticles::clear(const Job& job) {
  const KernelStack& stack = job.stack;
  if (stack.sheets == 0) {
    *this = {};
    return;
  }
  wraps_ = stack.wraps;
  classes_ = stack.shape == LineShape::ngp ? 1 : class_of(stack.sheets) + 1;
  columns_ = 0;
  std::ranges::transform(kept_columns(job), places_.begin(), [&](bool is_kept) { return is_kept ? columns_++ : -1; });
  shelves_.assign(static_cast<size_t>(stack.sheets) * classes_, {});
  runs_.clear();
}

void SortedParticles::start_run(int32_t shelf) {
  const size_t floats = size_t{run_length} * columns_, a_slab = slab_floats / floats, slab = runs_.size() / a_slab;
  if (slab == slabs_.size()) slabs_.emplace_back(slab_floats);
  shelves_[shelf] = {slabs_[slab].data() + runs_.size() % a_slab * floats, 0};
  runs_.push_back({shelves_[shelf].run, shelf});
}

void SortedParticles::list_runs(std::span<std::vector<Run>> by_sheet) const {
  const auto sheets = static_cast<int>(by_sheet.size());
  for (const auto [data, shelf] : runs_) {
    const Run run{data, data == shelves_[shelf].run ? shelves_[shelf].count : run_length};
    const int first = shelf / classes_;
    const int count = std::min(most_sheets_in(shelf % classes_), wraps_ ? sheets : sheets - first);
    for (int sheet = first; sheet < first + count; ++sheet) by_sheet[sheet % sheets].push_back(run);
  }
}

void SortedParticles::prefetch(const Run& run) const {
  for (int place = 0; place < columns_; ++place) {
    for (uint32_t at = 0; at < run.count; at += line) __builtin_prefetch(run.data + place * run_length + at, 0, 2);
  }
}

void SortedParticles::point_at(const Run& run, Sources& sources) const {
  const std::array<KernelField*, all_columns> fields{&sources.position[0], &sources.position[1], &sources.position[2],
                                                     &sources.h,           &sources.mass,        &sources.value,
                                                     &sources.along,       &sources.blur};
  for (int column = 0; column < all_columns; ++column) {
    fields[column]->terms = places_[column] >= 0 ? 1 : 0;
    fields[column]->column[0] = run.data + std::max(places_[column], 0) * run_length;
  }
}

}  // namespace hubble
