#pragma once

namespace hubble {

// Dark particles of up to so many times the least mass count as the lightest. Zoom levels differ in mass by factors of
// 8; masses within a level may differ by rounding or a little more.
inline constexpr double highres_tolerance = 1.1;

}  // namespace hubble
