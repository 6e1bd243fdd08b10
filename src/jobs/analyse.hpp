// Has the ranks call a function of analysis/.
#pragma once

#include <tuple>

#include "jobs/master.hpp"
#include "session/framing.hpp"
#include "session/shown.hpp"

namespace hubble {

template <auto function, class... Arguments>
struct Analyse {
  Selection selection;
  Observer observer;
  std::tuple<Arguments...> arguments;

  auto run(Engine& engine) const {
    const Subject subject = engine.subject(selection, observer);
    return std::apply([&](const Arguments&... each) { return function(subject, each...); }, arguments);
  }
  template <class Archive>
  void serialize(Archive& archive) {
    archive(selection, observer);
    std::apply(archive, arguments);
  }
};

// Returns function(subject, arguments...), where the subject is the selected particles at the settings' time.
template <auto function, class... Arguments>
auto analyse(const Master& master, const Settings& settings, const Selection& selection,
             const Arguments&... arguments) {
  master.load(settings, selection);
  return master.ask(settings, Analyse<function, Arguments...>{selection, observer_of(settings), {arguments...}});
}

}  // namespace hubble
