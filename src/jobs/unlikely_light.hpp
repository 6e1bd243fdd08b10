// Looks at a sample of what starlight and dust are made from, for numbers that a run never filled in or that are in
// another unit. Those would give a fine picture with wrong magnitudes.
#pragma once

#include "session/source.hpp"

namespace hubble {

void warn_of_unlikely_light(const Settings& settings, Source& source);

}  // namespace hubble
