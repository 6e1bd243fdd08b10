// The commands of hubble-ga, and their options as they were typed.
#pragma once

#include <optional>
#include <string>

#include "ga/bulk/products.hpp"

namespace hubble::ga::tool {

struct Options {
  std::string signature, metric_file;
  bool conformal = false;
  std::string product = "geometric";
  std::string a_grades = "all", b_grades = "all", c_grades = "all";
  std::string form = "blades", language = "cpp", name = "product";
  std::string a_file, b_file, output;
  std::string backend = "auto", route = "auto", type = "float32", rows;

  bool has_metric() const { return conformal || !signature.empty() || !metric_file.empty(); }
  Task task() const;  // A sandwich counts as a geometric product.
  Shape shape(int dimensions) const;
  std::optional<Device> named_device() const;
  std::optional<Route> named_route() const;
};

std::string table_text(const Options& options);
std::string source_text(const Options& options);
void multiply_files(const Options& options);
void benchmark(const Options& options);

}  // namespace hubble::ga::tool
