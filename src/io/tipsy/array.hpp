// One TIPSY array: a count, then a value or a vector for each particle, as text or in binary.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/records.hpp"

namespace hubble::io::tipsy {

// What the array itself does not say.
struct ArrayHints {
  ByteOrder order = ByteOrder::big;  // Tried first.
  std::optional<bool> packed;        // Vectors are x y z for each particle, and not all x, all y, all z.
  std::optional<bool> integer;
};

struct Array {
  uint64_t count = 0;
  std::vector<Source> components;  // One or three.
  bool packed = false;
};

// Nothing if the file is no array. Throws if it is one that is cut short. The result's count is the file's own, which
// the caller checks; `particles` only settles what the file leaves open.
std::optional<Array> open_array(const FilePtr& file, uint64_t particles, const ArrayHints& hints);

// An array of exactly one number a particle, or an error that names both counts.
Source open_scalar_array(const std::string& path, uint64_t particles, const ArrayHints& hints);

Error wrong_length(const std::string& path, uint64_t count, uint64_t particles);

}  // namespace hubble::io::tipsy
