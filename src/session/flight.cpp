#include "session/flight.hpp"

#include <algorithm>
#include <numbers>

namespace hubble {
namespace {

// The harmonic mean of speeds in one direction, and 0 for opposite ones, so that no keyframe is overshot.
template <class T>
T blend(T a, T b) {
  const double size_a = glm::length(a), size_b = glm::length(b);
  return size_a + size_b == 0 ? a : (a * size_b + b * size_a) / (size_a + size_b);
}

// The shortest turn from one rotation to another: its axis on the screen, times its angle in radians.
Vec3 arc(Quat from, Quat to) {
  const Quat turn = to * glm::conjugate(from);
  const Vec3 axis{turn.x, turn.y, turn.z};
  const double sine = glm::length(axis);
  return sine == 0 ? axis : std::copysign(2.0, turn.w) * std::atan2(sine, std::abs(turn.w)) / sine * axis;
}

// The way from one keyframe to the next, at `part` of its time.
struct Leg {
  std::span<const Keyframe> keyframes;
  size_t index;
  double part;

  // What to add to an even course to make its speed continuous. rate(from, to, at_end) is that course's change over
  // a whole leg, as it goes at the leg's start or end.
  template <class Rate>
  auto easing(Rate rate) const {
    const auto seconds = [&](size_t leg) { return keyframes[leg + 1].seconds - keyframes[leg].seconds; };
    const auto speed = [&](size_t leg, bool at_end) {
      return rate(keyframes[leg], keyframes[leg + 1], at_end) / seconds(leg);
    };
    const auto start = speed(index, false), end = speed(index, true);
    const auto eased_start = index > 0 ? blend(speed(index - 1, true), start) : start;
    const auto eased_end = index + 2 < keyframes.size() ? blend(end, speed(index + 1, false)) : end;
    return seconds(index) * part * (1 - part) * ((1 - part) * (eased_start - start) - part * (eased_end - end));
  }

  double number(double (*of)(const Keyframe&)) const {
    return std::lerp(of(keyframes[index]), of(keyframes[index + 1]), part) +
           easing([&](const Keyframe& from, const Keyframe& to, bool) { return of(to) - of(from); });
  }
};

double log_zoom(const Keyframe& from, const Keyframe& to) { return std::log(*to.camera.width / *from.camera.width); }

Vec3 center_on(const Leg& leg, double width, Vec3 period) {
  const auto way = [&](const Keyframe& from, const Keyframe& to) {
    return wrap(*to.camera.center - *from.camera.center, period);
  };
  // Measured in widths, the centre's speed is constant along a leg.
  const auto widths_a_leg = [&](const Keyframe& from, const Keyframe& to, bool) {
    const double zoom = log_zoom(from, to);
    return way(from, to) / *from.camera.width * (zoom == 0 ? 1 : zoom / std::expm1(zoom));
  };
  const Keyframe &from = leg.keyframes[leg.index], &to = leg.keyframes[leg.index + 1];
  const double zoom = log_zoom(from, to);
  const auto share_at = [&](double part) { return zoom == 0 ? part : std::expm1(zoom * part) / std::expm1(zoom); };
  // The centre keeps step with the width as that is eased, and its own easing makes up the difference.
  const double eased_part = zoom == 0 ? leg.part : std::log(width / *from.camera.width) / zoom;
  const Vec3 rest = leg.easing(widths_a_leg) - (eased_part - leg.part) * widths_a_leg(from, to, false);
  return *from.camera.center + share_at(eased_part) * way(from, to) + width * rest;
}

Quat rotation_on(const Leg& leg) {
  const auto turn = [](const Keyframe& from, const Keyframe& to, bool) {
    return arc(from.camera.rotation, to.camera.rotation);
  };
  const auto by = [](Vec3 radians) {
    const double angle = glm::length(radians);
    return angle == 0 ? Quat{1, 0, 0, 0} : turn_about(radians / angle, angle * 180 / std::numbers::pi);
  };
  const Keyframe& from = leg.keyframes[leg.index];
  return glm::normalize(by(leg.easing(turn)) * by(leg.part * turn(from, leg.keyframes[leg.index + 1], false)) *
                        from.camera.rotation);
}

}  // namespace

Keyframe flight_at(std::span<const Keyframe> keyframes, double seconds, Vec3 period) {
  const auto after = std::ranges::upper_bound(keyframes, seconds, {}, &Keyframe::seconds);
  if (after == keyframes.begin()) return keyframes.front();
  const Keyframe& from = *std::prev(after);
  if (after == keyframes.end() || seconds == from.seconds) return from;
  const Leg leg{keyframes, static_cast<size_t>(after - keyframes.begin() - 1),
                (seconds - from.seconds) / (after->seconds - from.seconds)};

  const double width = std::exp(leg.number([](const Keyframe& k) { return std::log(*k.camera.width); }));
  // Parallel rays and an unlimited depth are both 0 in these measures.
  const double closeness = leg.number(
      [](const Keyframe& k) { return k.camera.perspective > 0 ? *k.camera.width / k.camera.perspective : 0; });
  const double thinness = leg.number([](const Keyframe& k) { return *k.camera.width / k.camera.depth; });
  const auto [first, last] = std::minmax(from.position, after->position);
  return {
      .seconds = seconds,
      .camera = {.center = center_on(leg, width, period),
                 .width = width,
                 .rotation = rotation_on(leg),
                 .z_shift = width * leg.number([](const Keyframe& k) { return k.camera.z_shift / *k.camera.width; }),
                 .depth = thinness > 0 ? width / thinness : infinity,
                 .perspective = closeness > 0 ? width / closeness : 0,
                 .rest_velocity = glm::mix(from.camera.rest_velocity, after->camera.rest_velocity, leg.part),
                 .spin_axis = (leg.part < 0.5 ? from : *after).camera.spin_axis,
                 .halo = from.camera.halo},
      .position = std::clamp(leg.number([](const Keyframe& k) { return k.position; }), first, last),
      .sample_time = leg.number([](const Keyframe& k) { return k.sample_time; })};
}

}  // namespace hubble
