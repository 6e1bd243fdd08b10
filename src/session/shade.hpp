// `shade`: a mean is darkened by its column, which is drawn as one more layer.
#pragma once

#include <optional>

#include "io/snapshot.hpp"
#include "render/interaction.hpp"
#include "session/settings.hpp"

namespace hubble {

// The settings whose plain map is the column. There are none if the picture is not shaded.
std::optional<Settings> settings_of_shade(const Settings& settings, Mode mode);

// The particles that a mean is taken of. It leaves out the families that lack its quantity.
Selection particles_of_mean(const Layer& mean, const SnapshotInfo& info);

void warn_of_idle_shade(const Settings& settings, Mode mode);

}  // namespace hubble
