// The arrays that accompany a snapshot, as its quantities.
#pragma once

#include "io/assembly.hpp"
#include "io/tipsy/array.hpp"

namespace hubble::io::tipsy {

// Every SNAP.NAME beside the snapshot. SNAP.den, SNAP.hsm, SNAP.smoothlength and SNAP.iord also give density, h and id.
void add_side_arrays(Assembly& assembly, const ArrayHints& hints);

// Those of --density and --hsm, for a snapshot of any format.
void add_given_arrays(Assembly& assembly, const OpenOptions& options, const ArrayHints& hints = {});

}  // namespace hubble::io::tipsy
