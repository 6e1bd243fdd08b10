#pragma once

#include "viewer/live_view.hpp"

namespace hubble {

// It reads no particles: a centre or width that is not chosen yet is "auto".
Status status_of(Viewer& viewer);

bool operator==(const Status& a, const Status& b);

}  // namespace hubble
