#include "jobs/unlikely_light.hpp"

#include <algorithm>

#include "analysis/extremes.hpp"
#include "core/log.hpp"
#include "dataset/quantities.hpp"
#include "dataset/starlight.hpp"
#include "dataset/stars.hpp"
#include "io/named_unit.hpp"
#include "session/halo_view.hpp"
#include "session/resolve.hpp"
#include "session/shown.hpp"
#include "session/sums.hpp"
#include "session/typed.hpp"

namespace hubble {
namespace {

constexpr double most_likely_metals = 0.5;  // Ejecta can be richer than the Sun by far, but hardly by thirty times.
constexpr double most_likely_gyr = 50;

class LightSurvey {
 public:
  LightSurvey(const Settings& settings, Source& source)
      : settings_(settings), source_(source), facts_(source.facts(settings)), sampled_(settings) {
    if (!has_dust(settings)) return;
    sampled_.light = {};
    show_families(sampled_, {{Family::gas, Family::star}});
  }

  void check_stars() const {
    Selection stars = families_on_show(settings_);
    if (stars.families.contains(Family::star) && count_in(facts_.info(), {{Family::star}}) > 0)
      stars = {{Family::star}};
    const ResolvedQuantity age = resolve("age");
    if (const ValueBounds births = bounds_of("tform", stars);
        !is_expression(age.served) && births.least == 0 && births.most == 0) {
      warn(
          "the stars' formation times are all 0, so they all shine with the age of the run; if the file has no true "
          "ones, give an age, as in define age=5Gyr");
    }
    const Dimension unit = kind_of(age.dimension) ? age.dimension : dimensions::time;
    const ValueBounds ages = bounds_of(age.served, stars);
    const double gyr = conversion(facts_.units, unit, parse_unit("Gyr"), UnitSystem::physical).factor;
    if (ages.most * gyr > most_likely_gyr || (!ages.empty() && ages.most * gyr < -0.01)) {
      warn("the oldest stars are {:.3g} Gyr old, so their light is likely to be wrong; check the units, or define age",
           ages.most * gyr);
    }
    check_metals(stars, "stars", "they shine as the table's poorest do");
  }

  void check_dust() const {
    const Selection gas{{Family::gas}};
    const std::string area = resolve(dust_area_name).served;
    const std::vector<std::string> sources = sources_of(area);
    if (std::ranges::count(sources, "metals") > 0 && !check_metals(gas, "gas", "dust dims nothing")) return;
    if (const ValueBounds areas = bounds_of(area, gas); !areas.empty() && areas.most <= 0)
      warn("hardly any gas is both cold and has metals, so dust dims next to nothing; define dust_area changes that");
  }

  ResolvedQuantity resolve(std::string_view name) const { return resolve_quantity(name, settings_, facts_); }
  const Facts& facts() const { return facts_; }

 private:
  // Returns whether they look right.
  bool check_metals(const Selection& selection, std::string_view whose, std::string_view outcome) const {
    const ValueBounds metals = bounds_of(resolve("metals").served, selection);
    if (metals.empty() || (metals.most > 0 && metals.most < most_likely_metals)) return true;
    if (metals.most <= 0) {
      warn("the metals of the {} are nowhere above 0, so {}; give some, as in define metals=0.0152", whose, outcome);
    } else {
      warn(
          "the metals of the {} reach {:.3g}, but are taken as a share of the mass; if they are in the Sun's, give "
          "define metals=0.0152*metals",
          whose, metals.most);
    }
    return false;
  }

  // They are empty where the sample cannot tell, or where a large atlas would have to be read through.
  ValueBounds bounds_of(const std::string& served, const Selection& selection) const {
    ValueBounds found;
    if (!any_serves(parts_in(facts_.info(), selection), served) || reads_found_halos(served, facts_)) return found;
    source_.use_sample(sampled_, [&](Engine& sample) {
      if (sample.is_paged() || sample.shard().needs_search(selection, served)) return;
      found = find_extremes(sample.subject(selection, observer_of(settings_)), {served}, {-infinity})[0];
    });
    return found;
  }

  const Settings& settings_;
  Source& source_;
  Facts facts_;
  Settings sampled_;  // A sample is as thin as the families on show need, so they must include the gas.
};

}  // namespace

void warn_of_unlikely_light(const Settings& settings, Source& source) {
  if (settings.sum.empty() && !has_light(settings)) return;
  if (source.is_generated() && settings.definitions.empty()) return;
  const LightSurvey survey(settings, source);
  check_drawable(settings, survey.facts());
  if (is_of_stars(amount_of(settings, survey.facts()).served)) survey.check_stars();
  if (has_dust(settings)) survey.check_dust();
}

}  // namespace hubble
