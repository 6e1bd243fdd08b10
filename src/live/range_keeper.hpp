#pragma once

#include <optional>
#include <string>

#include "scene/frame.hpp"
#include "scene/scene.hpp"
#include "session/settings.hpp"

namespace hubble {

// What someone at a window expects of the range: it holds while the time changes, so that outputs can be compared, and
// becomes automatic again when the pixels come to mean something else.
class RangeKeeper {
 public:
  void shown(const Scene& scene, const Frame& frame, double position);
  void adjust(const Scene& next, Settings& settings) const;

 private:
  std::string meaning_;
  std::optional<Range> asked_;
  std::optional<Range> automatic_;  // Of the last exact frame of one layer.
  std::optional<Range> shade_;      // The automatic one of the last frame that had one.
  bool was_shaded_ = false;
  double position_ = 0;
};

}  // namespace hubble
