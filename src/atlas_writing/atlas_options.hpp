#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "dataset/reading.hpp"
#include "dataset/smoothing_options.hpp"
#include "io/atlas/view_samples.hpp"

namespace hubble {

struct AtlasOptions {
  std::string path;
  std::optional<std::vector<std::string>> keep;  // Stored quantities, besides those that every atlas has.
  uint64_t memory = 0;                           // For each rank; 0 for its share of half of what is free.
  uint64_t detail = 0;                           // Above 0, it is an overview of about so many particles.
  LoadOptions load;
  SmoothingOptions smoothing;
  Vec3 period{0};
  std::vector<io::atlas::ViewSample> view_samples;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(path, keep, memory, detail, load, smoothing, period, view_samples);
  }
};

}  // namespace hubble
