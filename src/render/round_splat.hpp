#pragma once

namespace hubble {

// One splat that is drawn with its true, round kernel. kernels/smooth-inl.hpp explains the numbers.
struct RoundSplat {
  float x, y, h, height;
  float amount, value;
  bool crosses_faces;  // Its periodic images are drawn too.
  int sheet = 0;       // On a GPU, which of the canvas's sheets it is for.
};

}  // namespace hubble
