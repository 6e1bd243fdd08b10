#pragma once

#include <string>
#include <string_view>

#include "jobs/draw.hpp"
#include "support/scripted.hpp"
#include "support/support.hpp"

namespace hubble::test {

// The atlas of a generated box.
struct WrittenAtlas {
  explicit WrittenAtlas(double particles) {
    const Scripted writer(fmt::format("sample box\nparticles {}\n{}", particles, Command{"write", path}.text()));
  }

  TemporaryFolder folder;
  std::string path = folder / "box.hdf5";
};

inline Frame saved_frame(const std::string& path, std::string_view script) {
  Ranks ranks{World()};
  Source source({path}, ranks.inputs());
  Session session;
  run_steps(session, steps_of(script), {source, ranks}, [](const Outcome&) {});
  return shoot({source, ranks}, session.settings).frame;
}

}  // namespace hubble::test
