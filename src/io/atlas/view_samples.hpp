// The default view is chosen from a sample that depends on the order of the particles. An atlas has another order, so
// it keeps the samples of its source, and opens on the same view.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/geometry.hpp"

namespace hubble::io::atlas {

struct ViewSample {
  std::string name;  // It says which families the points are for.
  std::vector<Vec3> points;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, points);
  }
};

// Adds them to a file that describe() has finished. The name is for messages.
void add_view_samples(const std::string& path, const std::string& name, std::span<const ViewSample> samples);

// It is empty if the atlas has none of that name.
std::optional<std::vector<Vec3>> read_view_sample(const std::string& path, const std::string& name);

}  // namespace hubble::io::atlas
