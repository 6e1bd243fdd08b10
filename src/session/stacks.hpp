// From the options `cube` and `grid` to the stacks that the ranks draw. An array gets all their planes, where
// Settings::keeps_planes says so. A picture shows one flat map of the same particles.
#pragma once

#include <optional>
#include <string>

#include "scene/scene.hpp"
#include "session/facts.hpp"
#include "session/settings.hpp"

namespace hubble {

int planes_of(const Settings& settings);  // Of the array that they ask for; 0 for a flat one.

// Gives a layer its stack, and the mode that a grid needs. It throws a usage error if the cube's limits are wrong.
void add_stack(Layer& layer, const Settings& settings, const Facts& facts);

// A grid's array has a pixel for each cell, and its picture shows the slab that the grid fills.
View view_of_grid(View view, const Settings& settings);

// What is drawn of the cube's axis, or nothing without a cube.
std::optional<CubeAxis> cube_axis_of(const Settings& settings, const Facts& facts);

// Throws if the array would not fit in this node's memory, where so many ranks draw it and the master keeps so many
// copies on the way to a file or to the caller.
void check_room_for_planes(const Settings& settings, int ranks_on_node, int copies);

}  // namespace hubble
