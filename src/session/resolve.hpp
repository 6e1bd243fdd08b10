// From settings to a frame's whole description. These functions are pure: they read no file and change nothing.
#pragma once

#include "engine/setup.hpp"
#include "scene/scene.hpp"
#include "session/facts.hpp"
#include "session/settings.hpp"

namespace hubble {

// The centre and the width must be set, as choose_view() leaves them. It throws what check_drawable() does, and if a
// plugin's arguments do not suit the view.
Scene resolve(const Settings& settings, const Facts& facts);
View view_of(const Settings& settings, const Facts& facts);

// What the ranks must hold for it.
Setup setup_of(const Settings& settings, const Facts& facts);

// Throws if the header shows that the settings cannot be drawn together.
void check_drawable(const Settings& settings, const Facts& facts);

// From the file's units to those that the settings show.
Conversion shown_unit(const Dimension& dimension, const Settings& settings, const Facts& facts);

}  // namespace hubble
