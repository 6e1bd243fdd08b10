#pragma once

#include <sys/resource.h>

#include <algorithm>

namespace hubble {

// On Linux this holds for the calling thread and those that it starts. Elsewhere it would slow the whole process.
inline void give_way_to_frames() {
#ifdef __linux__
  setpriority(PRIO_PROCESS, 0, std::min(getpriority(PRIO_PROCESS, 0) + 10, 19));
#endif
}

}  // namespace hubble
