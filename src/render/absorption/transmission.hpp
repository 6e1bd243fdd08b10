// The loops that dim light by the dust in front of it, on a run of pixels.
#pragma once

#include <span>

namespace hubble {

// Behind this optical depth nothing is seen. The products of what got through would leave the range of floats.
inline constexpr float opaque = 50, darkest = 2e-22F;
inline constexpr float deepest = 1e30F;  // No plane's optical depth is more, so that they can still be added.

// Sets `clear` to exp(-opacity x depths): the share of light that gets through so much dust.
void transmit(std::span<const float> depths, float opacity, float* clear);

// The runs that will be read next. Planes lie too far apart for the processor to foresee them.
struct Next {
  const float* depths;
  const float* light;
};

// Takes one plane of evenly mixed light and dust, whose optical depth is t = opacity x depths. It sets `shown` to the
// share of its own light that reaches the eye, which is clear x (1 - exp(-t)) / t, and dims `clear` by exp(-t).
void pass_plane(std::span<const float> depths, float opacity, float* clear, float* shown, Next next);

// into += shown x light.
void add_shown(std::span<const float> shown, const float* light, float* into);

}  // namespace hubble
