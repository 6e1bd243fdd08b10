#include "render/detail/error_gauge.hpp"

#include <algorithm>
#include <cmath>

#include "render/detail/merger.hpp"

namespace hubble {
namespace {

constexpr size_t most_readings = 16;

// The finer map has about half the error of the coarser. The coarser one's is then 1.15 times their difference if the
// two errors are independent, and more where they are alike.
constexpr double error_over_difference = 1.25;

// The factors by which the width may change before the error is measured again.
constexpr double leeway_of_waiting_frame = 1.25, leeway_of_moving_frame = 3;

// A large map that is far from exact has the error of one with a quarter of its points, scaled down.
bool can_be_scaled(const PointCount& tally) { return tally.points > 1e6 && tally.particles > 16 * tally.points; }

// An empty pixel counts as 0, so one that only one of the maps fills is wholly wrong.
double l1_between(const Map& map, const Map& better) {
  const auto or_zero = [](double value) { return std::isnan(value) ? 0 : value; };
  double difference = 0, size = 0;
  for (int i = 0; i < static_cast<int>(better.values.size()); ++i) {
    const double value = or_zero(map.value(i, 0)), better_value = or_zero(better.value(i, 0));
    difference += std::abs(value - better_value);
    size += std::abs(better_value);
  }
  return difference > 0 ? difference / std::max(size, difference / 1000) : 0;
}

bool are_within(double a, double b, double factor) { return a == b || (a <= factor * b && b <= factor * a); }

bool is_thin(const View& view, const Layer& layer) {
  return info_of(layer.mode).is_in_plane || view.slab() < view.width;
}

// How much a turn changes the error. Only a smooth sum along parallel rays has much the same from all sides. The values
// of vlos, and so the error's measure, nearly vanish when a disc is face-on.
double weight_of_turn(const View& view, const Layer& layer) {
  if (turns_with_view(layer.quantity)) return 4;
  if (is_thin(view, layer)) return 1;
  return info_of(layer.mode).is_smooth && layer.quantity.empty() && layer.opacity == 0 && !(view.perspective > 0) ? 0
                                                                                                                  : 0.5;
}

// The least step can take a slice or a thin slab out of a disc, or give its vlos a pattern. A moving view cannot afford
// to follow that.
double strictness_at_rest(const View& view, const Layer& layer) {
  constexpr double most = 8;
  if (info_of(layer.mode).is_in_plane || turns_with_view(layer.quantity)) return most;
  return std::clamp(view.width / view.slab() / most, 1.0, most);
}

bool show_much_the_same(const View& a, const View& b, const Layer& layer, double leeway) {
  const double moved = glm::length(wrap(a.center - b.center, a.period)) + std::abs(a.z_shift - b.z_shift);
  const double turned = weight_of_turn(a, layer) * glm::length(a.away() - b.away());
  const double change = moved / (is_thin(a, layer) ? a.width / 8 : a.width) + turned;
  const double strictness = leeway < leeway_of_moving_frame ? strictness_at_rest(a, layer) : 1;
  return are_within(a.width, b.width, leeway) && are_within(a.depth, b.depth, leeway) &&
         are_within(a.perspective, b.perspective, leeway) && strictness * change <= (leeway - 1) / 2 &&
         a.size == b.size && a.period == b.period && a.tile == b.tile;
}

// Those that the request's map depends on.
std::vector<Layer> layers_behind(const LayerRequest& request) {
  if (request.layer.opacity == 0) return {request.layer};
  return {request.layer, request.interaction.layers.back()};
}

// Like the noise of a subset, the squared error goes with this.
double noisiness(const PointCount& tally) { return std::max(1 / tally.points - 1 / tally.particles, 0.0); }

}  // namespace

bool ErrorGauge::Taken::serves(const LayerRequest& request, const PointCount& tally, double leeway) const {
  const Interaction& now = request.interaction;
  return interaction.layers == layers_behind(request) && interaction.plugins == now.plugins &&
         interaction.rest_velocity == now.rest_velocity && (interaction.detail.waits || !now.detail.waits) &&
         are_within(of_frame.points, tally.points, leeway) &&
         show_much_the_same(interaction.view, now.view, request.layer, leeway);
}

double ErrorGauge::Taken::error_for(const PointCount& tally) const {
  const double ratio = noisiness(tally) / noisiness(of_probe);
  return std::isnormal(ratio) ? error * std::sqrt(ratio) : error;
}

auto ErrorGauge::take(const World& world, const LayerRequest& request, const Supplied& supplied, const ValueMap& map,
                      const DrawProbe& draw) -> Taken {
  Taken taken{request.interaction, supplied.tally, supplied.tally};
  taken.interaction.layers = layers_behind(request);
  const bool is_scaled = !request.interaction.detail.waits || can_be_scaled(supplied.tally);
  const double budget = supplied.budget / (is_scaled ? 4 : 1);
  ValueMap smaller, finer;
  if (is_scaled) taken.of_probe = draw({budget, false}, smaller).tally;
  const bool is_exact = draw({budget, true}, finer).likeness.is_exact();
  world.together([&] {
    if (!world.is_master()) return;
    taken.error = l1_between((is_scaled ? smaller : map).finish(), finer.finish());
    if (!is_exact) taken.error *= error_over_difference;
  });
  taken.error = world.broadcast_value(taken.error);
  return taken;
}

std::optional<double> ErrorGauge::error_of(const World& world, const LayerRequest& request, const Supplied& supplied,
                                           const ValueMap& map, const DrawProbe& draw) {
  if (request.interaction.portion != Portion{}) return std::nullopt;
  const auto find = [&](double leeway) {
    return std::ranges::find_if(readings_,
                                [&](const Taken& taken) { return taken.serves(request, supplied.tally, leeway); });
  };
  auto found = find(request.interaction.detail.waits ? leeway_of_waiting_frame : leeway_of_moving_frame);
  if (supplied.can_probe && world.any(found == readings_.end())) {
    readings_.push_front(take(world, request, supplied, map, draw));
    readings_.resize(std::min(readings_.size(), most_readings));
    found = readings_.begin();
  }
  if (found == readings_.end()) found = find(leeway_of_moving_frame * leeway_of_moving_frame);
  return found == readings_.end() ? std::nullopt : std::optional(found->error_for(supplied.tally));
}

}  // namespace hubble
