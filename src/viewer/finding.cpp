#include "viewer/finding.hpp"

#include "analysis/center.hpp"
#include "analysis/spin.hpp"
#include "viewer/measure/measure.hpp"
#include "viewer/quantities.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

struct FindCenter {
  Landmark landmark;
  int64_t id;
  Selection selection;
  Observer observer;

  Vec3 run(Engine& engine) const {
    const Subject subject = engine.subject(selection, observer);
    switch (landmark) {
      case Landmark::box: return box_center(subject);
      case Landmark::mass: return center_of_mass(subject);
      case Landmark::densest: return densest_point(subject);
      case Landmark::shrink: return shrunk_center(subject);
      case Landmark::id: return position_of_id(subject, id);
      case Landmark::marks: break;
    }
    return center_of_marks(subject, engine.marks());
  }
  template <class Archive>
  void serialize(Archive& archive) {
    archive(landmark, id, selection, observer);
  }
};

Vec3 center_of(Viewer& viewer, const Selection& selection, Landmark landmark, int64_t id = 0) {
  viewer.load(selection);
  return viewer.ask(FindCenter{landmark, id, selection, viewer.observer()});
}

}  // namespace

Vec3 find_center(Viewer& viewer, Landmark landmark, int64_t id) {
  if (landmark != Landmark::marks) return center_of(viewer, viewer.selection(), landmark, id);
  if (!viewer.settings().marks) throw usage_error("no particle is marked; use mark or mark-ids first");
  return center_of(viewer, only_marked({}), landmark);
}

Vec3 refine_center(Viewer& viewer, double radius) {
  return measure::ask<shrunk_center>(viewer, viewer.selection(), std::optional(Sphere{viewer.center(), radius}));
}

void orient(Viewer& viewer, Attitude attitude, std::optional<double> radius) {
  Selection galaxy{.families = {Family::gas, Family::star}};
  if (count_in(viewer.info(), galaxy) == 0) galaxy = {};
  Viewpoint& camera = viewer.settings().camera;
  if (!viewer.has_chosen_center()) {
    camera.center = center_of(viewer, galaxy, Landmark::shrink);
  }
  const Spin spin = measure::ask<measure_spin>(viewer, galaxy, *camera.center, radius);
  camera.rotation = attitude == Attitude::face_on ? spin.face_on() : spin.edge_on();
  camera.rest_velocity = spin.velocity;
}

void keep_following(Viewer& viewer) {
  Settings& settings = viewer.settings();
  const double time = viewer.time();
  if (!settings.follow || !settings.marks || settings.followed_at == time) return;
  settings.camera.center = find_center(viewer, Landmark::marks);
  settings.followed_at = time;
}

}  // namespace hubble
