#include "io/halos/id_lists.hpp"

#include "core/memory.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace hubble::io::halos {

IdLists::IdLists(uint64_t entries, const std::string& path) : room_(entries) {
  const double bytes = static_cast<double>(entries) * 4 / 3 * sizeof(Slot);
  if (bytes > static_cast<double>(available_memory())) {
    throw environment_error(
        "{}: its {} members need {} of memory on each rank, and {} is free; use fewer ranks on a "
        "node, or select by distance, as in r<1r200",
        path, format_count(entries), format_bytes(bytes), format_bytes(available_memory()));
  }
  slots_ = Buffer<Slot>(entries + entries / 3 + 1);
}

size_t IdLists::slot_of(int64_t id) const {
  size_t slot = Random(0, static_cast<uint64_t>(id)).bits() % slots_.size();
  while (slots_[slot].longest != 0 && slots_[slot].id != id) slot = slot + 1 < slots_.size() ? slot + 1 : 0;
  return slot;
}

void IdLists::begin_list(const Halo& halo) { lists_.push_back({halo.number, halo.count, halo.host != no_halo}); }

void IdLists::add(int64_t id) {
  HUBBLE_CHECK(room_ > 0, "id {} is one too many", id);
  --room_;
  const auto list = static_cast<uint32_t>(lists_.size() - 1);
  Slot& slot = slots_[slot_of(id)];
  if (slot.longest == 0) slot = {id, list, list};
  if (lists_[list].count > lists_[slot.longest].count) slot.longest = list;
  if (lists_[list].count < lists_[slot.shortest].count) slot.shortest = list;
}

int64_t IdLists::halo_of(int64_t id) const { return lists_[slots_[slot_of(id)].longest].number; }

int64_t IdLists::subhalo_of(int64_t id) const {
  const List& list = lists_[slots_[slot_of(id)].shortest];
  return list.has_host ? list.number : no_halo;
}

Labels labels_of(std::span<const Source> ids, const std::shared_ptr<const IdLists>& lists, ListLookup lookup) {
  Labels labels;
  for (const Source& source : ids)
    labels.push_back(renumbered(source, [lists, lookup](int64_t id) { return ((*lists).*lookup)(id); }));
  return labels;
}

}  // namespace hubble::io::halos
