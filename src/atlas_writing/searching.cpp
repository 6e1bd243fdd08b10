#include "atlas_writing/searching.hpp"

#include <cmath>

#include "atlas_writing/neighborhood.hpp"
#include "dataset/smoothing_reports.hpp"
#include "space/neighbors/symmetric.hpp"

namespace hubble::atlas_writing {
namespace {

using space::Estimate;
using space::PointTree;

std::vector<SearchUnits> units_for(std::span<Population* const> family) {
  Extent extent;
  for (const Population* population : family) extent.include(population->extent);
  const Population* most = std::ranges::max(family, {}, [](const Population* one) { return one->layout.count; });
  return units_for_search(extent.mass_sizes, largest(glm::max(-extent.box.low, extent.box.high)), most->typical);
}

uint64_t count_of(std::span<Population* const> family) {
  uint64_t count = 0;
  for (const Population* population : family) count += population->layout.count;
  return count;
}

// What a bucket's estimates came to.
struct Finding {
  float farthest = 0;  // The largest radius.
  double largest_density = 0;
  uint64_t coincident = 0;
  uint64_t lost = 0;
};

// One search. Where masses span too many decades for one, the densities of several add up.
class Search {
 public:
  Search(const Steps& steps, std::span<Population* const> family, const SearchUnits& units, uint64_t scratch_offset)
      : steps_(steps),
        neighborhood_(family, units, steps.job().options),
        scratch_offset_(scratch_offset),
        findings_(neighborhood_.districts().size()) {
    for (const Population* population : family)
      bytes_each_ = std::max(bytes_each_, bytes_to_search_a_row * population->largest_bucket());
  }

  void run(bool adds, Progress& progress, uint64_t steps_a_row) {
    const bool is_symmetric = steps_.job().options.smoothing.estimator == Estimator::symmetric;
    for_districts([&](const Draft& draft, const District& district, Finding& finding) {
      const std::vector<Estimate> estimates = gathered(draft, district);
      finding.farthest = 2 * std::ranges::max(estimates, {}, &Estimate::h).h;
      is_symmetric
          ? draft.put_items<Estimate>(scratch_offset_, in_scratch(district, district.bucket->rows).first, estimates)
          : store(draft, district, estimates, adds, finding);
      progress.advance(district.bucket->rows.count * (is_symmetric ? steps_a_row / 2 : steps_a_row));
    });
    if (!is_symmetric) return;
    for_districts([&](const Draft& draft, const District& district, Finding& finding) {
      store(draft, district, symmetric(draft, district), adds, finding);
      progress.advance(district.bucket->rows.count * steps_a_row / 2);
    });
  }

  // After the last search. Particles in a heap have a density of NaN so far, and get the family's largest.
  void finish(Family family) {
    Finding all;
    for (const Finding& one : findings_) {
      all = {0, std::max(all.largest_density, one.largest_density), all.coincident + one.coincident,
             all.lost + one.lost};
    }
    report_heaps(family, all.coincident, neighborhood_.query().neighbors);
    report_lost_densities(family, all.lost);
    for_districts([&](const Draft& draft, const District& district, const Finding& finding) {
      if (finding.coincident == 0 || !district.population->is_searched(names::densities)) return;
      const Array& array = district.population->layout.arrays[3];
      std::vector<double> densities = draft.values(array, district.bucket->rows);
      std::ranges::replace_if(densities, [](double density) { return std::isnan(density); }, all.largest_density);
      draft.put_values(array, district.bucket->rows.first, densities);
    });
  }

 private:
  template <class Work>
  void for_districts(Work work) {
    steps_.for_buckets(findings_.size(), bytes_each_,
                       [&](const Draft& draft, size_t k) { work(draft, neighborhood_.districts()[k], findings_[k]); });
    steps_.share(findings_);
  }

  static Rows in_scratch(const District& district, Rows rows) {
    return {district.first_in_family + rows.first, rows.count};
  }

  std::vector<Estimate> gathered(const Draft& draft, const District& district) const {
    const PointTree tree = neighborhood_.tree(draft, district);
    std::vector<Estimate> estimates(tree.size());
    parallel_ranges(tree.leaf_count(), 256, [&](size_t first, size_t end, int) {
      space::smooth_leaves(neighborhood_.query(), tree, first, end, estimates);
    });
    complete_border(draft, neighborhood_, district, tree, estimates);
    return estimates;
  }

