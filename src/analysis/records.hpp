// Single particles, read straight from the file: no family has to be loaded for them.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "analysis/subject.hpp"

namespace hubble {

// A particle's place in the file.
struct FileRecord {
  size_t part = 0;
  uint64_t index = 0;
  bool later = false;  // Of two outputs.
};

struct PickedParticle {
  int64_t id = 0;
  Family family = Family::dark;
  Vec3 position{0};
  std::vector<std::pair<std::string, double>> properties;  // All that the file has, and a computed h and density.
  // Of those that are large whole numbers without a unit, such as a parent's id: all their digits, by name.
  std::vector<std::pair<std::string, std::string>> digits;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(id, family, position, properties, digits);
  }
};

// The first particle with this id, in any family. Where the file has no ids, they count its particles from 0.
FileRecord find_id(const Subject& subject, int64_t id);

// Between two outputs, the position is the present one and the properties are the record's.
PickedParticle describe(const Subject& subject, FileRecord record);

}  // namespace hubble
