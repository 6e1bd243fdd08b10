#include "core/text.hpp"
#include "io/open.hpp"
#include "neighbors/smoothed.hpp"

namespace hubble::test {
namespace {

TEST_SUITE("ranks") {
  TEST_CASE("symmetric densities match those of the smooth program") {
    const auto path = real_data("tipsy/lambs/lambs.00200_subsamp_30K");
    if (!path) return;
    const std::string text = read_text_file(real_data("tipsy/lambs/bench.den").value());
    std::vector<double> truth;
    for (const std::string_view word : words(text)) truth.push_back(parse_number(word).value());
    const Values values = smoothed(world(), open_snapshot(*path), Vec3{1}, {32, Estimator::symmetric, true});
    CHECK(worst_error(values.density, std::span(truth).subspan(1)) < 1e-5);  // That program computes in floats.
  }
}

}  // namespace
}  // namespace hubble::test
