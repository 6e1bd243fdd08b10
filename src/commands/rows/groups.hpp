// The groups of rows that the option table is made of.
#pragma once

#include <vector>

#include "commands/option_table.hpp"

namespace hubble::rows {

std::vector<Option> program(const OptionTable& table);
std::vector<Option> files(const OptionTable& table);
std::vector<Option> speed();
std::vector<Option> series();
std::vector<Option> particles();
std::vector<Option> halos();
std::vector<Option> population();
std::vector<Option> quantities();
std::vector<Option> loading();
std::vector<Option> sums();
std::vector<Option> light();
// At a live view these rows then switch off the dust, the absorber or the light, where those would rule them out.
std::vector<Option> before_light(std::vector<Option> rows);
std::vector<Option> phase();
std::vector<Option> plugins();
std::vector<Option> picture();
std::vector<Option> panels();
std::vector<Option> overlays();
std::vector<Option> circles();
std::vector<Option> marks_by_id();
std::vector<Option> each_halo();
std::vector<Option> view();
std::vector<Option> moves(const OptionTable& table);
std::vector<Option> clicks();
std::vector<Option> marks();
std::vector<Option> phase_boxes();
std::vector<Option> pixels();
std::vector<Option> spheres();
std::vector<Option> halo_results();
std::vector<Option> film();
std::vector<Option> outputs(const OptionTable& table);

}  // namespace hubble::rows
