#include "atlas_writing/slice.hpp"

#include <cmath>
#include <numeric>

#include "atlas_writing/halo_numbers.hpp"
#include "core/wide_loops.hpp"

namespace hubble::atlas_writing {
namespace {

HUBBLE_WIDE_LOOPS bool are_finite(const double* values, size_t count) {
  uint64_t found = 0;
  for (size_t i = 0; i < count; ++i) found |= static_cast<uint64_t>(!(std::abs(values[i]) < infinity));
  return found == 0;
}

template <class T>
void keep_only(std::vector<T>& values, std::span<const uint32_t> kept) {
  for (size_t i = 0; i < kept.size() && !values.empty(); ++i) values[i] = values[kept[i]];
}

}  // namespace

Rows rows_of_rank(const Job& job, size_t part) {
  const auto rank = static_cast<size_t>(job.world.rank());
  if (const std::span<const uint64_t> runs = job.snapshot.own_runs(part); !runs.empty())
    return {runs[rank], runs[rank + 1] - runs[rank]};
  const Rows all{0, job.snapshot.info().parts[part].count};
  return all.piece(rank, all.pieces(job.world.size()));
}

Slice::Slice(const Job& job, const Contents& contents, size_t arrays) : job_(job), contents_(contents) {
  for (size_t a = 0; a < arrays; ++a) {
    const Feed& feed = contents.feeds[a];
    const Array& array = contents.layout.arrays[a];
    const bool has_integers = !array.is_floating() && io::size_of(array.type) == 8;
    for (const std::string& quantity : feed.quantities) components_.push_back({&feed, quantity, has_integers});
    if (feed.from == Feed::From::places || feed.from == Feed::From::halos)
      components_.push_back({&feed, "", has_integers});
    starts_.push_back(components_.size());
  }
}

// The readers take about as much again.
uint64_t Slice::bytes_a_row() const { return 16 * components_.size() + 32; }

uint64_t Slice::rows_at_a_time(const Allowance& memory) const {
  return std::clamp<uint64_t>(memory.bytes() / 8 / bytes_a_row(), 256, 16384);
}

void Slice::read(Rows rows) {
  size_ = 0;
  if (rows.count == 0) return;
  const auto count = static_cast<uint32_t>(rows.count);
  Origin origin = find_particles(job_.snapshot, contents_.part, {rows.first, count, count, count},
                                 contents_.layout.family, job_.options.load);
  if (count_of(origin) == 0) return;
  read_all(rows);
  const auto is_finite = [&](const Component& one) { return are_finite(one.values.data(), count); };
  if (!std::ranges::all_of(std::span(components_).first(4), is_finite)) leave_out_unusable(origin);
  size_ = count_of(origin);
  for (Component& component : components_) {
    keep_only(component.values, origin.kept);
    keep_only(component.integers, origin.kept);
    if (const double factor = component.feed->factor; factor != 1) {
      for (double& value : component.values) value *= factor;
    }
  }
}

void Slice::read_all(Rows rows) {
  std::vector<Destination> destinations;
  for (auto& [feed, quantity, has_integers, values, integers] : components_) {
    values.resize(rows.count);
    integers.resize(has_integers ? rows.count : 0);
    if (feed->from == Feed::From::places) {
      std::iota(values.begin(), values.end(), static_cast<int64_t>(contents_.layout.first_id + rows.first));
      std::iota(integers.begin(), integers.end(), static_cast<int64_t>(contents_.layout.first_id + rows.first));
      continue;
    }
    if (feed->from == Feed::From::halos) {
      job_.halo_numbers->read(contents_.part, rows.first, values);
      std::ranges::copy(std::span(values).first(integers.size()), integers.begin());
      continue;
    }
    destinations.push_back({quantity, values.data()});
    if (has_integers) destinations.push_back({quantity, integers.data()});
  }
  job_.snapshot.read(contents_.part, rows.first, rows.count, destinations);
}

void Slice::leave_out_unusable(Origin& origin) {
  if (std::exchange(origin.complete, false)) {
    origin.kept.resize(origin.share.count);
    std::iota(origin.kept.begin(), origin.kept.end(), 0);
  }
  unusable_ += std::erase_if(origin.kept, [&](uint32_t i) {
    return std::ranges::any_of(std::span(components_).first(4),
                               [&](const Component& one) { return !std::isfinite(one.values[i]); });
  });
}

std::span<const double> Slice::values(size_t array, size_t component) const {
  if (starts_[array] == starts_[array + 1]) return {};
  return std::span(components_[starts_[array] + component].values).first(size_);
}

std::span<const int64_t> Slice::integers(size_t array, size_t component) const {
  return std::span(components_[starts_[array] + component].integers).first(size_);
}

Traits Slice::traits(size_t array) const {
  Traits traits = 0;
  for (size_t k = 0; k < starts_[array + 1] - starts_[array]; ++k)
    traits |= traits_of(values(array, k), contents_.feeds[array].precision);
  return traits;
}

}  // namespace hubble::atlas_writing
