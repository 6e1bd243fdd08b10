#include "hubble/particle_values.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "analysis/patch.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "dataset/quantities.hpp"
#include "dataset/unsigned_ids.hpp"
#include "io/named_unit.hpp"
#include "jobs/analyse.hpp"
#include "session/framing.hpp"
#include "session/halo_view.hpp"

namespace hubble {
namespace {

constexpr const char* id_name = "id";

// A particle's value, with its place in the file.
struct Entry {
  static constexpr uint64_t not_shown = std::numeric_limits<uint64_t>::max();

  uint64_t place = not_shown;
  int64_t bits = 0;  // An id, or those of a double.
};

std::optional<int> axis_of(const std::string& quantity) {
  const auto* found = std::ranges::find(position_names, quantity);
  return found == position_names.end() ? std::nullopt : std::optional<int>(found - position_names.begin());
}

// The particles that only the later of two outputs has come after all of the earlier one's.
uint64_t start_of(const Subject& subject, const Provenance& from) {
  const std::vector<Part>& parts = subject.output(from.later).snapshot().info().parts;
  uint64_t start = from.later ? subject.output(false).snapshot().info().count() : 0;
  for (size_t part = 0; part < from.group->origin().part; ++part) start += parts[part].count;
  return start;
}

// Adds the group's particles that pass the cuts, in the file's order. `bits_at` takes a slot of the chosen group.
template <class BitsAt>
void add_entries(const Subject& subject, const SelectedGroup& chosen, BitsAt bits_at, std::vector<Entry>& entries) {
  const Provenance from = subject.provenance(*chosen.group);
  const uint64_t start = start_of(subject, from);
  const size_t first = entries.size();
  entries.resize(first + from.group->size());
  parallel_ranges(chosen.group->size(), 1 << 16, [&](size_t begin, size_t end, int) {
    for (size_t slot = begin; slot < end; ++slot) {
      if (!chosen.passes(slot)) continue;
      const size_t own = from.slot(slot);
      entries[first + from.group->order()[own]] = {start + from.group->index_in_part(own), bits_at(slot)};
    }
  });
  std::erase_if(entries, [](const Entry& entry) { return entry.place == Entry::not_shown; });
}

// Collective. The master gets the entries of all ranks, and the others none.
std::vector<Entry> gathered(const World& world, std::vector<Entry> mine) {
  if (world.size() == 1) return mine;
  std::vector<uint64_t> sent(world.size());
  sent[0] = mine.size();
  const std::vector<uint64_t> received = world.exchange_counts(sent);
  std::vector<Entry> all;
  world.together([&] { all.resize(std::reduce(received.begin(), received.end())); });
  world.exchange_bytes(mine.data(), sent, all.data(), received, sizeof(Entry));
  return all;
}

// These two are collective, and give this rank's entries.
std::vector<Entry> loaded_entries(const Subject& subject, const std::string& quantity, bool& is_unsigned) {
  const bool is_id = quantity == id_name;
  const std::optional<int> axis = axis_of(quantity);
  const std::vector<SelectedGroup> groups =
      subject.choose(is_id || axis ? std::vector<std::string>() : std::vector{quantity});
  std::vector<Entry> entries;
  subject.world().together([&] {
    for (const SelectedGroup& chosen : groups) {
      if (is_id) {
        const Provenance from = subject.provenance(*chosen.group);
        const Buffer<int64_t> ids = subject.output(from.later).read_ids(*from.group);
        const auto index_of = [&](size_t slot) { return from.group->index_in_part(slot); };
        is_unsigned |=
            has_unsigned_id(subject.output(from.later).snapshot(), from.group->origin().part, ids.span(), index_of);
        add_entries(subject, chosen, [&](size_t slot) { return ids[from.slot(slot)]; }, entries);
      } else {
        const Group::Positions positions = chosen.group->positions();
        const auto bits_at = [&](size_t slot) {
          return std::bit_cast<int64_t>(axis ? positions[slot][*axis] : chosen.fields[0][slot]);
        };
        add_entries(subject, chosen, bits_at, entries);
      }
    }
  });
  return entries;
}

std::vector<Entry> paged_entries(const Subject& subject, const std::string& quantity, bool& is_unsigned) {
  const bool is_id = quantity == id_name;
  const std::optional<int> axis = axis_of(quantity);
  const Snapshot& snapshot = subject.shard.snapshot();
  const analysis::Patches patches(subject, is_id || axis ? std::vector<std::string>() : std::vector{quantity},
                                  "Listing the particles");
  std::atomic<bool> has_unsigned = false;
  const auto visit = [&](const analysis::Patch& patch, std::vector<Entry>& entries) {
    const Origin origin = patch.origin_in_atlas();
    const uint64_t start = start_of(subject, {&patch.group()}) + origin.share.first;
    const Buffer<int64_t> ids = is_id ? read_ids(snapshot, origin) : Buffer<int64_t>();
    const auto index_of = [&](size_t i) { return origin.share.first + i; };
    if (has_unsigned_id(snapshot, origin.part, ids.span(), index_of)) has_unsigned = true;
    const Group::Positions positions = patch.group().positions();
    for (size_t i = 0, slot = patch.begin(); i < patch.size(); ++i, ++slot) {
      if (!patch.passes(slot)) continue;
      entries.push_back(
          {start + i, is_id ? ids[i] : std::bit_cast<int64_t>(axis ? positions[slot][*axis] : patch.field(0)[slot])});
    }
  };
  std::vector<Entry> entries;
  subject.world().together([&] {
    for (const auto& some : patches.tally(entries, visit)) entries.insert(entries.end(), some.begin(), some.end());
  });
  is_unsigned = has_unsigned;
  return entries;
}

// Collective. The values are in the file's units, and on the master alone.
ParticleValues list_values(const Subject& subject, const std::string& quantity) {
  const bool is_id = quantity == id_name;
  bool is_unsigned = false;
  std::vector<Entry> entries =
      (subject.pager != nullptr ? paged_entries : loaded_entries)(subject, quantity, is_unsigned);
  ParticleValues listed{.ids_are_unsigned = subject.world().any(is_unsigned)};
  entries = gathered(subject.world(), std::move(entries));
  subject.world().together([&] {
    if (!std::ranges::is_sorted(entries, {}, &Entry::place)) std::ranges::sort(entries, {}, &Entry::place);
    is_id ? listed.ids.resize(entries.size()) : listed.values.resize(entries.size());
    for (size_t i = 0; i < listed.ids.size(); ++i) listed.ids[i] = entries[i].bits;
    for (size_t i = 0; i < listed.values.size(); ++i) listed.values[i] = std::bit_cast<double>(entries[i].bits);
  });
  return listed;
}

// A quantity as the ranks know it, and how its values are shown.
struct Shown {
  std::string name;
  Dimension dimension;
  UnitSystem system = UnitSystem::file;
};

Shown shown_quantity(const std::string& typed, const Settings& settings, const Facts& facts) {
  if (lower(typed) == id_name) return {id_name, dimensions::number};  // A file without ids numbers its particles.
  Vocabulary vocabulary = vocabulary_of(settings, facts);
  const ResolvedQuantity quantity = vocabulary.quantity(vocabulary.checked_quantity(typed));
  return {quantity.served, quantity.dimension, axis_of(quantity.served) ? UnitSystem::file : settings.style.units};
}

}  // namespace

ParticleValues particle_values(const Master& master, Settings& settings, const std::string& quantity) {
  choose_view(settings, master.source);
  const Facts facts = master.source.facts(settings);
  const auto [name, dimension, system] = shown_quantity(quantity, settings, facts);
  const double factor = conversion(facts.units, dimension, system).factor;
  if (reads_found_halos(name, facts)) master.load(settings, {Layer{.mode = Mode::los, .quantity = name}});
  ParticleValues listed = analyse<list_values>(master, settings, selection_of(settings, master.source), name);
  for (double& value : listed.values) value *= factor;
  listed.unit = unit_name(facts.units, dimension, system);
  return listed;
}

std::string unit_of_values(const std::string& quantity, const Settings& settings, const Facts& facts) {
  const Shown shown = shown_quantity(quantity, settings, facts);
  return unit_name(facts.units, shown.dimension, shown.system);
}

}  // namespace hubble
