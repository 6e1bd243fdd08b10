#include "jobs/marking.hpp"

#include "jobs/analyse.hpp"

namespace hubble {
namespace {

Selection markable(const Master& master, const Settings& settings) {
  Selection selection = selection_of(settings, master.source);
  std::erase_if(selection.cuts, [](const Cut& cut) { return cut.quantity == marked_name; });
  return selection;
}

}  // namespace

void add_marks(Settings& settings, Source& source, std::span<const int64_t> ids) {
  auto marks = settings.marks ? std::make_shared<Marks>(*settings.marks) : std::make_shared<Marks>();
  marks->add(ids);
  marks->tie_to(source.facts(settings).info());
  settings.marks = std::move(marks);
  settings.followed_at.reset();
}

std::vector<int64_t> markable_ids(const Master& master, const Settings& settings, Sphere sphere) {
  Settings unmarked = settings;
  unmarked.marks.reset();  // Otherwise all the marks so far would travel to the ranks before each new one.
  return analyse<ids_within>(master, unmarked, markable(master, settings), sphere);
}

uint64_t count_marked(const Master& master, const Settings& settings) {
  return analyse<count_selected>(master, settings, only_marked(markable(master, settings)));
}

}  // namespace hubble
