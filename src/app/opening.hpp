// What Hubble shows first, where the user has left that open. A run that saves, prints, has a script or says what to
// draw is left as it is. The steps set ordinary options, which the user can see and change.
#pragma once

#include <vector>

#include "app/agenda.hpp"

namespace hubble {

// If the agenda names neither a file nor a sample, this makes it show the sample `spiral` in starlight. A server's
// agenda stays as it is, for the sake of programs that fetch its maps.
bool add_portrait(Agenda& agenda);  // Returns whether it did.

// For a viewer: the steps that show a galaxy's gas and stars without the dark matter that would bury them, or that show
// a server's page the spiral. `checked` are the settings that the agenda's own steps lead to.
std::vector<Step> opening_steps(const Agenda& agenda, const Settings& checked);

}  // namespace hubble
