#include "viewer/sphere_list.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/text.hpp"

namespace hubble {

std::vector<Sphere> read_sphere_list(const std::string& path) {
  const std::string text = read_text_file(path);
  std::vector<Sphere> spheres;
  size_t number = 0;
  bool may_be_header = true;
  for (const std::string_view line : lines(text)) {
    ++number;
    const std::vector<std::string_view> row = words(line.substr(0, line.find_first_of("#!")), " \t,;");
    if (row.empty()) continue;
    const bool has_numbers = std::ranges::any_of(row, [](std::string_view word) { return !!parse_number(word); });
    if (std::exchange(may_be_header, false) && !has_numbers) continue;
    std::array<double, 4> values{};
    for (size_t i = 0; i < values.size(); ++i) {
      const auto value = i < row.size() ? parse_number(row[i]) : std::nullopt;
      if (!value || !std::isfinite(*value) || (i == 3 && *value < 0)) {
        throw data_error("{}, line {}: should be x y z radius: four finite numbers, the last not negative", path,
                         number);
      }
      values.at(i) = *value;
    }
    spheres.push_back({{values[0], values[1], values[2]}, values[3]});
  }
  if (spheres.empty()) throw data_error("{}: lists no sphere; it should have lines of x y z radius", path);
  return spheres;
}

}  // namespace hubble
