#include "live/status.hpp"

#include "commands/options.hpp"
#include "live/halo_list.hpp"
#include "session/halo_view.hpp"
#include "session/phase.hpp"
#include "session/shown.hpp"

namespace hubble {

Status status_of(const Session& session, const Master& master, std::shared_ptr<const HaloList> earlier) {
  const Facts facts = master.source.facts(session.settings);
  Session shown;  // It needs no history.
  shown.settings = with_mode(session.settings, facts.info());
  shown.controls = session.controls;
  shown.launch = session.launch;
  const Settings& settings = shown.settings;
  Status status{.title = facts.title,
                .particles = facts.info().count(),
                .ranks = master.ranks.world().size(),
                .threads = context_with_threads(settings.threads).threads,
                .plugins = settings.plugins,
                .outputs = static_cast<int>(facts.timeline.size()),
                .position = settings.position,
                .playing = session.controls.playing,
                .has_diagram = has_phase(settings),
                .marks = settings.marks ? settings.marks->stamp() : 0};
  status.halos = HaloList::renewed(std::move(earlier), facts, settings.style.units, session.controls.halo_order);
  if (is_at_listed_halo(settings)) status.halo = settings.camera.halo->number;
  for (const Option& option : options()) {
    status.options.push_back({&option, option.get ? option.get(shown) : "", option.get ? option.in_effect(shown) : "",
                              option.choices_for(session, facts.info())});
  }
  return status;
}

}  // namespace hubble
