#include "jobs/finding.hpp"

#include "analysis/center.hpp"
#include "analysis/spin.hpp"
#include "analysis/tracers.hpp"
#include "core/log.hpp"
#include "dataset/quantities.hpp"
#include "jobs/analyse.hpp"
#include "session/framing.hpp"

namespace hubble {
namespace {

// Cuts that are measured from the centre cannot help to find it.
Selection to_steer_by(const Master& master, const Settings& settings) {
  return selection_of(settings, master.source.facts(settings), Cuts::without_the_view);
}

Vec3 center_of_the_marks(const Master& master, const Settings& settings) {
  struct Request {
    Vec3 run(Engine& engine) const { return center_of_marks(engine.subject(only_marked({})), engine.marks()); }
  };
  if (!settings.marks) throw usage_error("no particle is marked; use mark or mark-ids first");
  return master.ask(settings, Request{});
}

bool has_core(const Settings& settings) { return settings.core && settings.core_of == settings.camera.halo; }

// Gas leaves a core or turns into stars, so it serves only where there is nothing else.
std::shared_ptr<const Marks> core_of_halo(const Master& master, Settings settings) {
  const ChosenHalo& halo = *settings.camera.halo;
  settings.position = std::floor(halo.position);
  settings.marks.reset();
  const Facts facts = master.source.facts(settings);
  Selection lasting{.families = {Family::dark, Family::star}};
  if (count_in(facts.info(), lasting) == 0) lasting = {};
  const double radius = halo.radius > 0 ? halo.radius : choose_view(settings, master.source).width / 4;
  auto core = std::make_shared<Marks>();
  core->add(analyse<innermost_ids>(master, settings, lasting, Sphere{halo.center.value(), radius}));
  core->tie_to(facts.info());
  return core;
}

Vec3 center_of_core(const Master& master, Settings settings) {
  struct Request {
    Vec3 run(Engine& engine) const { return center_of_tracers(engine.subject(only_marked({})), engine.marks()); }
  };
  const ChosenHalo& halo = *settings.camera.halo;
  if (settings.position == std::floor(halo.position)) return halo.center.value();
  settings.marks = has_core(settings) ? settings.core : core_of_halo(master, settings);
  return master.ask(settings, Request{});
}

Vec3 shrink(const Master& master, const Settings& settings, const Selection& selection,
            std::optional<Sphere> start = {}) {
  return analyse<shrunk_center>(master, settings, selection, start);
}

// The centre of the main galaxy, unless the particles on show are those of another object.
Vec3 center_of_galaxy(const Master& master, const Settings& settings, const Selection& galaxy) {
  const Selection shown = to_steer_by(master, settings);
  if (shown == galaxy) return shrink(master, settings, galaxy);
  Vec3 in_hand;
  try {
    in_hand = shrink(master, settings, shown);
  } catch (const Error& error) {
    if (error.fault() != Fault::usage) throw;
    return shrink(master, settings, galaxy);  // Nothing with mass is on show.
  }
  const Core core = analyse<core_at>(master, settings, galaxy, in_hand);
  if (core.family == Family::dark) return in_hand;
  const Vec3 main = shrink(master, settings, galaxy);
  const Sphere near{in_hand, 2 * core.radius};
  const bool is_near = glm::length(wrap(main - in_hand, master.source.facts(settings).period)) < near.radius;
  return is_near || shown == Selection{} ? main : shrink(master, settings, galaxy, near);
}

}  // namespace

Vec3 find_center(const Master& master, const Settings& settings, Landmark landmark, int64_t id) {
  const Selection shown = to_steer_by(master, settings);
  switch (landmark) {
    case Landmark::box: return analyse<box_center>(master, settings, shown);
    case Landmark::mass: return analyse<center_of_mass>(master, settings, shown);
    case Landmark::densest: return analyse<densest_point>(master, settings, shown);
    case Landmark::shrink: return shrink(master, settings, shown);
    case Landmark::id: return analyse<position_of_id>(master, settings, shown, id);
    case Landmark::marks: break;
  }
  return center_of_the_marks(master, settings);
}

Vec3 refine_center(const Master& master, const Settings& settings, Sphere start) {
  return shrink(master, settings, to_steer_by(master, settings), start);
}

void orient(const Master& master, Settings& settings, Attitude attitude, std::optional<double> radius) {
  Selection galaxy{.families = {Family::gas, Family::star}};
  if (count_in(master.source.facts(settings).info(), galaxy) == 0) galaxy = {};
  Viewpoint& camera = settings.camera;
  if (!has_chosen_center(settings)) camera.center = center_of_galaxy(master, settings, galaxy);
  const bool is_in_halo = camera.halo && camera.halo->radius > 0 && camera.halo->center == camera.center;
  const Spin spin = is_in_halo ? analyse<measure_spin_inside>(master, settings, galaxy,
                                                              Sphere{*camera.center, camera.halo->radius}, radius)
                               : analyse<measure_spin>(master, settings, galaxy, *camera.center, radius);
  camera.rotation = attitude == Attitude::face_on ? spin.face_on() : spin.edge_on();
  camera.rest_velocity = spin.velocity;
  camera.spin_axis = spin.axis;
}

Moment moment_of(const Settings& settings, Source& source) {
  return {settings.position, source.timeline(settings).time_at(settings.position)};
}

std::optional<Vec3> center_to_follow(const Master& master, const Settings& settings) {
  try {
    return settings.camera.halo ? center_of_core(master, settings) : center_of_the_marks(master, settings);
  } catch (const Error& error) {
    if (error.fault() != Fault::usage) throw;
    warn("{}; the centre does not follow there", error.what());
    return std::nullopt;
  }
}

void keep_following(const Master& master, Settings& settings) {
  if (!settings.follow || !can_follow(settings)) return;
  if (settings.camera.halo && !has_core(settings)) {
    settings.core = core_of_halo(master, settings);
    settings.core_of = settings.camera.halo;
  }
  const Moment now = moment_of(settings, master.source);
  if (settings.followed_at == now) return;
  if (const auto center = center_to_follow(master, settings)) settings.camera.center = center;
  settings.followed_at = now;
}

}  // namespace hubble
