#include "analysis/records.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"

namespace hubble {
namespace {

constexpr uint64_t nowhere = std::numeric_limits<uint64_t>::max();

uint64_t particles_before(const SnapshotInfo& info, size_t part) {
  uint64_t count = 0;
  for (size_t earlier = 0; earlier < part; ++earlier) count += info.parts[earlier].count;
  return count;
}

// The lowest index with this id among this rank's particles.
uint64_t search_ids(const Snapshot& snapshot, size_t part, int64_t id, const World& world, Progress& progress) {
  std::vector<uint64_t> found(thread_count(), nowhere);
  std::vector<std::vector<int64_t>> ids(thread_count());
  for (const Share& share : shares_of(snapshot, part, world.rank(), world.size())) {
    parallel_for(share.blocks(), [&](size_t block, int thread) {
      const uint64_t first = share.first + block * share.stride;
      progress.advance(share.block_size(block));
      if (first > found[thread]) return;
      std::vector<int64_t>& read = ids[thread];
      read.resize(share.block_size(block));
      snapshot.read(part, first, read.size(), std::array{Destination{"id", read.data()}});
      const auto match = std::ranges::find(read, id);
      if (match != read.end()) found[thread] = std::min<uint64_t>(found[thread], first + (match - read.begin()));
    });
  }
  return std::ranges::min(found);
}

// A damaged array costs its own line, and not the whole particle.
std::optional<double> read_property(const Snapshot& snapshot, FileRecord record, const std::string& name,
                                    std::vector<std::string>& complaints) {
  try {
    double value = 0;
    snapshot.read(record.part, record.index, 1, std::array{Destination{name, &value}});
    return value;
  } catch (const Error& error) {
    if (error.fault() != Fault::data) throw;
    complaints.push_back(fmt::format("{} is left out: {}", name, error.what()));
    return std::nullopt;
  }
}

// The digits of a value that was read as a double, if it is a whole number that a result line would round.
std::optional<std::string> read_digits(const Snapshot& snapshot, FileRecord record, const Quantity& quantity,
                                       double value) {
  const bool is_bare = quantity.dimension == Dimension{} || quantity.dimension == dimensions::number;
  const bool is_long = value == std::floor(value) && std::abs(value) >= 1e8 && value >= -0x1p63 && value <= 0x1p64;
  if (!is_bare || !is_long || snapshot.is_single(record.part, quantity.name)) return std::nullopt;
  if (std::abs(value) < 0x1p53) return fmt::format("{:.0f}", value);
  int64_t bits = 0;
  try {
    snapshot.read(record.part, record.index, 1, std::array{Destination{quantity.name, &bits}});
  } catch (const Error& error) {
    if (error.fault() != Fault::data) throw;
    return std::nullopt;  // It is text such as 1e18, which is no integer.
  }
  if (static_cast<double>(bits) == value) return std::to_string(bits);
  const auto without_sign = static_cast<uint64_t>(bits);
  return static_cast<double>(without_sign) == value ? std::optional(std::to_string(without_sign)) : std::nullopt;
}

PickedParticle read_record(const Snapshot& snapshot, FileRecord record, std::vector<std::string>& complaints) {
  const Part& part = snapshot.info().parts[record.part];
  PickedParticle particle{static_cast<int64_t>(particles_before(snapshot.info(), record.part) + record.index),
                          part.family};
  std::vector<Destination> destinations;
  for (const Quantity& quantity : part.quantities) {
    const auto axis = std::ranges::find(position_names, quantity.name) - position_names.begin();
    if (quantity.name == "id") {
      destinations.push_back({quantity.name, &particle.id});
    } else if (axis < 3) {
      destinations.push_back({quantity.name, &particle.position[static_cast<int>(axis)]});
    } else if (const std::optional<double> value = read_property(snapshot, record, quantity.name, complaints)) {
      particle.properties.emplace_back(quantity.name, *value);
      if (const auto digits = read_digits(snapshot, record, quantity, *value))
        particle.digits.emplace_back(quantity.name, *digits);
    }
  }
  snapshot.read(record.part, record.index, 1, destinations);
  for (const auto& [name, value] : particle.properties) {
    if (name == "tform" && value < 0) particle.family = part.family_if_negative_tform.value_or(part.family);
  }
  return particle;
}

std::optional<size_t> slot_of(const Group& group, FileRecord record) {
  const Origin& origin = group.origin();
  const std::optional<uint32_t> in_share = origin.share.ordinal_of(record.index);
  if (origin.part != record.part || !in_share) return std::nullopt;
  uint64_t ordinal = *in_share;
  if (!origin.complete) {
    const auto kept = std::ranges::lower_bound(origin.kept, ordinal);
    if (kept == origin.kept.end() || *kept != ordinal) return std::nullopt;
    ordinal = kept - origin.kept.begin();
  }
  size_t slot = 0;
  parallel_ranges(group.size(), 1 << 20, [&, order = group.order()](size_t begin, size_t end, int) {
    const std::span<const uint32_t> some = order.subspan(begin, end - begin);
    if (const auto found = std::ranges::find(some, ordinal); found != some.end()) slot = begin + (found - some.begin());
  });
  return slot;
}

// A computed h or density replaces the file's, as it does in the picture.
void add_computed(const Shard& shard, FileRecord record, PickedParticle& particle) {
  using Properties = decltype(particle.properties);
  const std::vector<std::string> names = searched_quantities();
  Properties mine;
  shard.world().together([&] {
    for (const Group& group : shard.groups()) {
      if (std::ranges::none_of(names, [&](const std::string& name) { return group.has(name); })) continue;
      const std::optional<size_t> slot = slot_of(group, record);
      for (const std::string& name : names) {
        if (slot && group.has(name)) mine.emplace_back(name, group.field(name)[*slot]);
      }
    }
  });
  for (const Properties& properties : shard.world().all_gather(mine)) {
    for (const auto& property : properties) {
      std::erase_if(particle.properties, [&](const auto& stored) { return stored.first == property.first; });
      particle.properties.push_back(property);
    }
  }
}

void move_to_present(const Subject& subject, FileRecord record, PickedParticle& particle) {
  std::optional<Vec3> mine;
  const std::vector<SelectedGroup> groups = subject.with({.families = {particle.family}}).choose({});
  subject.world().together([&] {
    for (const SelectedGroup& chosen : groups) {
      const Provenance from = subject.provenance(*chosen.group);
      std::optional<size_t> slot = from.later == record.later ? slot_of(*from.group, record) : std::nullopt;
      if (slot && from.slots != nullptr) {
        const auto found = std::ranges::lower_bound(*from.slots, *slot);
        slot =
            found != from.slots->end() && *found == *slot ? std::optional(found - from.slots->begin()) : std::nullopt;
      }
      if (slot) mine = chosen.group->positions()[*slot];
    }
  });
  for (const std::optional<Vec3>& position : subject.world().all_gather(mine)) {
    particle.position = position.value_or(particle.position);
  }
}

}  // namespace

FileRecord find_id(const Subject& subject, int64_t id) {
  const Snapshot& snapshot = subject.shard.snapshot();
  const SnapshotInfo& info = snapshot.info();
  Progress progress("Looking for an id", particles_of_rank(snapshot, subject.world().rank(), subject.world().size()));
  for (size_t part = 0; part < info.parts.size(); ++part) {
    uint64_t index = static_cast<uint64_t>(id) - particles_before(info, part);
    if (info.parts[part].has("id")) {
      subject.world().together([&] { index = search_ids(snapshot, part, id, subject.world(), progress); });
      index = subject.world().reduced(index, Reduction::min);
    }
    if (index < info.parts[part].count) return {part, index};
  }
  if (std::ranges::any_of(info.parts, [](const Part& part) { return part.has("id"); })) {
    throw usage_error("{}: has no particle with the id {}; pick shows the id of the one under the cursor", info.path,
                      id);
  }
  throw usage_error("{}: has no particle {}; it stores no ids, so its {} particles are numbered from 0", info.path, id,
                    format_count(info.count()));
}

PickedParticle describe(const Subject& subject, FileRecord record) {
  const Shard& output = subject.output(record.later);
  const World& world = subject.world();
  std::optional<PickedParticle> mine;
  std::vector<std::string> complaints;
  world.together([&] {
    for (const Share& share : shares_of(output.snapshot(), record.part, world.rank(), world.size())) {
      if (share.ordinal_of(record.index)) mine = read_record(output.snapshot(), record, complaints);
    }
  });
  PickedParticle particle;
  for (const std::optional<PickedParticle>& read : world.all_gather(mine)) particle = read.value_or(particle);
  for (const std::vector<std::string>& some : world.all_gather(complaints)) {
    for (const std::string& complaint : some) warn("{}", complaint);
  }
  add_computed(output, record, particle);
  if (subject.between != nullptr) move_to_present(subject, record, particle);
  return particle;
}

}  // namespace hubble
