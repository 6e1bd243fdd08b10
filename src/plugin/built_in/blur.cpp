#include <numbers>
#include <vector>

#include "core/threads.hpp"
#include "plugin/built_in/built_in.hpp"

namespace hubble::plugin {
namespace {

constexpr hubble_parameter blur_parameters[] = {{"fwhm", HUBBLE_LENGTH, "1%", "the beam's full width at half maximum"},
                                                {}};

// The share of a Gaussian that falls in the pixel at each distance, out to 5 sigma or the map's size.
std::vector<float> beam(double sigma, int most_reach) {
  const int reach = static_cast<int>(std::min<double>(std::ceil(5 * sigma), most_reach));
  const double scale = 1 / (sigma * std::numbers::sqrt2);
  std::vector<float> shares(reach + 1);
  for (int i = 0; i <= reach; ++i)
    shares[i] = static_cast<float>(0.5 * (std::erf((i + 0.5) * scale) - std::erf((i - 0.5) * scale)));
  return shares;
}

void add_scaled(const float* __restrict from, float share, int count, float* __restrict to) {
  for (int i = 0; i < count; ++i) to[i] += share * from[i];
}

std::vector<float> convolved(const std::vector<float>& plane, int width, int height, const std::vector<float>& shares) {
  const int reach = static_cast<int>(shares.size()) - 1;
  std::vector<float> result(plane.size());
  parallel_for(height, [&](size_t index, int /*thread*/) {
    const int row = static_cast<int>(index);
    std::vector<float> line(width);
    for (int from = std::max(0, row - reach); from <= std::min(height - 1, row + reach); ++from) {
      add_scaled(&plane[static_cast<size_t>(from) * width], shares[std::abs(from - row)], width, line.data());
    }
    for (int shift = -std::min(reach, width - 1); shift <= std::min(reach, width - 1); ++shift) {
      add_scaled(&line[std::max(0, -shift)], shares[std::abs(shift)], width - std::abs(shift),
                 &result[index * width + std::max(0, shift)]);
    }
  });
  return result;
}

// A sum spreads out, and what crosses the edge is lost. A mean is taken over the pixels that have a value.
void filter(const hubble_frame* frame, const hubble_map* map) {
  const double sigma = frame->arguments[0].number / std::sqrt(8 * std::numbers::ln2) * map->width / frame->width;
  const std::vector<float> shares = beam(sigma, std::max(map->width, map->height));
  const std::span values(map->values, static_cast<size_t>(map->width) * map->height);
  std::vector<float> sums(values.size()), weights(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    weights[i] = std::isnan(values[i]) ? 0 : 1;
    sums[i] = std::isnan(values[i]) ? 0 : values[i];
  }
  sums = convolved(sums, map->width, map->height, shares);
  if (map->empty_is_nan != 0) weights = convolved(weights, map->width, map->height, shares);
  for (size_t i = 0; i < values.size(); ++i) values[i] = weights[i] > 0 ? sums[i] / weights[i] : NAN;
}

}  // namespace

const BuiltIn blur = {
    {.name = "blur", .help = "smooths the map with a Gaussian beam", .parameters = blur_parameters, .filter = filter}};

}  // namespace hubble::plugin
