// Run by the build: writes the kernels that the viewer and the bulk products use into a folder.
#include <cstdio>

#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "ga/emit.hpp"
#include "ga/generate/lanes.hpp"
#include "ga/unrolled.hpp"

namespace {

using namespace hubble;
using namespace hubble::ga;

void generate(const std::string& folder) {
  constexpr Grades vectors = 1U << 1;
  write_file(folder + "/conformal_kernels.hpp",
             "#pragma once\nnamespace hubble::ga::generated {\n" +
                 emit_sandwich("even_sandwich", Metric::conformal(), {even_grades, vectors}, Language::cpp) +
                 emit_sandwich("odd_sandwich", Metric::conformal(), {odd_grades, vectors}, Language::cpp) + "}\n");

  // Both files are included inside a namespace, and end in a list X(function, blades) of what they hold.
  std::string lanes, cuda, list = "#define HUBBLE_UNROLLED_KERNELS(X)";
  int index = 0;
  for (const Metric& metric : unrolled_metrics()) {
    const std::string name = fmt::format("unrolled_{}", index++);
    lanes += emit_lanes(name, metric);
    cuda += emit_product(name, metric, Product::geometric, {}, Language::cuda);
    list += fmt::format(" X({}, {})", name, metric.blade_count());
  }
  write_file(folder + "/unrolled_lanes.inc", lanes + list + "\n");
  write_file(folder + "/unrolled_cuda.inc", cuda + list + "\n");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw usage_error("give the folder to write to");
    generate(argv[1]);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
  }
}
