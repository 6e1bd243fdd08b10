// The cores that a rank may use. Launchers bind ranks to cores, so the machine's own count says nothing.
#pragma once

#include <bitset>

namespace hubble {

using CoreSet = std::bitset<4096>;

CoreSet allowed_cores();
// Binds this thread, and those that it starts later. A control group may grant fewer cores than are asked for.
void bind_to(const CoreSet& cores);
// The cores that this process could have if no launcher had bound it.
CoreSet unbound_cores();
// The socket of the first of these cores.
int socket_of(const CoreSet& cores);

// This rank's cores divided among the `rivals` (itself included) that may run on them too, within the CPU quota that
// the ranks on the node share. Below 1 when ranks outnumber cores.
double cores_per_rank(int rivals, int ranks_on_node);

// The same as a number of threads.
int share_of_cores(int rivals, int ranks_on_node);

}  // namespace hubble
