#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "session/source.hpp"

namespace hubble::rows {

// "R", "X,Y,Z,R" or nothing, as typed.
class SphereArgument {
 public:
  explicit SphereArgument(std::string_view text);
  SphereChoice in_file_units(const Settings& settings, Source& source) const;

 private:
  std::vector<TypedLength> center_;
  std::optional<TypedLength> radius_;
};

}  // namespace hubble::rows
