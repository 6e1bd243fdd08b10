#include "viewer/film/follower.hpp"

#include <algorithm>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "core/progress.hpp"
#include "viewer/finding.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

constexpr size_t fitted_outputs = 5;
constexpr double most_correction = 0.1;  // Of the width: outputs that are far apart lie on no parabola.

}  // namespace

Follower::Follower(Viewer& viewer) : viewer_(viewer), is_on_(std::exchange(viewer.settings().follow, false)) {}

std::pair<size_t, size_t> Follower::window(size_t output) const {
  const size_t first =
      std::min(output - std::min(output, fitted_outputs / 2), viewer_.timeline().size() - fitted_outputs);
  return {first, first + fitted_outputs};
}

void Follower::survey(double first, double last) {
  if (!is_on_ || viewer_.timeline().size() < fitted_outputs) return;
  const Interlude interlude(viewer_.settings());
  const size_t begin = window(static_cast<size_t>(first)).first,
               end = window(static_cast<size_t>(std::ceil(last))).second;
  Progress progress("Following the marks", end - begin);
  for (size_t output = end; output-- > begin && !viewer_.stopping; progress.advance()) {
    viewer_.settings().position = static_cast<double>(output);
    if (const auto center = center_now()) centers_[output] = *center;
  }
}

std::optional<Vec3> Follower::center_now() {
  if (const Moment now = viewer_.moment(); moment_ != now) {
    center_ = center_to_follow(viewer_);
    moment_ = now;
  }
  return center_;
}

// Least squares, about the output's own time and place.
Vec3 Follower::correction(size_t output) const {
  if (!centers_.contains(output)) return Vec3{0};
  Timeline& timeline = viewer_.timeline();
  const auto [begin, end] = window(output);
  const double span = timeline.time(end - 1) - timeline.time(begin);
  glm::dmat3 normal{0}, moments{0};
  for (size_t other = begin; other < end; ++other) {
    if (!centers_.contains(other) || span <= 0) return Vec3{0};
    const double t = (timeline.time(other) - timeline.time(output)) / span;
    const Vec3 powers{1, t, t * t};
    normal += glm::outerProduct(powers, powers);
    moments += glm::outerProduct(wrap(centers_.at(other) - centers_.at(output), viewer_.period()), powers);
  }
  return std::abs(glm::determinant(normal)) > 1e-9 ? moments * glm::inverse(normal)[0] : Vec3{0};
}

void Follower::aim() {
  const std::optional<Vec3> center = is_on_ ? center_now() : std::nullopt;
  if (!center) return;
  Settings& settings = viewer_.settings();
  const auto before = static_cast<size_t>(settings.position);
  // The same cubic by which interpolation spreads an output's jitter over the frames beside it.
  const double part = glm::smoothstep(0.0, 1.0, settings.position - static_cast<double>(before));
  const Vec3 offset = glm::mix(correction(before), correction(before + 1), part);
  const double most = most_correction * *settings.camera.width;
  settings.camera.center = *center + offset * (most / std::max(most, glm::length(offset)));
}

}  // namespace hubble
