#include "session/typed.hpp"

#include <algorithm>

#include "core/log.hpp"
#include "dataset/quantities.hpp"
#include "session/halo_view.hpp"
#include "session/shown.hpp"

namespace hubble {
namespace {

Vocabulary vocabulary_for(Cuts which, const Settings& settings, const Facts& facts) {
  const auto r200 = [&settings, which] {
    return which == Cuts::all && !awaits_halos(settings) ? r200_of(settings) : 1;
  };
  const Bearings bearings{settings.camera.center.value_or(Vec3{0}), settings.camera.spin_axis, facts.period, r200};
  return {facts.info(), facts.units, settings.style.units, bearings, settings.definitions, settings.light.table.get()};
}

}  // namespace

Vocabulary vocabulary_of(const Settings& settings, const Facts& facts) {
  return vocabulary_for(Cuts::all, settings, facts);
}

ResolvedQuantity resolve_quantity(std::string_view text, const Settings& settings, const Facts& facts) {
  return text.empty() ? ResolvedQuantity{} : vocabulary_of(settings, facts).quantity(text);
}

std::vector<Cut> cuts_of(const std::string& text, const Settings& settings, const Facts& facts) {
  return vocabulary_of(settings, facts).cuts({&text, 1}, Cuts::all, most_typed_cuts);
}

Selection selection_of(const Settings& settings, const Facts& facts, Cuts which) {
  Selection selection = families_on_show(settings);
  if (!settings.cuts.empty())
    selection.cuts = vocabulary_for(which, settings, facts).cuts(settings.cuts, which, most_typed_cuts);
  if (settings.mask) selection.cuts.push_back({"density", Comparison::greater_equal, *settings.mask});
  return settings.marks && settings.mark_style == MarkStyle::alone ? only_marked(selection) : selection;
}

std::vector<std::string*> typed_quantities(Settings& settings) {
  return {&settings.quantity,
          &settings.weight,
          &settings.sum,
          &settings.integrand,
          &settings.cube.quantity,
          &settings.line_width,
          &settings.phase.quantities.front(),
          &settings.phase.quantities.back()};
}

void drop_what_is_lacking(const Facts& facts, Settings& settings) {
  const std::vector<const Part*> parts = parts_on_show(facts.info(), settings);
  const auto drops = [&](const std::string& served) {
    const bool lacking = !served.empty() && !any_serves(parts, served);
    if (lacking) note("these particles have no {}, so it is set aside", lacking_in(parts, served));
    return lacking;
  };
  for (std::string* typed : typed_quantities(settings)) {
    if (drops(resolve_quantity(*typed, settings, facts).served)) typed->clear();
  }
  std::erase_if(settings.cuts, [&](const std::string& typed) {
    return std::ranges::any_of(cuts_of(typed, settings, facts), drops, &Cut::quantity);
  });
}

}  // namespace hubble
