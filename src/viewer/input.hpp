#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/archive.hpp"
#include "io/open.hpp"

namespace hubble {

// Where one snapshot comes from: a file, or else a generated sample.
struct Input {
  std::string path;
  OpenOptions open;
  std::string sample;      // "galaxy" or "box".
  uint64_t particles = 0;  // Of the sample; 0 for its default.
  double time = 0;         // Of the sample.

  bool operator==(const Input&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(path, open, sample, particles, time);
  }
};

// Opens each input once for as long as anyone holds it, since text and gzip files are slow to open. Safe on any thread.
class OpenInputs {
 public:
  std::shared_ptr<const Snapshot> open(const Input& input);

 private:
  std::mutex mutex_;
  std::map<Bytes, std::weak_ptr<const Snapshot>> open_;
};

}  // namespace hubble
