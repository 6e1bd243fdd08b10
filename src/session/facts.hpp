#pragma once

#include <memory>
#include <string>

#include "session/timeline.hpp"

namespace hubble {

struct HaloCatalog;

// What is known of the particles at the time that some settings show.
struct Facts {
  Timeline timeline;
  std::shared_ptr<const SnapshotInfo> header;  // Of the output at or before that time.
  std::string title;                           // The file's name, without its folder.
  double time = 0;
  Units units;
  Vec3 period{0};  // The settings' own, or else the file's unless its particles were seen not to fit in it.
  Box bounds;      // Of the particles that were read. It is empty where only the header was.
  std::optional<HaloSearch> halo_search;     // Set if that output's haloes take a search. The header then lists `halo`.
  std::shared_ptr<const HaloCatalog> halos;  // Null until a job has found or read them: see jobs/halos.hpp.

  const SnapshotInfo& info() const { return *header; }
};

}  // namespace hubble
