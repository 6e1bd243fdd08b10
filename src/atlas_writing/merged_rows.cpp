#include "atlas_writing/merged_rows.hpp"

#include <cmath>

namespace hubble::atlas_writing {
namespace {

using io::atlas::find_array;
using levels::Points;

// A point's values begin with the position and the density of its densest member. Its means follow, the density's
// first.
constexpr size_t peak_density = 3;
constexpr size_t first_mean = 4;
constexpr size_t means_a_pass = 4;  // They are padded to a multiple of this.

constexpr double share_of_massless = 0x1p-100;  // Of the least mass. The sum of all of them is still far below it.

double unit_near(double size) {
  return std::isnormal(size) ? std::ldexp(1.0, Magnitudes::round_exponent(std::ilogb(size))) : 1;
}

// `values` has those of the fine points. Each pass over the members keeps its sums in registers.
void merge_cluster(const Points& fine, std::span<const uint32_t> members, double amount, const double* values,
                   size_t width, double* merged) {
  const double per_amount = 1 / amount;
  const double* densest = values + members[0] * width;
  for (size_t first = first_mean; first < width; first += means_a_pass) {
    std::array<double, means_a_pass> sums{};
    for (const uint32_t member : members) {
      const double share = fine.points[member].amount * per_amount, *own = values + member * width;
      for (size_t k = 0; k < means_a_pass; ++k) sums[k] += share * own[first + k];
      densest = own[peak_density] > densest[peak_density] ? own : densest;
    }
    std::ranges::copy(sums, merged + first);
  }
  for (size_t k = 0; k < first_mean; ++k) merged[k] = densest[k];
}

// For where some members have no finite value.
double mean_of_finite(const Points& fine, std::span<const uint32_t> members, const double* values, size_t width) {
  double sum = 0, amount = 0;
  for (const uint32_t member : members) {
    if (!std::isfinite(values[member * width])) continue;
    sum += fine.points[member].amount * values[member * width];
    amount += fine.points[member].amount;
  }
  return sum / amount;
}

}  // namespace

MergedRows::MergedRows(const Draft& draft, const Population& population)
    : draft_(draft),
      layout_(population.layout),
      length_(unit_near(largest(glm::max(glm::abs(population.extent.box.low), glm::abs(population.extent.box.high))))),
      mass_(unit_near(population.extent.mass_sizes.most)),
      massless_(std::max(std::min(population.extent.mass_sizes.least / mass_, 1.0) * share_of_massless, 0x1p-900)),
      width_(first_mean) {
  for (const Array& array : std::span(layout_.arrays).subspan(3)) {
    if (!array.is_floating()) continue;
    means_.emplace_back(array.name, width_);
    width_ += array.width;
  }
  width_ = (width_ + means_a_pass - 1) / means_a_pass * means_a_pass;
  is_finite_.assign(1 + width_, 1);
}

size_t MergedRows::place_of(const io::atlas::Column& column) const {
  const auto found = std::ranges::find(means_, column.array, [](const auto& mean) { return mean.first; });
  return column.array == names::supports ? 0 : 1 + (found == means_.end() ? width_ : found->second + column.component);
}

void MergedRows::push(size_t points) {
  held_ += points * width_;
  stack_.resize(std::max(stack_.size(), held_));
}

Points MergedRows::read_real(Rows rows) {
  const std::vector<Array>& arrays = layout_.arrays;
  const std::vector<double> xyz = draft_.values(arrays[0], rows), masses = draft_.values(arrays[1], rows),
                            supports = draft_.values(arrays[2], rows);
  const size_t start = held_;
  push(rows.count);
  Points points;
  points.points.reserve(rows.count);
  const double per_length = 1 / length_, per_mass = 1 / mass_;
  bool has_all_h = true;
  for (size_t i = 0; i < rows.count; ++i) {
    const double h = supports[i] * per_length / 2, mass = masses[i] * per_mass;
    has_all_h &= std::isfinite(h);
    points.points.push_back({Vec3{xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]} * per_length,
                             std::abs(mass) > massless_ ? mass : massless_,
                             h > 0 && h < infinity ? std::min(h * h, 0x1p800) : 0});
    std::copy_n(&xyz[3 * i], 3, &stack_[start + i * width_]);
  }
  if (!has_all_h) is_finite_[0] = 0;
  for (const auto& [name, first] : means_) read_values(*find_array(arrays, name), rows, first);
  for (size_t at = start; at < held_; at += width_)
    stack_[at + peak_density] = std::isfinite(stack_[at + first_mean]) ? stack_[at + first_mean] : -infinity;
  return points;
}

