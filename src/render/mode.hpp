#pragma once

namespace hubble {

enum class Mode { max, los, nearest, project, slice };

constexpr bool is_smooth(Mode mode) { return mode == Mode::project || mode == Mode::slice; }
constexpr bool is_sum(Mode mode) { return mode != Mode::max && mode != Mode::nearest; }

}  // namespace hubble
