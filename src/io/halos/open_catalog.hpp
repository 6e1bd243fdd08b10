// Finds and reads a finder's catalogue, whose format is told from its content. No call here is collective.
#pragma once

#include <memory>
#include <string>

#include "io/halos/catalog.hpp"
#include "io/snapshot.hpp"

namespace hubble {

// `path` is "auto", a file, any part of a set of files, or a folder that holds one catalogue. The numbers are converted
// to the snapshot's units and origin, and a catalogue of another time or box is refused. An array of group numbers
// gives only each halo's number and count: its position is NaN, and is for the caller to work out from the members.
// `system` is assumed for the columns of `save-halos` where nothing in the table tells their units.
HaloCatalog read_catalog(const std::string& path, const Snapshot& snapshot, UnitSystem system = UnitSystem::file);

// Makes only those of the checks that the headers allow, and so is quick.
void check_catalog(const std::string& path, const SnapshotInfo& snapshot);

// The same particles with one more stored quantity, `halo`, which is -1 outside any. It comes from a number for each
// particle, from the lengths of the groups of a snapshot that is stored in their order, or from lists of ids. If the
// catalogue names no members, this is the snapshot itself. Members are read when the quantity first is.
std::shared_ptr<const Snapshot> with_halo_numbers(std::shared_ptr<const Snapshot> snapshot, const std::string& path);

}  // namespace hubble