void MergedRows::read_values(const Array& array, Rows rows, size_t first) {
  const std::vector<double> values = draft_.values(array, rows);
  for (size_t k = 0; k < array.width; ++k) {
    double* const out = &stack_[start_of_last(rows.count) + first + k];
    bool is_finite = true;
    for (size_t i = 0, step = array.width, width = width_; i < rows.count; ++i)
      is_finite &= std::isfinite(out[i * width] = values[i * step + k]);
    if (!is_finite) is_finite_[1 + first + k] = 0;
  }
}

void MergedRows::read_merged_values(Rows rows) {
  push(rows.count);
  for (const auto& [name, first] : means_) read_values(*find_array(layout_.merged, name), rows, first);
  read_values(layout_.densest[0], rows, 0);
  read_values(layout_.densest[1], rows, peak_density);
}

void MergedRows::merge_values(const Points& fine, const levels::Clusters& clusters, const Points& coarse) {
  const size_t start = start_of_last(fine.size()), size = clusters.size() * width_;
  stack_.resize(std::max(stack_.size(), held_ + size));
  const bool has_gaps = std::ranges::count(is_finite_, 0) > 0;
  for (size_t i = 0; i < clusters.size(); ++i) {
    double* const merged = &stack_[held_ + i * width_];
    merge_cluster(fine, clusters[i], coarse.points[i].amount, &stack_[start], width_, merged);
    for (size_t k = first_mean; has_gaps && k < width_; ++k) {
      if (!std::isfinite(merged[k])) merged[k] = mean_of_finite(fine, clusters[i], &stack_[start + k], width_);
    }
  }
  std::copy_n(&stack_[held_], size, &stack_[start]);
  held_ = start + size;
}

double MergedRows::most_density(const Points& points) const {
  double most = -infinity;
  for (size_t at = start_of_last(points.size()); at < held_; at += width_)
    most = std::max(most, stack_[at + peak_density]);
  return most;
}

void MergedRows::write_values(const Array& array, Rows rows, size_t first) const {
  std::vector<double> values(rows.count * array.width);
  for (size_t k = 0; k < array.width; ++k) {
    const double* const own = &stack_[start_of_last(rows.count) + first + k];
    for (size_t i = 0; i < rows.count; ++i) values[i * array.width + k] = own[i * width_];
  }
  draft_.put_values(array, rows.first, values);
}

void MergedRows::write_merged(uint64_t first, const Points& points) const {
  const size_t count = points.size();
  std::vector<double> xyz(3 * count), masses(count), supports(count), spreads(count);
  for (size_t i = 0; i < count; ++i) {
    const levels::Point& point = points.points[i];
    for (int axis = 0; axis < 3; ++axis) xyz[3 * i + axis] = point.position[axis] * length_;
    masses[i] = std::abs(point.amount) < massless_ * 0x1p60 ? 0 : point.amount * mass_;
    supports[i] = 2 * levels::drawn_h(point) * length_;
    spreads[i] = std::sqrt(point.scatter) * length_;
  }
  draft_.put_values(layout_.merged[0], first, xyz);
  draft_.put_values(layout_.merged[1], first, masses);
  draft_.put_values(layout_.merged[2], first, supports);
  draft_.put_values(layout_.merged.back(), first, spreads);
  for (const auto& [name, place] : means_) write_values(*find_array(layout_.merged, name), {first, count}, place);
  write_values(layout_.densest[0], {first, count}, 0);
  write_values(layout_.densest[1], {first, count}, peak_density);
}

void MergedRows::write_blocks(uint64_t first, std::vector<StoredBlock> blocks) const {
  uint64_t number = first;
  for (StoredBlock& block : blocks) {
    block.box = {block.box.low * length_, block.box.high * length_};
    block.most_h *= length_;
    block.amount *= mass_;
    block.check = io::atlas::checksum(block, layout_.group, number);
    HUBBLE_CHECK(io::atlas::is_sound(block, layout_, number), "block {} of {} points", number, block.count);
    ++number;
  }
  draft_.put_items<StoredBlock>(layout_.blocks_offset, first, blocks);
}

}  // namespace hubble::atlas_writing
