#include "jobs/follower.hpp"

#include <algorithm>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "core/progress.hpp"
#include "jobs/finding.hpp"

namespace hubble {
namespace {

constexpr size_t fitted_outputs = 5;
constexpr double most_correction = 0.1;  // Of the width: outputs that are far apart lie on no parabola.

// The outputs to which the parabola for this one is fitted: the first, and one past the last.
std::pair<size_t, size_t> fitted_for(size_t output, size_t outputs) {
  const size_t first = std::min(output - std::min(output, fitted_outputs / 2), outputs - fitted_outputs);
  return {first, first + fitted_outputs};
}

}  // namespace

void Follower::survey(Settings settings, double first, double last) {
  const size_t outputs = master_.source.timeline(settings).size();
  if (!is_on_ || outputs < fitted_outputs) return;
  const size_t begin = fitted_for(static_cast<size_t>(first), outputs).first,
               end = fitted_for(static_cast<size_t>(std::ceil(last)), outputs).second;
  Progress progress(settings.camera.halo ? "Following the halo" : "Following the marks", end - begin);
  for (size_t output = end; output-- > begin; progress.advance()) {
    settings.position = static_cast<double>(output);
    if (const auto center = center_at(settings)) centers_[output] = *center;
  }
}

std::optional<Vec3> Follower::center_at(const Settings& settings) {
  if (const Moment now = moment_of(settings, master_.source); moment_ != now) {
    center_ = center_to_follow(master_, settings);
    moment_ = now;
  }
  return center_;
}

// Least squares, about the output's own time and place.
Vec3 Follower::correction(size_t output, const Facts& facts) const {
  if (!centers_.contains(output)) return Vec3{0};
  const Timeline& timeline = facts.timeline;
  const auto [begin, end] = fitted_for(output, timeline.size());
  const double span = timeline.time(end - 1) - timeline.time(begin);
  glm::dmat3 normal{0}, moments{0};
  for (size_t other = begin; other < end; ++other) {
    if (!centers_.contains(other) || span <= 0) return Vec3{0};
    const double t = (timeline.time(other) - timeline.time(output)) / span;
    const Vec3 powers{1, t, t * t};
    normal += glm::outerProduct(powers, powers);
    moments += glm::outerProduct(wrap(centers_.at(other) - centers_.at(output), facts.period), powers);
  }
  return std::abs(glm::determinant(normal)) > 1e-9 ? moments * glm::inverse(normal)[0] : Vec3{0};
}

void Follower::aim(Settings& settings) {
  const std::optional<Vec3> center = is_on_ ? center_at(settings) : std::nullopt;
  if (!center) return;
  const Facts facts = master_.source.facts(settings);
  const auto before = static_cast<size_t>(settings.position);
  // The same cubic by which interpolation spreads an output's jitter over the frames beside it.
  const double part = glm::smoothstep(0.0, 1.0, settings.position - static_cast<double>(before));
  const Vec3 offset = glm::mix(correction(before, facts), correction(before + 1, facts), part);
  const double most = most_correction * *settings.camera.width;
  settings.camera.center = *center + offset * (most / std::max(most, glm::length(offset)));
}

}  // namespace hubble
