#include "viewer/live/status.hpp"

#include <algorithm>
#include <tuple>

#include "core/threads.hpp"
#include "viewer/save.hpp"
#include "viewer/viewer.hpp"

namespace hubble {

Status status_of(Viewer& viewer) {
  Settings settings = viewer.settings();
  settings.mode = viewer.mode();
  Status status{.title = title_of(viewer),
                .particles = viewer.info().count(),
                .ranks = viewer.world().size(),
                .threads = thread_count(),
                .plugins = settings.plugins,
                .outputs = static_cast<int>(viewer.timeline().size()),
                .position = settings.position,
                .playing = settings.playing};
  for (const Option& option : options()) {
    status.options.push_back({&option, option.get ? option.get(settings) : "", choices_of(option, viewer)});
  }
  return status;
}

bool operator==(const Status& a, const Status& b) {
  // The rest are options too.
  const auto facts = [](const Status& s) {
    return std::tie(s.title, s.particles, s.threads, s.backend, s.outputs, s.plot);
  };
  return facts(a) == facts(b) && std::ranges::equal(a.options, b.options, [](const auto& x, const auto& y) {
           return x.value == y.value && x.choices == y.choices;
         });
}

}  // namespace hubble
