#include "live/profile_keeper.hpp"

#include <tuple>

#include "jobs/profile.hpp"
#include "jobs/spheres.hpp"
#include "session/shown.hpp"

namespace hubble {
namespace {

// What a profile depends on, besides its sphere.
auto subject_of(const Settings& s) {
  return std::tuple(s.position, s.sample_time, families_on_show(s), s.definitions, s.cuts, s.mask,
                    s.marks && s.mark_style == MarkStyle::alone, s.marks, s.period, s.binning, s.style.units,
                    s.quantity, s.weight, s.camera.spin_axis, s.camera.rest_velocity);
}

}  // namespace

void ProfileKeeper::adopt(const Settings& settings, bool was_script) {
  const std::shared_ptr<const Plot> posted = state_.get(&LiveState::Contents::plot);
  if (posted == plot_) return;
  plot_ = posted;
  measured_with_ = settings;
  is_due_ = was_script;
}

void ProfileKeeper::check(const Settings& settings) {
  // A plot that is not yet adopted comes from the job that is running.
  if (!plot_ || plot_ != state_.get(&LiveState::Contents::plot)) return;
  if (subject_of(settings) == subject_of(measured_with_)) return;
  is_due_ = true;
  if (plot_->curves.empty()) return;
  Plot bare = *plot_;
  bare.curves.clear();
  for (Plot& further : bare.further) further.curves.clear();
  post(std::move(bare));
}

Plot ProfileKeeper::measure(const Master& master, Settings settings) {
  const Sphere sphere = sphere_of(settings.profile, settings, master.source);
  return profile_sphere(master, settings, sphere).plot();
}

void ProfileKeeper::renew(Plot plot, const Settings& settings) {
  post(std::move(plot));
  measured_with_ = settings;
  is_due_ = false;
}

void ProfileKeeper::post(Plot plot) {
  plot.is_renewal = true;
  plot_ = std::make_shared<const Plot>(std::move(plot));
  state_.post(&LiveState::Contents::plot, plot_);
}

}  // namespace hubble
