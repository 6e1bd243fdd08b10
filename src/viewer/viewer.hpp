// The master's side of a run: the settings, the files that they apply to, and the ranks that do the work.
// One thread at a time may use it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "viewer/option.hpp"
#include "viewer/plot.hpp"
#include "viewer/ranks.hpp"
#include "viewer/settings.hpp"

namespace hubble {

class Viewer {
 public:
  Viewer(const World& world, std::vector<std::string> files);
  ~Viewer();
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;

  // A step that throws leaves the settings as they were.
  void run(const Step& step);
  Settings& settings() { return settings_; }
  const Settings& settings() const { return settings_; }

  // The settings, with defaults chosen from the file.
  const SnapshotInfo& info();
  Vec3 period();
  View view();
  Selection selection();  // The particles on show: families, cuts and mask.
  Observer observer();

  // Between what users type or read, and the file's units.
  double in_file_units(const Length& length);
  Dimension dimension_of(const std::string& quantity);
  Conversion shown(const Dimension& dimension);

  // Loads a selection's families, and drops a claimed period that they do not fit in. Call it before measuring.
  void load(const Selection& selection);
  template <class Request>
  auto ask(const Request& request) {
    return configured_ranks().ask(request);
  }

  // Results go to standard output, or to a live view.
  void print(const std::string& text);
  void plot(Plot plot);

 private:
  Ranks& configured_ranks();

  Settings settings_;
};

}  // namespace hubble
