#include "viewer/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace hubble {
namespace {

constexpr double sample_interval = 0.005;  // Between the galaxy's outputs: its stars turn through a few degrees.

}  // namespace

void Timeline::set_files(std::vector<std::string> files) {
  files_ = std::move(files);
  entries_.clear();
}

bool Timeline::names(const std::string& path) const {
  std::error_code absent;
  return std::ranges::any_of(files_,
                             [&](const std::string& file) { return std::filesystem::equivalent(file, path, absent); });
}

const std::vector<Output>& Timeline::entries() {
  if (!entries_.empty()) return entries_;
  if (std::error_code absent; files_.size() == 1 && !std::filesystem::is_directory(files_.front(), absent)) {
    only_ = inputs_.open({files_.front(), settings_.open});
    if (only_->info().frames == 1) return entries_ = {{files_.front(), 0, only_->info().time}};
  }
  return entries_ = find_outputs(files_, settings_.open);
}

size_t Timeline::size() { return is_sample() ? settings_.sample_outputs : entries().size(); }

Input Timeline::input(size_t output) {
  if (is_sample()) {
    return {.sample = settings_.sample.empty() ? "galaxy" : settings_.sample,
            .particles = settings_.sample_particles,
            .time = time(output)};
  }
  Input input{entries().at(output).path, settings_.open};
  input.open.frame = entries().at(output).frame;
  return input;
}

double Timeline::time(size_t output) {
  return is_sample() ? settings_.sample_time + sample_interval * static_cast<double>(output)
                     : entries().at(output).time;
}

double Timeline::time_at(double position) {
  const auto before = static_cast<size_t>(position);
  const double between = position - std::floor(position);
  return between == 0 ? time(before) : std::lerp(time(before), time(before + 1), between);
}

double Timeline::position_at(double wanted) {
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
