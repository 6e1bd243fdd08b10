#include "output/numbered_name.hpp"

#include <fmt/core.h>

namespace hubble {

std::optional<NumberedName> NumberedName::parse(const std::string& path) {
  const size_t name = path.rfind('/') + 1;
  for (size_t start = path.find('%', name); start != std::string::npos; start = path.find('%', start + 1)) {
    const size_t end = path.find_first_not_of("0123456789", start + 1);
    if (end == std::string::npos || path[end] != 'd' || end - start > 3) continue;
    const int digits = std::stoi("0" + path.substr(start + 1, end - start - 1));
    return NumberedName{path.substr(0, start), digits, path.substr(end + 1)};
  }
  return std::nullopt;
}

std::string NumberedName::of(int64_t number) const { return fmt::format("{}{:0{}}{}", before, number, digits, after); }

}  // namespace hubble
