#pragma once

#include <string>
#include <vector>

#include "image/picture.hpp"

namespace hubble {

// Curves for a front end to draw, such as a radial profile.
struct Plot {
  struct Curve {
    std::string name;
    Color color = white;
    std::vector<double> y;  // One for each x; NaN where there is none.
    std::vector<double> x;  // Its own, or empty for the plot's.
  };
  std::string title;
  std::string x_label;
  std::string y_label;
  bool log_x = true;
  bool log_y = true;
  std::vector<double> x;
  std::vector<Curve> curves;
  std::vector<Plot> further;  // They stand below this one, under its title.
  bool is_renewal = false;    // Nobody asked for it: it takes the place of one that went out of date.

  const std::vector<double>& x_of(const Curve& curve) const { return curve.x.empty() ? x : curve.x; }
};

}  // namespace hubble
