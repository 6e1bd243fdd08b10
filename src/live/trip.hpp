// The live view's flight to a halo. It draws back until both ends are in sight, and then closes in, along the path of
// van Wijk and Nuij (2003), on which the picture seems to move at an even speed.
#pragma once

#include "session/session.hpp"

namespace hubble {

// After a command that has put the view at a trip's end, this takes it back to the start. Times are in seconds.
void begin_trip(Session& session, double now);

// Moves the view to where the trip has come. It ends the trip there on arrival, or if somebody has moved the view.
void continue_trip(Session& session, Vec3 period, double now);

}  // namespace hubble
