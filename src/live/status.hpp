// What a live view's front ends show beside the picture.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "commands/option.hpp"
#include "hubble/feedback.hpp"

namespace hubble {

class HaloList;

struct OptionState {
  const Option* option = nullptr;
  std::string value;                 // With defaults settled, such as the centre that was chosen. Empty for a command.
  std::string in_effect;             // The same, with what an automatic colormap or scale has come to.
  std::vector<std::string> choices;  // The option's own, or this file's quantities or families, or the named views.

  bool operator==(const OptionState&) const = default;
};

struct Status {
  std::string title;  // The file's name.
  uint64_t particles = 0;
  int ranks = 1;
  int threads = 1;
  std::string backend;
  std::vector<OptionState> options;  // One for each of options(), in order.
  std::vector<std::string> plugins;  // "NAME KEY=VALUE...". `plugin-set "NAME KEY=VALUE"` changes one.
  int outputs = 1;                   // In the series. `at 2.5` goes half way from the third to the fourth.
  double position = 0;               // From 0 to outputs - 1.
  bool playing = false;
  bool has_diagram = false;          // A phase diagram stands beside the picture.
  uint64_t marks = 0;                // It changes with the marked particles.
  std::shared_ptr<const Plot> plot;  // The last profile, or null.

  std::shared_ptr<const HaloList> halos;  // Null until there is a catalogue of this output.
  std::optional<int64_t> halo;            // The one of those that the view has gone to.

  bool operator==(const Status&) const = default;
};

// It reads no particles: a centre or width that is not chosen yet is "auto".
// It keeps the `earlier` list of haloes if that still serves.
Status status_of(const Session& session, const Master& master, std::shared_ptr<const HaloList> earlier = nullptr);

struct Message {
  uint64_t serial = 0;  // From 1.
  Severity severity = Severity::note;
  std::string text;  // A command's result may have several lines.
};

}  // namespace hubble
