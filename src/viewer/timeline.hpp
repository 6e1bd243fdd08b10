// The outputs that the viewer can show, in time order. One snapshot is a series of one.
#pragma once

#include <string>
#include <vector>

#include "series/outputs.hpp"
#include "viewer/input.hpp"
#include "viewer/settings.hpp"

namespace hubble {

class Timeline {
 public:
  Timeline(const Settings& settings, OpenInputs& inputs) : settings_(settings), inputs_(inputs) {}

  // Looks at no file until it is asked. Without files it serves the sample of the settings.
  void set_files(std::vector<std::string> files);
  bool names(const std::string& path) const;  // Whether it is one of them.

  bool is_sample() const { return files_.empty(); }
  size_t size();
  Input input(size_t output);
  double time(size_t output);  // As the file gives it.

  // Positions count outputs from 0, and may lie between two.
  double time_at(double position);
  double position_at(double time);  // Throws if the series does not reach it.

 private:
  const std::vector<Output>& entries();

  std::vector<std::string> files_;
  const Settings& settings_;
  OpenInputs& inputs_;
  std::vector<Output> entries_;
  std::shared_ptr<const Snapshot> only_;  // A single file stays open, so that it is opened once.
};

}  // namespace hubble
