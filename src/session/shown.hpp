// Which particles some settings show, and in which mode, as far as a snapshot's header can tell.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/snapshot.hpp"
#include "session/settings.hpp"

namespace hubble {

// These belong to the picture beside a phase diagram, and not to the diagram. See session/light.hpp.
bool has_light(const Settings& settings);
bool has_dust(const Settings& settings);
bool has_absorber(const Settings& settings);  // By absorb or by dust.

// Those of the layers together, or else of `family`. With light it is the stars alone, if they are among those.
Selection families_on_show(const Settings& settings);
std::vector<const Part*> parts_on_show(const SnapshotInfo& info, const Settings& settings);

void show_families(Settings& settings, const Selection& families);  // In place of any layers. The cuts stay.

Mode mode_of(const Settings& settings, const SnapshotInfo& info);
Settings with_mode(Settings settings, const SnapshotInfo& info);  // Fills the mode in, if it is automatic.
Observer observer_of(const Settings& settings);

// Throws a usage error unless some of the selection's particles have the quantity.
void require_quantity(const SnapshotInfo& info, const Selection& selection, const std::string& name);

inline constexpr int gadget_types = 6;
std::string families_text(const Selection& selection, std::string_view separator = ",");  // "gas,star" or "all".

}  // namespace hubble
