#include "commands.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace hubble::ga::tool {
namespace {

Metric read_signature(const std::string& text) {
  const std::vector<std::string_view> pieces = split(text, ',');
  int counts[3] = {};
  for (size_t i = 0; i < pieces.size(); ++i) {
    const std::optional<uint64_t> count = parse_count(pieces[i]);
    if (!count || *count > 1000 || pieces.size() < 2 || pieces.size() > 3) {
      throw usage_error("--signature is '{}'; give P,Q or P,Q,R: how many vectors square to +1, -1 and 0", text);
    }
    counts[i] = static_cast<int>(*count);
  }
  return Metric::signature(counts[0], counts[1], counts[2]);
}

Grades read_grades(const char* flag, const std::string& text, int dimensions) {
  if (text == "all") return all_grades;
  if (text == "even") return even_grades;
  if (text == "odd") return odd_grades;
  Grades grades = 0;
  for (const std::string_view piece : split(text, ',')) {
    const std::optional<uint64_t> grade = parse_count(piece);
    if (!grade || *grade > static_cast<uint64_t>(dimensions)) {
      throw usage_error("{} is '{}'; give all, even, odd, or grades from 0 to {} such as 0,2", flag, text, dimensions);
    }
    grades |= 1U << *grade;
  }
  return grades;
}

}  // namespace

Task Options::task() const {
  if (!has_metric()) throw usage_error("name the algebra, with --signature P,Q[,R], --metric FILE or --conformal");
  return {conformal           ? Metric::conformal()
          : signature.empty() ? Metric::read(metric_file)
                              : read_signature(signature),
          product == "outer"   ? Product::outer
          : product == "inner" ? Product::inner
                               : Product::geometric};
}

Shape Options::shape(int dimensions) const {
  return {read_grades("--a-grades", a_grades, dimensions), read_grades("--b-grades", b_grades, dimensions),
          read_grades("--c-grades", c_grades, dimensions)};
}

std::optional<Device> Options::named_device() const {
  if (backend == "auto") return std::nullopt;
  return backend == "cuda" ? Device::cuda : Device::cpu;
}

std::optional<Route> Options::named_route() const {
  for (const Route one : all_routes) {
    if (name_of(one) == route) return one;
  }
  return std::nullopt;
}

}  // namespace hubble::ga::tool
