// Settings over time. A session is a plain value: a command that may fail is given a copy.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "image/colormap.hpp"
#include "session/settings.hpp"

namespace hubble {

// The views that can be returned to, and the script that leads to the present one.
struct History {
  static constexpr size_t most_undos = 200;

  Viewpoint home;  // For `reset`.
  std::vector<Viewpoint> undo;
  std::map<std::string, Viewpoint> named_views;
  std::string record;                           // The lines of a script; see commands/recorder.hpp.
  std::map<std::string, std::string> replayed;  // The options that those lines leave at other than their defaults.

  void remember(const Viewpoint& camera) {
    if (undo.size() == most_undos) undo.erase(undo.begin());
    undo.push_back(camera);
  }
};

// A short flight of the live view from one centre and width to another.
struct Trip {
  Viewpoint from, to;
  Viewpoint reached;              // Where it last left the view. If someone has moved that since, the trip ends.
  std::optional<double> started;  // In seconds since the start.

  bool is_on_course(const Viewpoint& camera) const {
    return camera.center == reached.center && camera.width == reached.width;
  }
};

// What matters only to someone at a live view.
struct LiveControls {
  bool playing = false;
  bool lens_follows = true;
  bool quit = false;
  std::string shown_colormap{default_colormap};  // What `auto` last came to.
  Scale shown_scale = Scale::log;                // Likewise.
  double last_move = -infinity;                  // When a gesture last had an effect, in seconds since the start.
  std::optional<Trip> trip;
  std::string halo_order;  // The column by which the haloes are listed, after "-" if it falls; empty for their numbers.
};

enum class WindowWish { automatic, on, off };

// What the program was started to do.
struct LaunchOptions {
  std::optional<std::string> config;  // The file that was named in place of hubble.conf; empty for none at all.
  bool info = false;
  bool json = false;
  uint64_t benchmark = 0;
  std::string script;
  std::string record;
  std::optional<int> serve;  // The port.
  std::string listen;        // Empty for loopback.
  WindowWish window = WindowWish::automatic;
};

struct Session {
  Settings settings;
  History history;
  LiveControls controls;
  LaunchOptions launch;
};

}  // namespace hubble
