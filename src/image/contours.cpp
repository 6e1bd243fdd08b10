#include "image/contours.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/threads.hpp"
#include "image/ticks.hpp"

namespace hubble {
namespace {

// The middles of blocks of pixels. The last block may be shorter.
std::vector<double> middles(int pixels, int block) {
  std::vector<double> places;
  for (int first = 0; first < pixels; first += block) places.push_back((first + std::min(first + block, pixels)) / 2.0);
  return places;
}

// Blurs along the rows, and returns the result with rows and columns exchanged.
std::vector<PixelMean> blurred_and_transposed(std::span<const PixelMean> means, int width,
                                              std::span<const double> bell) {
  const int height = static_cast<int>(means.size()) / width, reach = static_cast<int>(bell.size()) - 1;
  std::vector<PixelMean> result(means.size());
  parallel_for(height, [&](size_t row, int) {
    for (int column = 0; column < width; ++column) {
      PixelMean blurred;
      for (int other = std::max(0, column - reach); other <= std::min(width - 1, column + reach); ++other) {
        const PixelMean& mean = means[row * width + other];
        blurred.sum += bell[std::abs(other - column)] * mean.sum;
        blurred.weight += bell[std::abs(other - column)] * mean.weight;
      }
      result[static_cast<size_t>(column) * height + row] = blurred;
    }
  });
  return result;
}

// An edge joins two neighbouring points of the lattice, which are named by their indices, with the lower one first.
using Edge = std::pair<size_t, size_t>;

// Marching squares. For each edge by which a line enters a square, it gives the edge by which it leaves. Every line
// keeps the higher values on the same side, so it leaves one square by the edge on which it enters the next.
std::map<Edge, Edge> crossings(const Lattice& lattice, double level) {
  const size_t width = lattice.columns.size();
  std::map<Edge, Edge> next;
  for (size_t row = 0; row + 1 < lattice.rows.size(); ++row) {
    for (size_t first = row * width; first + 1 < (row + 1) * width; ++first) {
      const std::array corners{first, first + 1, first + width + 1, first + width};
      const auto is_high = [&](size_t k) { return lattice.values[corners[k % 4]] >= level; };
      if (is_high(0) == is_high(1) && is_high(1) == is_high(2) && is_high(2) == is_high(3)) continue;
      double middle = 0;
      for (const size_t corner : corners) middle += lattice.values[corner] / 4;
      if (std::isnan(middle)) continue;
      const auto edge = [&](size_t k) -> Edge { return std::minmax(corners[k % 4], corners[(k + 1) % 4]); };
      const size_t turn = middle >= level ? 1 : 3;  // At a saddle, the middle says which corners are joined.
      for (size_t entry = 0; entry < 4; ++entry) {
        if (!is_high(entry) || is_high(entry + 1)) continue;
        size_t exit = entry + turn;
        while (is_high(exit) || !is_high(exit + 1)) exit += turn;
        next[edge(entry)] = edge(exit);
      }
    }
  }
  return next;
}

Point point_on(const Lattice& lattice, Edge edge, double level) {
  const auto [a, b] = edge;
  const size_t width = lattice.columns.size();
  const double part = (level - lattice.values[a]) / (lattice.values[b] - lattice.values[a]);
  return {std::lerp(lattice.columns[a % width], lattice.columns[b % width], part),
          std::lerp(lattice.rows[a / width], lattice.rows[b / width], part)};
}

}  // namespace

void PixelMean::add(const WeightedMap& pixels, int column, int row) {
  const double value = pixels.map.value(column, row), by = pixels.weight(column, row);
  if (!std::isfinite(value)) return;
  sum += by * value;
  weight += by;
}

Lattice smoothed(const WeightedMap& pixels, double sigma, bool fills_gaps) {
  const Size size = pixels.map.size;
  const int block = std::max(1, static_cast<int>(sigma / 1.5));
  Lattice lattice{middles(size.width, block), middles(size.height, block)};
  for (double& row : lattice.rows) row = size.height - row;
  const size_t width = lattice.columns.size(), height = lattice.rows.size();
  std::vector<PixelMean> blocks(width * height);
  parallel_for(height, [&](size_t row_of_blocks, int) {
    const int first = static_cast<int>(row_of_blocks) * block;
    for (int row = first; row < std::min(first + block, size.height); ++row) {
      for (int column = 0; column < size.width; ++column)
        blocks[row_of_blocks * width + column / block].add(pixels, column, row);
    }
  });
  // The blocks have already done a little of the smoothing.
  const double rest = std::sqrt(sigma * sigma - (block * block - 1) / 12.0) / block;
  std::vector<double> bell{1};
  for (int step = 1; step <= 4 * rest; ++step) bell.push_back(std::exp(-0.5 * std::pow(step / rest, 2)));
  const std::vector<PixelMean> means = blurred_and_transposed(
      blurred_and_transposed(blocks, static_cast<int>(width), bell), static_cast<int>(height), bell);
  lattice.values.resize(means.size());
  for (size_t i = 0; i < means.size(); ++i)
    lattice.values[i] = fills_gaps || blocks[i].weight != 0 ? means[i].value() : NAN;
  return lattice;
}

std::vector<std::vector<Point>> trace_contours(const Lattice& lattice, double level) {
  std::map<Edge, Edge> next = crossings(lattice, level);
  std::set<Edge> loose_ends;
  for (const auto& [entry, exit] : next) loose_ends.insert(entry);
  for (const auto& [entry, exit] : next) loose_ends.erase(exit);
  std::vector<std::vector<Point>> lines;
  const auto follow = [&](Edge edge) {
    std::vector<Point>& line = lines.emplace_back(1, point_on(lattice, edge, level));
    while (const auto step = next.extract(edge)) line.push_back(point_on(lattice, edge = step.mapped(), level));
  };
  for (const Edge& end : loose_ends) follow(end);
  while (!next.empty()) follow(next.begin()->first);
  return lines;
}

std::vector<double> round_levels(double low, double high, bool may_be_log) {
  std::vector<double> levels;
  // What differs by less than this is the rounding of a uniform map.
  if (!std::isnormal(high - low) || high - low < 1e-4 * std::max(std::abs(low), std::abs(high))) return levels;
  if (may_be_log && low > 0 && high > 8 * low) {
    const double decades = std::log10(high) - std::log10(low);
    const int stride = static_cast<int>(std::ceil(decades / 7));
    const std::vector<double> digits = decades > 3.6   ? std::vector{1.0}
                                       : decades > 1.8 ? std::vector{1.0, 3.0}
                                                       : std::vector{1.0, 2.0, 5.0};
    for (int power = stride * static_cast<int>(std::floor(std::log10(low) / stride)); power <= std::log10(high);
         power += stride) {
      for (const double digit : digits) levels.push_back(digit * std::pow(10, power));
    }
  } else {
    const double step = round_below((high - low) / 4);
    for (auto k = static_cast<int>(std::floor(low / step)); k * step < high; ++k) levels.push_back(k * step);
  }
  std::erase_if(levels, [&](double level) { return level <= low || level >= high; });
  return levels;
}

}  // namespace hubble
