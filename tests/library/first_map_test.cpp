// The first map of a caller's arrays is streamed, and later ones are drawn from cells.
#include <algorithm>
#include <cmath>
#include <hubble/hubble.hpp>
#include <numeric>
#include <set>
#include <string_view>
#include <utility>

#include "core/random.hpp"
#include "library/communicators.hpp"
#include "support/support.hpp"

namespace hubble {
namespace {

// A clump across a corner of the periodic unit box, in a uniform background, with masses in grams.
class Corner {
 public:
  Corner() {
    Random random(1);
    for (size_t i = 0; i < particles_.size(); ++i) {
      const auto coordinate = [&] {
        return i % 2 == 0 ? random.uniform() : std::fmod(0.98 + 0.03 * random.normal(), 1);
      };
      particles_[i] = {
          coordinate(),        coordinate(), coordinate(), 1e43 * random.uniform(1, 2), random.uniform(0.002, 0.02),
          random.uniform(1, 9)};
    }
  }

  Dataset dataset() const {
    const size_t begin = particles_.size() * context_.rank() / context_.ranks();
    ParticleArrays gas{"gas", particles_.size() * (context_.rank() + 1) / context_.ranks() - begin};
    for (const char* name : {"x", "y", "z", "mass", "h", "heat"})
      gas.columns.push_back({name, &particles_[begin].at(gas.columns.size()), sizeof(Particle)});
    return Dataset::from_arrays(context_, {gas}, {.period = {1, 1, 1}, .box_center = {0.5, 0.5, 0.5}},
                                {{"size", "48x48"}, {"backend", "simd"}});
  }

  double mass() const {
    return std::accumulate(particles_.begin(), particles_.end(), 0.0,
                           [](double sum, const Particle& p) { return sum + p[3]; });
  }

  // Whether particles were read into cells since this was last asked.
  bool has_built_cells() { return std::exchange(tasks_, {}).contains("Reading gas particles"); }

 private:
  using Particle = std::array<double, 6>;

  std::vector<Particle> particles_ = std::vector<Particle>(300'000);
  std::set<std::string> tasks_;
  Context context_{{.communicator = test::communicator(),
                    .feedback = {.on_progress = [this](const std::optional<ProgressReport>& report) {
                      if (report) tasks_.insert(report->task);
                    }}}};
};

std::vector<double> values_of(const Map& map) {
  std::vector<double> values;
  for (int row = 0; row < map.size.height; ++row) {
    for (int column = 0; column < map.size.width; ++column)
      values.push_back(std::isnan(map.value(column, row)) ? 0 : map.value(column, row));
  }
  return values;
}

double l1_between(const std::vector<double>& found, const std::vector<double>& truth) {
  const auto distance = [](double a, double b) { return std::abs(a - b); };
  return std::inner_product(found.begin(), found.end(), truth.begin(), 0.0, std::plus(), distance) /
         std::reduce(truth.begin(), truth.end());
}

TEST_SUITE("ranks") {
  TEST_CASE("the first map builds no cells, keeps the mass of a periodic box, and is the same each time") {
    Corner corner;
    const Keywords whole{{"mode", "project"}, {"center", "0.5,0.5,0.5"}, {"width", 1}};
    const Dataset dataset = corner.dataset();
    const std::vector<double> first = values_of(dataset.map(whole));
    CHECK(first == values_of(corner.dataset().map(whole)));
    CHECK_FALSE(corner.has_built_cells());
    CHECK(std::abs(std::reduce(first.begin(), first.end()) / (48 * 48) / corner.mass() - 1) < 1e-4);
    const std::vector<double> second = values_of(dataset.map(whole));
    CHECK(corner.has_built_cells());
    CHECK(second == values_of(dataset.map(whole)));
    CHECK(l1_between(first, second) < 1e-5);  // The footprints are the same, and only rounding differs.
  }

  // A stream passes over no particle, so this also checks the walk through the tree that plans a zoom.
  TEST_CASE("first and later maps agree in each mode, in zooms across the box's edges too") {
    const Corner corner;
    const Dataset later = corner.dataset();
    later.map({{"mode", "los"}});
    const std::vector<Keywords> views{{{"center", "0.5,0.5,0.5"}, {"width", 1}},
                                      {{"center", "0.01,0.99,0"}, {"width", 0.05}},
                                      {{"center", "0.48,0.5,0.47"}, {"width", 0.1}, {"where", "heat<5"}},
                                      {{"center", "0.45,0.5,0.4"}, {"width", 0.2}, {"rotate", "y,40"}}};
    for (const auto& [mode, limit] : {std::pair{"max", 0.001}, {"los", 0.001}, {"project", 0.01}, {"slice", 0.02}}) {
      for (size_t k = 0; k < views.size(); ++k) {
        Keywords keywords = views[k];
        keywords.emplace_back("mode", mode);
        if (k % 2 == 0 || std::string_view(mode) == "max") keywords.emplace_back("quantity", "heat");
        INFO(std::string(mode), ", view ", k);
        CHECK(l1_between(values_of(corner.dataset().map(keywords)), values_of(later.map(keywords))) < limit);
      }
    }
  }
}

}  // namespace
}  // namespace hubble
