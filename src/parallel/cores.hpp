// The cores that a rank may use. Launchers bind ranks to cores, so the machine's own count says nothing.
#pragma once

#include <bitset>

namespace hubble {

using CoreSet = std::bitset<4096>;

CoreSet allowed_cores();

// This rank's cores divided among the `rivals` (itself included) that may run on them too, within the CPU quota that
// the ranks on the node share. Below 1 when ranks outnumber cores.
double cores_per_rank(int rivals, int ranks_on_node);

// The same as a number of threads.
int share_of_cores(int rivals, int ranks_on_node);

}  // namespace hubble
