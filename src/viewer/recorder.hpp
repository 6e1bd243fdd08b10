// Keeps what is done as a script that replays to the same picture.
#pragma once

#include <map>
#include <string>

#include "viewer/option.hpp"

namespace hubble {

// Commands that measure, mark or save are kept as they were given. Of gestures and the other commands it keeps the
// effect, so that a long drag is one line.
class Recorder {
 public:
  explicit Recorder(Viewer& viewer);

  void run(const Step& step);  // Runs it on the viewer, and keeps it if it succeeds.
  void keep_changes();         // Those made since, by gestures.
  std::string script() const;  // Up to the present settings.
  void write() const;          // To the file that `record` names, if any.

  static void check_path(Viewer& viewer);

 private:
  using Values = std::map<const Option*, std::string>;
  std::string changes_since(Values& known) const;

  Viewer& viewer_;
  std::string lines_;
  Values replayed_;  // What `lines_` are known to leave the options at.
};

}  // namespace hubble
