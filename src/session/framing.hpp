// The default view. It frames where the shown particles are by number, so that neither strays nor a zoom run's heavy
// boundary shrink them to a dot, and it shows a filled periodic box whole and a flat run face-on. It reads only the
// source's sample.
#pragma once

#include "session/source.hpp"
#include "session/typed.hpp"

namespace hubble {

// These fill in what the settings leave open, so a centre or width that was once chosen is kept.
Vec3 choose_center(Settings& settings, Source& source);
View choose_view(Settings& settings, Source& source);  // The centre and the width.
// The same after check_drawable(), whose message is clearer than the one that framing a faulty selection would give.
View choose_drawable_view(Settings& settings, Source& source);

// Whether the user has chosen the centre, by giving it or by asking for it to be found.
inline bool has_chosen_center(const Settings& settings) {
  return settings.camera.center && settings.camera.center != settings.default_center;
}

// The particles on show, for a job. If no centre is set, cuts on r and the like take the one that would be chosen.
Selection selection_of(const Settings& settings, Source& source);

}  // namespace hubble