  // The mean of what each particle gathers and of what those of all buckets scatter to it.
  std::vector<Estimate> symmetric(const Draft& draft, const District& district) const {
    const PointTree tree = neighborhood_.tree(draft, district);
    std::vector<Estimate> estimates =
        draft.items<Estimate>(scratch_offset_, in_scratch(district, district.bucket->rows));
    std::vector<space::Probe> sources;
    const auto scatter = [&] {
      space::scatter_probes(neighborhood_.space(), std::exchange(sources, {}), tree, tree.root(), estimates);
    };
    for (size_t k = 0; k < findings_.size(); ++k) {
      const District& other = neighborhood_.districts()[k];
      if (!reaches(other.box, findings_[k].farthest, tree.bounds())) continue;
      for (const SortedCell& cell : neighborhood_.cells(draft, other)) {
        if (reaches(cell.box, findings_[k].farthest, tree.bounds()))
          add_sources(draft, other, cell, tree.bounds(), sources);
        if (sources.size() > neighborhood_.most_held()) scatter();
      }
    }
    scatter();
    for (Estimate& estimate : estimates) estimate.density /= 2;
    return estimates;
  }

  bool reaches(const Box& from, double radius, const Box& to) const {
    return neighborhood_.space().gap2(from, to) < radius * radius;
  }

  void add_sources(const Draft& draft, const District& district, const SortedCell& cell, const Box& target,
                   std::vector<space::Probe>& sources) const {
    const std::vector<Estimate> estimates = draft.items<Estimate>(scratch_offset_, in_scratch(district, cell.rows));
    if (!reaches(cell.box, 2 * std::ranges::max(estimates, {}, &Estimate::h).h, target)) return;
    std::vector<space::Point> points(cell.rows.count);
    neighborhood_.read(draft, district, cell.rows, points);
    for (size_t i = 0; i < points.size(); ++i) {
      const space::Probe source{points[i].position(), 2 * estimates[i].h, points[i].label.mass};
      if (reaches({source.position, source.position}, source.radius, target)) sources.push_back(source);
    }
  }

  void store(const Draft& draft, const District& district, std::span<const Estimate> estimates, bool adds,
             Finding& finding) const {
    const Population& population = *district.population;
    const std::vector<Array>& arrays = population.layout.arrays;
    const bool wants_density = population.is_searched(names::densities);
    const double length = neighborhood_.units().of_length(), density = neighborhood_.units().of_density();
    const Rows all = district.bucket->rows;
    for (uint64_t k = 0; k < all.pieces(largest_cell); ++k) {
      const Rows rows = all.piece(k, largest_cell);
      const std::vector<double> masses = draft.values(arrays[1], rows);
      std::vector<double> supports(rows.count);
      std::vector<double> densities = adds && wants_density ? draft.values(arrays[3], rows) : supports;
      for (size_t i = 0; i < rows.count; ++i) {
        const Estimate estimate = estimates[k * largest_cell + i];
        supports[i] = 2 * length * estimate.h;
        densities[i] += density * estimate.density;
        finding.largest_density = std::max(finding.largest_density, densities[i]);
        finding.coincident += estimate.h == 0 ? 1 : 0;
        finding.lost += wants_density && masses[i] > 0 && estimate.h > 0 && !std::isnormal(densities[i]) ? 1 : 0;
        if (estimate.h == 0) densities[i] = NAN;
      }
      if (population.is_searched(names::supports)) draft.put_values(arrays[2], rows.first, supports);
      if (wants_density) draft.put_values(arrays[3], rows.first, densities);
    }
  }

  const Steps& steps_;
  Neighborhood neighborhood_;
  uint64_t scratch_offset_;
  uint64_t bytes_each_ = 0;
  std::vector<Finding> findings_;
};

}  // namespace

void choose_searched_types(std::span<Population* const> family) {
  const std::vector<SearchUnits> units = units_for(family);
  const bool are_floats = units.size() == 1 && units[0].length == 0 && units[0].mass == 0;
  for (Population* population : family) {
    for (size_t a = 0; a < population->feeds.size(); ++a) {
      Feed& feed = population->feeds[a];
      if (feed.from != Feed::From::search) continue;
      feed.precision.is_single = are_floats;
      population->layout.arrays[a].type = type_for(feed.traits, feed.precision);
    }
  }
}

uint64_t scratch_bytes(std::span<Population* const> family, const SmoothingOptions& options) {
  return options.estimator == Estimator::symmetric ? count_of(family) * sizeof(Estimate) : 0;
}

void search_family(const Steps& steps, std::span<Population* const> family, uint64_t scratch_offset, Progress& progress,
                   uint64_t steps_a_row) {
  const AtlasOptions& options = steps.job().options;
  const Family name = family[0]->layout.family;
  report_search(name, count_of(family), std::min<uint64_t>(options.smoothing.neighbors, count_of(family)),
                options.period);
  const std::vector<SearchUnits> all = units_for(family);
  for (const SearchUnits& units : all) {
    Search search(steps, family, units, scratch_offset);
    search.run(&units != &all.front(), progress, steps_a_row / all.size());
    if (&units == &all.back()) search.finish(name);
  }
}

}  // namespace hubble::atlas_writing
