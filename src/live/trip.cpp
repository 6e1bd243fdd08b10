#include "live/trip.hpp"

#include <algorithm>
#include <cmath>

namespace hubble {
namespace {

// The path from one width to another, over some distance. It is measured in the logarithm of a zoom.
class ZoomPath {
 public:
  ZoomPath(double from, double to, double distance) : from_(from), distance_(distance) {
    is_straight_ = distance < 1e-6 * std::max(from, to);
    const auto angle = [&](double width, double sign) {
      return -std::asinh((to * to - from * from + sign * 4 * distance * distance) / (4 * width * distance));
    };
    start_ = is_straight_ ? 0 : angle(from, 1);
    length_ = is_straight_ ? std::log(to / from) : angle(to, -1) - start_;
  }

  double seconds() const { return std::clamp(0.45 + 0.16 * std::abs(length_), 0.5, 2.0); }
  double width_at(double part) const {
    return from_ * (is_straight_ ? std::exp(part * length_) : std::cosh(start_) / std::cosh(start_ + part * length_));
  }
  double share_of_distance_at(double part) const {
    return is_straight_ ? part : from_ / 2 * std::sinh(part * length_) / std::cosh(start_ + part * length_) / distance_;
  }

 private:
  double from_, distance_;
  bool is_straight_;
  double start_, length_;
};

// The rotation is left to the user, who may turn the view on the way.
void move_to(Viewpoint& camera, const Viewpoint& place) {
  camera.center = place.center;
  camera.width = place.width;
  camera.depth = place.depth;
  camera.z_shift = place.z_shift;
  camera.perspective = place.perspective;
}

}  // namespace

void begin_trip(Session& session, double now) {
  std::optional<Trip>& trip = session.controls.trip;
  if (!trip || trip->started) return;
  trip->started = now;
  trip->reached = trip->from;
  move_to(session.settings.camera, trip->from);
}

void continue_trip(Session& session, Vec3 period, double now) {
  std::optional<Trip>& trip = session.controls.trip;
  Viewpoint& camera = session.settings.camera;
  if (!trip || !trip->started || !trip->is_on_course(camera)) return trip.reset();
  const Viewpoint &from = trip->from, &to = trip->to;
  const Vec3 way = wrap(*to.center - *from.center, period);
  const ZoomPath path(*from.width, *to.width, glm::length(way));
  const double part = glm::smoothstep(0.0, path.seconds(), now - *trip->started);
  if (!(part < 1)) {
    move_to(camera, to);
    return trip.reset();
  }
  const double width = path.width_at(part);
  // A slab or an eye keeps its proportion to the width on the way, so that the haloes in between are seen.
  const auto scaled = [&](double Viewpoint::* length) {
    const double start = from.*length / *from.width, end = to.*length / *to.width;
    return std::isfinite(start + end) ? width * std::lerp(start, end, part) : to.*length;
  };
  trip->reached = {.center = *from.center + path.share_of_distance_at(part) * way,
                   .width = width,
                   .z_shift = scaled(&Viewpoint::z_shift),
                   .depth = scaled(&Viewpoint::depth),
                   .perspective = scaled(&Viewpoint::perspective)};
  move_to(camera, trip->reached);
}

}  // namespace hubble
