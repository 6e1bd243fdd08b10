#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace hubble {

// A path with one "%d" or "%04d" in its file name. The rest is plain text: it never reaches a format function.
struct NumberedName {
  std::string before;
  int digits = 0;
  std::string after;

  static std::optional<NumberedName> parse(const std::string& path);
  std::string of(int64_t number) const;
};

}  // namespace hubble
