#include "session/timeline.hpp"

#include <cmath>

namespace hubble {
namespace {

constexpr double sample_interval = 0.005;  // Between the galaxy's outputs: its stars turn through a few degrees.

}  // namespace

Timeline::Timeline(std::shared_ptr<const std::vector<Output>> outputs, const Settings& settings)
    : outputs_(std::move(outputs)), size_(outputs_ ? outputs_->size() : settings.sample_outputs) {
  first_.halos = settings.halos.file;
  if (outputs_) {
    first_.open = settings.open;
  } else {
    first_.sample = settings.sample.empty() ? "galaxy" : settings.sample;
    first_.particles = settings.sample_particles;
    first_.time = settings.sample_time;
  }
}

Input Timeline::input(size_t output) const {
  Input input = first_;
  if (outputs_) {
    input.path = outputs_->at(output).path;
    input.open.frame = outputs_->at(output).frame;
  } else {
    input.time = time(output);
  }
  return input;
}

double Timeline::time(size_t output) const {
  return outputs_ ? outputs_->at(output).time : first_.time + sample_interval * static_cast<double>(output);
}

double Timeline::time_at(double position) const {
  const auto before = static_cast<size_t>(position);
  const double between = position - std::floor(position);
  return between == 0 ? time(before) : std::lerp(time(before), time(before + 1), between);
}

double Timeline::position_at(double wanted) const {
  const size_t last = size() - 1;
  for (size_t output = 0; output <= last; ++output) {
    // Times are printed, and so typed, with a few digits.
    if (std::abs(time(output) - wanted) <= 1e-6 * std::abs(wanted)) return static_cast<double>(output);
    if (output > 0 && time(output - 1) < wanted && wanted < time(output)) {
      return static_cast<double>(output - 1) + (wanted - time(output - 1)) / (time(output) - time(output - 1));
    }
  }
  throw usage_error("the outputs reach from time {:g} to {:g}, and not to {:g}", time(0), time(last), wanted);
}

}  // namespace hubble
