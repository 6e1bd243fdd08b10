#pragma once

#include <optional>
#include <string>

#include "viewer/scene.hpp"

namespace hubble {

// What someone at a window expects of the range: it holds while the time changes, so that outputs can be compared, and
// becomes automatic again when the pixels come to mean something else.
class RangeKeeper {
 public:
  void shown(const Scene& scene, const Frame& frame, double position);
  bool adjust(const Scene& next, Settings& settings) const;  // Whether it changed the settings.

 private:
  std::string meaning_;
  std::optional<Range> asked_;
  std::optional<Range> automatic_;  // Of the last exact frame of one layer.
  double position_ = 0;
};

}  // namespace hubble
