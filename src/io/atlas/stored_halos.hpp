// The catalogue of haloes that an atlas may hold.
#pragma once

#include <algorithm>
#include <string>

#include "io/halos/catalog.hpp"
#include "io/snapshot.hpp"

namespace hubble::io::atlas {

// The header of an atlas that has one has a note which begins so.
inline constexpr std::string_view note_of_catalog = "It stores a catalogue of haloes";
inline bool has_catalog(const SnapshotInfo& info) {
  return std::ranges::any_of(info.notes, [](const std::string& note) { return note.starts_with(note_of_catalog); });
}

// Adds it to an atlas that is otherwise whole, without a finder's further columns. The name is for messages.
void store_halos(const std::string& path, const std::string& name, const HaloCatalog& catalog);

HaloCatalog stored_halos(const std::string& path);  // Of an atlas whose layout says that it has them.

}  // namespace hubble::io::atlas
