#include "session/view_samples.hpp"

#include <algorithm>

#include "analysis/sample.hpp"
#include "analysis/zoom.hpp"
#include "dataset/quantities.hpp"
#include "io/atlas/atlas.hpp"
#include "session/halo_view.hpp"
#include "session/resolve.hpp"
#include "session/shown.hpp"
#include "session/typed.hpp"

namespace hubble {
namespace {

constexpr size_t most_points = 50'000;

std::vector<Vec3> points_among(const std::vector<SelectedGroup>& groups, bool takes_all) {
  size_t total = 0;
  std::vector<double> dark_masses;
  for (const SelectedGroup& chosen : groups) {
    total += chosen.group->size();
    if (chosen.group->family() != Family::dark) continue;
    dark_masses.resize(dark_masses.size() + chosen.group->size());
    chosen.group->field("mass").read(0, std::span(dark_masses).last(chosen.group->size()));
  }
  const size_t stride = takes_all ? 1 : total / most_points + 1;
  const Zoom zoom = zoom_of(dark_masses);
  std::vector<Vec3> points;
  for (const SelectedGroup& chosen : groups) {
    const auto positions = chosen.group->positions();
    const auto order = chosen.group->order();  // The file's order, unlike the cells', is the same on any machine.
    const Field& mass = chosen.group->field("mass");
    for (size_t slot = 0; slot < order.size(); ++slot) {
      if (zoom.is_boundary(chosen.group->family(), mass[slot])) continue;
      if (order[slot] % stride == 0 && chosen.passes(slot)) points.push_back(positions[slot]);
    }
  }
  return points;
}

// They come from the top of the atlas's trees.
std::vector<Vec3> points_of_atlas(const Subject& subject, std::vector<std::string> quantities) {
  quantities.insert(quantities.begin(), "mass");
  const analysis::Patches patches(subject, quantities, "Choosing the view");
  const auto sample = analysis::draw_sample(subject.world(), patches, most_points, StandIns::any);
  std::vector<double> dark_masses;
  for (const analysis::SamplePoint& point : sample) {
    if (point.family == Family::dark) dark_masses.push_back(point.mass);
  }
  const Zoom zoom = zoom_of(dark_masses);
  std::vector<Vec3> points;
  for (const analysis::SamplePoint& point : sample) {
    if (!zoom.is_boundary(point.family, point.mass)) points.push_back(point.position);
  }
  return points;
}

// "all" or one family, if the parts are just those. Otherwise it is empty.
std::string name_of_parts(const SnapshotInfo& info, const std::vector<const Part*>& parts) {
  if (parts == parts_in(info, {})) return "all";
  for (const Family family : all_families) {
    if (parts == parts_in(info, {.families = {family}})) return std::string(name_of(family));
  }
  return {};
}

// The families on show decide the sample. Those that have the quantities are then taken from it.
std::optional<std::vector<Vec3>> kept_points(const Settings& settings, const SnapshotInfo& info,
                                             const Selection& selection, const std::vector<std::string>& quantities) {
  if (selection.highres || !selection.cuts.empty() || settings.region) return std::nullopt;
  std::vector<const Part*> taken = parts_in(info, selection);
  std::erase_if(taken, [&](const Part* part) {
    return !std::ranges::all_of(quantities, [&](const std::string& name) { return serves(*part, name); });
  });
  const std::string name = name_of_parts(info, parts_on_show(info, settings)) + "-" + name_of_parts(info, taken);
  return io::atlas::read_view_sample(info.path, name);
}

std::vector<Vec3> points_of(const Selection& selection, const std::vector<std::string>& quantities,
                            const Settings& settings, Source& source) {
  std::vector<Vec3> points;
  source.use_sample(settings, [&](Engine& sample) {
    const Snapshot& snapshot = sample.shard().snapshot();
    const Selection taken = count_in(snapshot.info(), selection) > 0 ? selection : Selection{};  // As for early stars.
    if (io::atlas::atlas_of(snapshot) != nullptr) {
      points = kept_points(settings, snapshot.info(), taken, quantities).value_or(std::vector<Vec3>());
      if (!points.empty()) return;
    }
    sample.load(taken, quantities);
    const Subject subject = sample.subject(taken, observer_of(settings));
    points = sample.is_paged() ? points_of_atlas(subject, quantities)
                               : points_among(subject.choose(quantities), !taken.cuts.empty());
  });
  return points;
}

}  // namespace

std::vector<Vec3> points_to_frame(const Settings& settings, const Facts& facts, Source& source) {
  const auto is_costly = [&](const std::string& name) { return is_searched(name) || reads_found_halos(name, facts); };
  Selection selection = selection_of(settings, facts, Cuts::without_the_view);
  std::erase_if(selection.cuts, [&](const Cut& cut) { return is_costly(cut.quantity); });
  std::vector<std::string> quantities;
  for (const std::string& typed : {settings.quantity, settings.weight}) {
    const std::string name = resolve_quantity(typed, settings, facts).served;
    if (!name.empty() && !is_costly(name)) quantities.push_back(name);
  }
  std::vector<Vec3> points = points_of(selection, quantities, settings, source);
  if (!points.empty()) return points;
  selection.cuts.clear();
  return points_of(selection, quantities, settings, source);
}

std::vector<io::atlas::ViewSample> view_samples_of(const Settings& settings, const Facts& facts, Source& source) {
  std::vector<io::atlas::ViewSample> samples;
  const uint64_t count = facts.info().count();
  if (settings.region || count < most_points) return samples;  // The atlas's own sample then has every particle too.
  const auto add = [&](const std::string& name, FamilySet shown, FamilySet taken) {
    Settings plain = settings;
    show_families(plain, {shown});
    std::vector<Vec3> points = points_of({taken}, {}, plain, source);
    if (!points.empty()) samples.push_back({name, std::move(points)});
  };
  add("all-all", FamilySet::all(), FamilySet::all());
  for (const Family family : all_families) {
    const uint64_t own = count_in(facts.info(), {.families = {family}});
    if (own == 0 || own == count) continue;
    if (own >= most_points) add(fmt::format("{0}-{0}", name_of(family)), {family}, {family});
    if (family != Family::dark) add(fmt::format("all-{}", name_of(family)), FamilySet::all(), {family});
  }
  return samples;
}

}  // namespace hubble
