#pragma once

#include <string>

namespace hubble {

enum class Estimator { gather, symmetric };

// What searches for the neighbours. Left to choose, it is a GPU if there is one and the particles are many.
enum class Processor { automatic, cpu, gpu };

// How h and the density are computed where the file lacks them.
struct SmoothingOptions {
  int neighbors = 32;
  Estimator estimator = Estimator::gather;
  bool resmooth = false;  // Ignore the stored ones.
  std::string cache;      // A folder that keeps results between runs, or empty.
  Processor processor = Processor::automatic;

  bool operator==(const SmoothingOptions&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(neighbors, estimator, resmooth, cache, processor);
  }
};

}  // namespace hubble
