#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "dataset/arrays.hpp"
#include "dataset/samples/galaxy.hpp"
#include "io/open.hpp"

namespace hubble {

// Where one snapshot comes from: a file, a generated sample, or else the caller's own arrays.
struct Input {
  std::string path;
  OpenOptions open;
  std::string sample;      // "galaxy", "spiral" or "box".
  uint64_t particles = 0;  // Of the sample; 0 for its default.
  double time = 0;         // Of the sample.
  std::string halos;       // A finder's catalogue, or "auto". The members that it names give the quantity `halo`.

  bool operator==(const Input&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(path, open, sample, particles, time, halos);
  }
};

// Opens each input once for as long as anyone holds it, since text and gzip files are slow to open. Safe on any thread.
class OpenInputs {
 public:
  OpenInputs() = default;
  explicit OpenInputs(std::shared_ptr<const ArraySnapshot> arrays)
      : arrays_(std::move(arrays)) {}  // Every input is these.

  std::shared_ptr<const Snapshot> open(const Input& input);
  const std::shared_ptr<const ArraySnapshot>& arrays() const { return arrays_; }

 private:
  std::shared_ptr<const ArraySnapshot> arrays_;
  std::mutex mutex_;
  GalaxySamples galaxies_;
  std::vector<std::pair<Input, std::weak_ptr<const Snapshot>>> open_;
};

}  // namespace hubble
