#include "commands/options.hpp"

#include "commands/rows/groups.hpp"

namespace hubble {
namespace {

std::vector<Option> all_rows(const OptionTable& table) {
  std::vector<Option> all;
  const auto add = [&](Topic topic, std::vector<Option> group) {
    for (Option& option : group) {
      option.topic = topic;
      if (option.section.empty()) option.section = name_of(topic);
      all.push_back(std::move(option));
    }
  };
  // Each group may need those before it: `center shrink` needs the families, and `width 50kpc` the units.
  add(Topic::program, rows::program(table));
  add(Topic::files, rows::files(table));
  add(Topic::speed, rows::speed());
  add(Topic::time, rows::series());
  add(Topic::particles, rows::before_light(rows::particles()));
  add(Topic::particles, rows::halos());
  add(Topic::particles, rows::population());
  add(Topic::particles, rows::before_light(rows::quantities()));
  add(Topic::particles, rows::loading());
  add(Topic::particles, rows::before_light(rows::sums()));
  add(Topic::particles, rows::light());
  add(Topic::particles, rows::before_light(rows::phase()));
  add(Topic::particles, rows::plugins());
  add(Topic::picture, rows::picture());
  add(Topic::picture, rows::circles());
  add(Topic::picture, rows::panels());
  add(Topic::picture, rows::overlays());
  add(Topic::measure, rows::marks_by_id());  // They need no view, and `center marks` needs them.
  add(Topic::particles, rows::each_halo());
  add(Topic::view, rows::view());
  add(Topic::view, rows::moves(table));
  add(Topic::measure, rows::clicks());
  add(Topic::measure, rows::phase_boxes());
  add(Topic::measure, rows::marks());
  add(Topic::measure, rows::pixels());
  add(Topic::measure, rows::spheres());
  add(Topic::measure, rows::halo_results());
  add(Topic::time, rows::film());
  add(Topic::files, rows::outputs(table));
  return all;
}

}  // namespace

const OptionTable& options() {
  static const OptionTable table(all_rows);
  return table;
}

}  // namespace hubble
