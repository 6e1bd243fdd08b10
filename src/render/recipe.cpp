#include "render/recipe.hpp"

namespace hubble {

void finish_total(ConstPlanes planes, Finishing finishing, std::span<float> values) {
  const std::span sums = planes[0];
  for (size_t i = 0; i < values.size(); ++i) values[i] = sums[i] * finishing.gain;
}

void finish_mean(ConstPlanes planes, Finishing finishing, std::span<float> values) {
  const std::span sums = planes[0], weights = planes[1];
  for (size_t i = 0; i < values.size(); ++i) values[i] = (weights[i] != 0 ? sums[i] : finishing.blank) / weights[i];
}

void finish_winner(ConstPlanes planes, Finishing finishing, std::span<float> values) {
  const std::span kept = planes[0];
  for (size_t i = 0; i < values.size(); ++i) values[i] = kept[i] != empty_value(Merge::max) ? kept[i] : finishing.blank;
}

void finish_spread(ConstPlanes planes, Finishing finishing, std::span<float> values) {
  const std::span deviations = planes[0], weights = planes[2];
  for (size_t i = 0; i < values.size(); ++i) values[i] = weights[i] != 0 ? deviations[i] : finishing.blank;
}

}  // namespace hubble
