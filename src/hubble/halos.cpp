#include "hubble/halos.hpp"

#include <cmath>

#include "core/error.hpp"

namespace hubble {

Keywords Halos::center(size_t row) const {
  if (row >= size()) throw usage_error("there is no row {} among {} haloes", row, size());
  const bool is_physical = columns.find("physical") != nullptr, is_comoving = columns.find("comoving") != nullptr;
  const auto at = [&](const char* name) { return columns[name].values.at(row); };
  const auto speed = [&](const char* name) {
    return std::isnan(at(name)) ? "0" : fmt::format("{}{}", at(name), is_physical || is_comoving ? " km/s" : "");
  };
  const char* length_unit = is_physical ? "pkpc" : is_comoving ? "ckpc" : "";
  return {{"center", fmt::format("{},{},{}", at("x"), at("y"), at("z"))},
          {"rest-velocity", fmt::format("{},{},{}", speed("vx"), speed("vy"), speed("vz"))},
          {"r200", at("r200c") > 0 ? fmt::format("{}{}", at("r200c"), length_unit) : "off"}};
}

}  // namespace hubble
