#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dataset/reading.hpp"
#include "dataset/smoothing_options.hpp"
#include "io/atlas/view_samples.hpp"

namespace hubble {

struct HaloCatalog;

struct AtlasHalos {
  std::vector<std::string> origin;             // For Layout::halos. If it is empty, the atlas gets no catalogue.
  std::shared_ptr<const HaloCatalog> catalog;  // On the master.
  std::vector<const Group*> found;  // Where the source lacks the quantity `halo`, the loaded groups that have it.
};

struct AtlasOptions {
  std::string path;
  std::optional<std::vector<std::string>> keep;  // Stored quantities, besides those that every atlas has.
  uint64_t memory = 0;                           // For each rank; 0 for its share of half of what is free.
  uint64_t detail = 0;                           // Above 0, it is an overview of about so many particles.
  LoadOptions load;
  SmoothingOptions smoothing;
  Vec3 period{0};
  std::vector<io::atlas::ViewSample> view_samples;
  AtlasHalos halos;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(path, keep, memory, detail, load, smoothing, period, view_samples, halos.origin);
  }
};

}  // namespace hubble
