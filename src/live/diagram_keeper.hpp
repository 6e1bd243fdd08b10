// The phase diagram that stands beside a live view's picture, and what a drag on it means.
#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <string>

#include "jobs/master.hpp"
#include "scene/frame.hpp"
#include "session/phase.hpp"

namespace hubble {

enum class Selecting { as_cut, as_marks };

// The diagram leaves out the cuts that make a box on it, and outlines that box, so that another can be dragged. It has
// colours of its own, since `range`, `scale` and `map-unit` suit the picture.
class DiagramKeeper {
 public:
  // This is a job. It asks the ranks only if something has changed that the diagram depends on. The picture is empty
  // if the same diagram has failed before, so that the error is told once.
  Picture draw(const Master& master, Settings settings);

  // For a drag between two points of the last picture. It is empty if they span no box. Any thread may call it.
  std::string command_for(Cursor from, Cursor to, Selecting selecting) const;

 private:
  // Where the axes are in the last picture.
  struct Chart {
    Size size;
    Rect area;
    std::array<Stretch, 2> axes;
  };

  void renew(const Master& master, Settings settings);

  std::optional<Settings> asked_;
  std::optional<Frame> frame_;  // Of those settings, unless they failed.
  PhaseSpread spread_;          // It only widens as the time changes, so that the axes hold still.
  mutable std::mutex mutex_;
  std::optional<Chart> chart_;
};

}  // namespace hubble
