#include "jobs/halo_tour.hpp"

#include <algorithm>
#include <utility>

#include "core/cancel.hpp"
#include "core/log.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "jobs/finding.hpp"
#include "jobs/halos.hpp"
#include "session/halo_view.hpp"

namespace hubble {

HaloTour::HaloTour(const Master& master, Settings settings)
    : master_(master), settings_(std::move(settings)), catalog_(halos_of(master, settings_)) {
  const auto [first, end] = std::exchange(settings_.film.each_halo, std::nullopt).value();
  settings_.follow = false;
  const std::vector<Halo>& rows = catalog_->halos.rows;
  const auto from = [&](uint64_t number) {
    return std::ranges::lower_bound(rows, static_cast<int64_t>(number), {}, &Halo::number);
  };
  halos_ = {from(first), end ? from(*end) : rows.end()};
  if (halos_.empty()) halo_numbered(*catalog_, static_cast<int64_t>(first));  // It says which numbers there are.

  // What is left of the rotation is the turns that were made after face-on or edge-on.
  const HaloFraming& framing = settings_.framing;
  Quat& rotation = settings_.camera.rotation;
  if (!framing.attitude) return;
  rotation = rotation == framing.found_rotation ? Quat{1, 0, 0, 0} : rotation * glm::conjugate(framing.found_rotation);
  settings_.camera.spin_axis = Viewpoint{}.spin_axis;
}

Settings HaloTour::centered_on(const Halo& halo) const {
  Settings settings = settings_;
  center_on_halo(settings, halo);
  return settings;
}

Settings HaloTour::framing(const Halo& halo) const {
  Settings settings = centered_on(halo);
  check_halo_lengths(settings);
  const HaloFraming& asked = settings_.framing;
  if (!asked.attitude) return settings;
  std::optional<double> radius = asked.spin_radius;
  if (radius && asked.has_spin_radius_in_r200) *radius *= r200_of(settings);
  orient(master_, settings, *asked.attitude, radius);
  Viewpoint& camera = settings.camera;
  if (const Quat turns = settings_.camera.rotation; turns != Quat{1, 0, 0, 0})
    camera.rotation = glm::normalize(turns * camera.rotation);
  camera.rest_velocity = asked.given_velocity.value_or(camera.rest_velocity);
  return settings;
}

void HaloTour::for_each(const std::function<bool(const Halo&)>& wanted,
                        const std::function<void(const Halo&, Settings)>& visit) const {
  std::vector<std::string> left_out;
  std::string reason;
  Progress progress("Drawing the haloes", halos_.size());
  for (size_t i = 0; i < halos_.size(); ++i, progress.advance()) {
    throw_if_cancelled();
    std::optional<Settings> settings;
    try {
      if (wanted(halos_[i])) settings = framing(halos_[i]);
    } catch (const Error& error) {
      if (error.fault() != Fault::usage) throw;
      if (left_out.empty()) reason = error.what();
      left_out.push_back(std::to_string(halos_[i].number));
    }
    if (settings) visit(halos_[i], std::move(*settings));
  }
  if (left_out.size() == halos_.size()) throw usage_error("{}", reason);
  if (const size_t count = left_out.size(); count > 0) {
    constexpr size_t most_named = 10;
    left_out.resize(std::min(count, most_named));
    warn("left out {} of the {} haloes ({}{}), the first because {}", format_count(count), format_count(halos_.size()),
         join(left_out), count > most_named ? " and more" : "", reason);
  }
}

}  // namespace hubble
