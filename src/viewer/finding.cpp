#include "viewer/finding.hpp"

#include "analysis/center.hpp"
#include "analysis/spin.hpp"
#include "core/log.hpp"
#include "viewer/measure/measure.hpp"
#include "viewer/quantities.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

Vec3 center_of_the_marks(Viewer& viewer) {
  struct Request {
    Vec3 run(Engine& engine) const { return center_of_marks(engine.subject(only_marked({})), engine.marks()); }
  };
  if (!viewer.settings().marks) throw usage_error("no particle is marked; use mark or mark-ids first");
  return viewer.ask(Request{});
}

Vec3 shrink(Viewer& viewer, const Selection& selection) {
  return measure::ask<shrunk_center>(viewer, selection, std::optional<Sphere>());
}

}  // namespace

Vec3 find_center(Viewer& viewer, Landmark landmark, int64_t id) {
  const Selection shown = viewer.selection();
  switch (landmark) {
    case Landmark::box: return measure::ask<box_center>(viewer, shown);
    case Landmark::mass: return measure::ask<center_of_mass>(viewer, shown);
    case Landmark::densest: return measure::ask<densest_point>(viewer, shown);
    case Landmark::shrink: return shrink(viewer, shown);
    case Landmark::id: return measure::ask<position_of_id>(viewer, shown, id);
    case Landmark::marks: break;
  }
  return center_of_the_marks(viewer);
}

Vec3 refine_center(Viewer& viewer, double radius) {
  return measure::ask<shrunk_center>(viewer, viewer.selection(), std::optional(Sphere{viewer.center(), radius}));
}

void orient(Viewer& viewer, Attitude attitude, std::optional<double> radius) {
  Selection galaxy{.families = {Family::gas, Family::star}};
  if (count_in(viewer.info(), galaxy) == 0) galaxy = {};
  Viewpoint& camera = viewer.settings().camera;
  if (!viewer.has_chosen_center()) camera.center = shrink(viewer, galaxy);
  const Spin spin = measure::ask<measure_spin>(viewer, galaxy, *camera.center, radius);
  camera.rotation = attitude == Attitude::face_on ? spin.face_on() : spin.edge_on();
  camera.rest_velocity = spin.velocity;
}

std::optional<Vec3> center_to_follow(Viewer& viewer) {
  try {
    return center_of_the_marks(viewer);
  } catch (const Error& error) {
    if (error.fault() != Fault::usage) throw;
    warn("{}; the centre does not follow there", error.what());
    return std::nullopt;
  }
}

void keep_following(Viewer& viewer) {
  Settings& settings = viewer.settings();
  const Moment now = viewer.moment();
  if (!settings.follow || !settings.marks || settings.followed_at == now) return;
  if (const auto center = center_to_follow(viewer)) settings.camera.center = center;
  settings.followed_at = now;
}

}  // namespace hubble
