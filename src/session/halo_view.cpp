#include "session/halo_view.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "dataset/highres.hpp"
#include "dataset/quantities.hpp"
#include "io/atlas/atlas.hpp"
#include "io/atlas/stored_halos.hpp"
#include "io/halos/catalog.hpp"
#include "session/shown.hpp"

namespace hubble {
namespace {

std::optional<double> if_positive(double value) { return value > 0 ? std::optional(value) : std::nullopt; }

// How many r200 a length of the camera is now. A zoom or a drag may have changed it since it was given.
void keep_up_with(std::optional<double>& multiple, double length, double r200) {
  if (multiple && length != *multiple * r200)
    multiple = std::isfinite(length) ? std::optional(length / r200) : std::nullopt;
}

}  // namespace

bool has_halos(const Settings& settings, const Facts& facts) {
  return settings.halos.finds || !settings.halos.file.empty() || io::atlas::has_catalog(facts.info());
}

void check_has_halos(const Settings& settings, const Facts& facts) {
  if (has_halos(settings, facts)) return;
  throw usage_error("there are no haloes yet; give halos fof to find them, or halos FILE or halos auto to read them");
}

std::optional<HaloSearch> halo_search_in(const Snapshot& snapshot, const Settings& settings) {
  if (!settings.halos.finds) return std::nullopt;
  HaloSearch search = settings.halos.search;
  const auto is_dark = [](const Part& part) { return may_be_highres(part.family, part.type) && part.count > 0; };
  if (std::ranges::none_of(snapshot.info().parts, is_dark)) {
    search.linked = families_on_show(settings);
    search.linked.highres = false;
  }
  const io::atlas::Atlas* atlas = io::atlas::atlas_of(snapshot);
  if (atlas == nullptr) return search;
  const SnapshotInfo& info = snapshot.info();
  const bool has_members = info.parts.front().has(halo_name) || io::atlas::is_overview(info);
  const bool is_as_written =
      !settings.region && !settings.region_group && settings.period.value_or(info.period) == info.period;
  if (has_members && is_as_written && atlas->layout().halos == recipe_of(search)) return std::nullopt;
  return search;
}

std::vector<std::string> recipe_of(const HaloSearch& search) {
  std::vector<std::string> lines{
      search.link > 0 ? fmt::format("link {}", search.link) : fmt::format("halos fof:{}", search.spacings),
      fmt::format("least-members {}", search.least_members)};
  if (!search.linked.highres) lines.push_back("family " + families_text(search.linked));
  return lines;
}

bool uses_stored_halos(const Settings& settings, const Facts& facts) {
  const std::string& file = settings.halos.file;
  return io::atlas::has_catalog(facts.info()) && !facts.halo_search && (file.empty() || file == "auto");
}

bool reads_found_halos(const std::string& quantity, const Facts& facts) {
  return facts.halo_search && std::ranges::count(sources_of(quantity), halo_name) > 0;
}

const Halo& halo_numbered(const HaloCatalog& catalog, int64_t number, bool is_subhalo) {
  const HaloTable& table = is_subhalo ? catalog.subhalos : catalog.halos;
  if (const Halo* halo = table.find(number)) return *halo;
  const char* kind = is_subhalo ? "subhalo" : "halo";
  if (!table.rows.empty()) {
    throw usage_error("there is no {} {}; the catalogue has {}, with numbers from {} to {}", kind, number,
                      format_count(table.rows.size()), table.rows.front().number, table.rows.back().number);
  }
  if (is_subhalo) throw usage_error("the catalogue has no subhaloes; use halo:N, or give halos a finder's catalogue");
  if (!catalog.files.empty()) throw usage_error("{} has no haloes", catalog.files.front());
  throw usage_error("no halo was found; try a longer link, or a lower least-members");
}

void center_on_halo(Settings& settings, const Halo& halo, bool is_subhalo) {
  const auto is_finite = [](Vec3 v) { return std::isfinite(v.x + v.y + v.z); };
  if (!is_finite(halo.position)) {
    throw usage_error("{} {} has no centre, since none of its particles with mass is loaded",
                      is_subhalo ? "subhalo" : "halo", halo.number);
  }
  Viewpoint& camera = settings.camera;
  camera.center = halo.position;
  camera.rest_velocity = settings.framing.given_velocity.value_or(is_finite(halo.velocity) ? halo.velocity : Vec3{0});
  camera.halo = {halo.number, is_subhalo, halo.position, if_positive(halo.drawn_radius()).value_or(0),
                 settings.position};
  settings.default_center.reset();
  settings.core.reset();
  set_r200(settings, if_positive(halo.r200c));
}

void set_r200(Settings& settings, std::optional<double> r200) {
  Viewpoint& camera = settings.camera;
  HaloLengths& multiples = camera.in_r200;
  if (camera.r200) {
    keep_up_with(multiples.width, camera.width.value_or(infinity), *camera.r200);
    keep_up_with(multiples.depth, camera.depth, *camera.r200);
    keep_up_with(multiples.z_shift, camera.z_shift, *camera.r200);
    keep_up_with(multiples.perspective, camera.perspective, *camera.r200);
  }
  camera.r200 = r200;
  if (!r200) return;
  if (multiples.width) camera.width = *multiples.width * *r200;
  if (multiples.depth) camera.depth = *multiples.depth * *r200;
  if (multiples.z_shift) camera.z_shift = *multiples.z_shift * *r200;
  if (multiples.perspective) camera.perspective = *multiples.perspective * *r200;
  if (multiples.least_h) settings.least_h = *multiples.least_h * *r200;
  if (multiples.most_h) settings.most_h = *multiples.most_h * *r200;
}

double r200_of(const Settings& settings) {
  const Viewpoint& camera = settings.camera;
  if (camera.r200) return *camera.r200;
  if (!camera.halo)
    throw usage_error("r200 is the radius of a halo; choose one with center halo:N, or give r200 LENGTH");
  if (!camera.halo->center) return 1;  // A script is being checked, and the halo will be found when it runs.
  const char* kind = camera.halo->is_subhalo ? "subhalo" : "halo";
  if ((camera.halo->is_subhalo || !settings.halos.file.empty()) && camera.halo->radius > 0) {
    throw usage_error(
        "{} {} has no r200c in its catalogue; give a length in another unit, or r200 LENGTH, for which its radius of "
        "{:.6g} may serve",
        kind, camera.halo->number, camera.halo->radius);
  }
  throw usage_error(
      "{} {} has no r200c, which takes the run's cosmology and a centre denser than 200 times the critical density; "
      "give --param FILE, or r200 LENGTH, or a length in another unit",
      kind, camera.halo->number);
}

bool awaits_halos(const Settings& settings) {
  return settings.film.each_halo && !settings.camera.halo && !settings.camera.r200;
}

void check_halo_lengths(const Settings& settings) {
  if (settings.camera.in_r200 != HaloLengths{} && !awaits_halos(settings)) r200_of(settings);
}

}  // namespace hubble
