// Loading. shard_choosing.cpp has the rest.
#include "dataset/shard.hpp"

#include <algorithm>
#include <optional>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "dataset/exact_cut.hpp"
#include "dataset/on_card.hpp"
#include "dataset/one_group.hpp"
#include "dataset/stars.hpp"
#include "space/cells.hpp"

namespace hubble {
namespace {

// Each column, the place in the file, and one more column while they are put in order.
double bytes_to_load(double particles, size_t columns) { return particles * 4 * static_cast<double>(columns + 2); }

std::span<const float> column_named(const FileColumns& columns, const std::string& name) {
  const auto found = std::ranges::find(columns.names, name);
  return found == columns.names.end() ? std::span<const float>{}
                                      : columns.values[found - columns.names.begin()].floats.span();
}

void move_into(Group& group, FileColumns& columns, Progress& progress) {
  for (size_t c = 0; c < columns.names.size(); ++c) {
    group.set_in_file_order(columns.names[c], std::move(columns.values[c]));
    progress.advance(group.size() / columns.names.size());
  }
}

// Adds columns to a group that has its cells, and returns how many values of each are not finite.
std::vector<uint64_t> add_columns(const Snapshot& snapshot, Group& group, std::span<const std::string> names,
                                  Progress& progress) {
  std::vector<uint64_t> not_finite(names.size());
  std::vector<std::string> left;
  for (size_t c = 0; c < names.size(); ++c) {
    if (group.has(names[c])) continue;
    const std::optional<uint64_t> found = load_on_card(snapshot, group, names[c]);
    not_finite[c] = found.value_or(0);
    if (!found) left.push_back(names[c]);
  }
  if (left.empty()) return not_finite;
  FileColumns columns = read_columns(snapshot, group.origin(), left, &progress);
  move_into(group, columns, progress);
  for (size_t c = 0; c < left.size(); ++c)
    not_finite[std::ranges::find(names, left[c]) - names.begin()] = columns.not_finite[c];
  return not_finite;
}

// A sample's particles weigh, and its stars shine, for all those that they stand for.
void scale_masses(Group& group, std::span<const std::string> names, double gain) {
  for (const std::string& name : names) {
    if (gain != 1 && is_a_mass(name)) group.set(name, Field().add(group.field(name), gain));
  }
}

void report_columns(const World& world, const SnapshotInfo& info, std::span<const std::string> names,
                    std::span<uint64_t> not_finite) {
  world.all_reduce(not_finite, Reduction::sum);
  for (size_t c = 0; c < names.size(); ++c) report_not_finite(info, not_finite[c], names[c]);
}

}  // namespace

Shard::Shard(World world, std::shared_ptr<const Snapshot> snapshot, LoadOptions options)
    : world_(std::move(world)), snapshot_(std::move(snapshot)), options_(options) {}

bool Shard::is_loaded(size_t part, Family family) const {
  return std::ranges::any_of(
      groups_, [&](const Group& group) { return group.origin().part == part && group.family() == family; });
}

bool Shard::stores(size_t part, const std::string& quantity) const {
  const bool ignored = smoothing_.resmooth && is_searched(quantity);
  return !ignored && snapshot_->info().parts[part].has(quantity);
}

std::vector<std::string> Shard::stored_among(size_t part, std::span<const std::string> quantities) const {
  std::vector<std::string> stored;
  for (const std::string& quantity : quantities) {
    for (const std::string& source : sources_of(quantity)) {
      if (stores(part, source) && std::ranges::count(stored, source) == 0) stored.push_back(source);
    }
  }
  return stored;
}

void Shard::refuse_if_too_large(double bytes_on_this_rank, int ranks_yet_to_load) const {
  if (gpu_of(*snapshot_)) return;  // The columns are made there.
  const double needed = bytes_on_this_rank * ranks_yet_to_load;
  const auto available = static_cast<double>(available_memory());
  if (needed <= available) return;
  throw environment_error(
      "{}: loading it needs {} of memory on this node, which has {} free; use more nodes, load less with --family or "
      "--region, or save one frame with --center and --width, which streams the file",
      snapshot_->info().path, format_bytes(needed), format_bytes(available));
}

std::vector<Shard::Arrival> Shard::missing(const Selection& selection, std::span<const std::string> quantities) const {
  const std::vector<Part>& parts = snapshot_->info().parts;
  std::vector<Arrival> missing;
  for (size_t part = 0; part < parts.size(); ++part) {
    for (const Family family : families_in(parts[part])) {
      if (parts[part].count == 0 || !takes(selection, family, parts[part].type) || is_loaded(part, family)) continue;
      missing.push_back({part, family, first_columns(parts[part], stored_among(part, quantities))});
    }
  }
  return missing;
}

void Shard::refuse_if_too_large(std::span<const Arrival> wanted) const {
  if (options_.is_partial()) return;  // Its count is known only once the file has been searched.
  double bytes = 0;
  for (const Arrival& arrival : wanted) {
    const Part& part = snapshot_->info().parts[arrival.part];
    const double mine = static_cast<double>(part.count) * std::min(1.0, options_.fraction) / world_.size();
    if (arrival.family == part.family) bytes += bytes_to_load(mine, arrival.names.size());
  }
  refuse_if_too_large(bytes, world_.ranks_on_node());
}

// Null where the whole shard must serve: a neighbour search and the marks need all of a family. So it is where that has
// the particles already, unless it is a sample.
Shard* Shard::one_group_for(const Selection& selection, std::span<const std::string> quantities) {
  const std::optional<StoredGroup> group = may_load_one_group_ ? only_group_of(selection, *snapshot_) : std::nullopt;
  if (!group || options_.group || (options_.fraction >= 1 && missing(selection, {}).empty())) return nullptr;
  for (const std::string& quantity : with_cut_quantities(quantities, selection)) {
    if (std::ranges::count(sources_of(quantity), marked_name) > 0) return nullptr;
    if (!needs_search(selection, quantity)) continue;
    note_once("the neighbour search needs whole families; --region {}:{} loads and searches only the members",
              group->quantity(), group->number);
    return nullptr;
  }
  LoadOptions options = options_;
  options.group = group;
  if (!one_group_ || one_group_->options_ != options) one_group_ = std::make_unique<Shard>(world_, snapshot_, options);
  one_group_->set_smoothing(smoothing_, period_);
  return one_group_.get();
}

void Shard::load(const Selection& selection, std::span<const std::string> quantities) {
  if (Shard* alone = one_group_for(selection, quantities)) return alone->load(selection, quantities);
  if (std::vector<Arrival> wanted = missing(selection, quantities); !wanted.empty()) {
    world_.together([&] { refuse_if_too_large(wanted); });
    world_.together([&] {
      for (Arrival& arrival : wanted) read(arrival);
    });
    for (Arrival& arrival : wanted) adopt(arrival);
  }

  for (Group& group : groups_) {
    if (!takes(selection, group.family(), group.type())) continue;
    std::vector<std::string> names = stored_among(group.origin().part, quantities);
    std::erase_if(names, [&](const std::string& name) { return group.has(name); });
    if (!names.empty()) load_columns(group, names);
  }
}

void Shard::read(Arrival& arrival) const {
  const Part& part = snapshot_->info().parts[arrival.part];
  const double fraction = fraction_to_load(options_, *snapshot_);
  const std::vector<Share> shares = shares_of(*snapshot_, arrival.part, world_.rank(), world_.size(), fraction);
  const uint64_t mine = count_of(shares);
  const double gain = sample_gain(*snapshot_, arrival.part, world_.rank(), world_.size(), fraction);
  // Reading and ordering take about as long as each other; with a region, finding the particles is nearly all.
  Progress progress(fmt::format("Reading {} particles", name_of(arrival.family)), options_.region ? mine : 2 * mine);
  arrival.not_finite.resize(arrival.names.size());
  const bool is_whole = !options_.is_partial() && fraction >= 1;
  for (const Share& share : shares) {
    if (std::optional<Group> group = is_whole ? group_on_card(*snapshot_, arrival.part, share) : std::nullopt) {
      const std::vector<uint64_t> not_finite = add_columns(*snapshot_, *group, arrival.names, progress);
      // Particles without a finite mass must be taken out, which only the host does.
      if (not_finite[std::ranges::find(arrival.names, "mass") - arrival.names.begin()] == 0) {
        for (size_t c = 0; c < not_finite.size(); ++c) arrival.not_finite[c] += not_finite[c];
        arrival.groups.push_back(std::move(*group));
        continue;
      }
    }
    Origin origin = find_particles(*snapshot_, arrival.part, share, arrival.family, options_,
                                   options_.region ? &progress : nullptr);
    refuse_if_too_large(bytes_to_load(static_cast<double>(count_of(origin)), arrival.names.size()), 1);
    FileColumns columns = read_columns(*snapshot_, origin, arrival.names, &progress);
    arrival.unusable += drop_unusable(origin, columns);
    for (size_t c = 0; c < arrival.names.size(); ++c) arrival.not_finite[c] += columns.not_finite[c];
    space::CellLayout layout = space::make_cells(
        {columns.values[0].floats.span(), columns.values[1].floats.span(), columns.values[2].floats.span()},
        column_named(columns, "density"), snapshot_->own_runs(arrival.part).empty() ? world_.size() : 1);
    Group& group = arrival.groups.emplace_back(arrival.family, part.type, std::move(origin), std::move(layout.cells),
                                               std::move(layout.order));
    move_into(group, columns, progress);
    group.keep_tree(layout.turns);
    scale_masses(group, arrival.names, gain);
  }
}

void Shard::adopt(Arrival& arrival) {
  report_columns(world_, snapshot_->info(), arrival.names, arrival.not_finite);
  report_not_finite(snapshot_->info(), world_.reduced(arrival.unusable, Reduction::sum), "position or mass");
  for (Group& group : arrival.groups) {
    for (const Box& box : world_.all_gather(group.bounds())) bounds_.include(box);
    group_counts_.push_back(world_.reduced<uint64_t>(group.size(), Reduction::sum));
    count_ += group_counts_.back();
    groups_.push_back(std::move(group));
  }
  lightest_dark_mass_.reset();
}

void Shard::load_columns(Group& group, std::span<const std::string> quantities) {
  // The mean stands for the other ranks of this node, since ranks that hold their own particles may hold any number.
  const double mean = world_.reduced(static_cast<double>(group.size()), Reduction::sum) / world_.size();
  const double bytes = mean * 4 * static_cast<double>(quantities.size() + 1);
  world_.together([&] { refuse_if_too_large(bytes, world_.ranks_on_node()); });
  Progress progress(fmt::format("Reading {} of {}", join(quantities), name_of(group.family())), 2 * group.size());
  std::vector<uint64_t> not_finite;
  try {
    world_.together([&] { not_finite = add_columns(*snapshot_, group, quantities, progress); });
  } catch (...) {
    for (const std::string& name : quantities) group.drop(name);  // The ranks must go on agreeing on what is loaded.
    throw;
  }
  const double fraction = fraction_to_load(options_, *snapshot_);
  scale_masses(group, quantities, sample_gain(*snapshot_, group.origin().part, world_.rank(), world_.size(), fraction));
  report_columns(world_, snapshot_->info(), quantities, not_finite);
}

void Shard::settle_cuts(std::span<Group* const> groups, const Selection& selection, const Observer& observer) {
  for (Group* group : groups) {
    for (const Cut& cut : selection.cuts) {
      const bool is_scaled_up = is_a_mass(cut.quantity) && options_.fraction < 1;
      if (is_scaled_up || !stores(group->origin().part, cut.quantity)) continue;
      if (!is_unsettled(*snapshot_, *group, cut, observer)) continue;
      Field verdict;
      world_.together([&] { verdict = find_verdict(*snapshot_, *group, cut); });
      keep_verdict(*group, cut, std::move(verdict), selection.cuts);
    }
  }
}

Buffer<int64_t> Shard::read_ids(const Group& group) const {
  const Buffer<int64_t> in_file_order = hubble::read_ids(*snapshot_, group.origin());
  Buffer<int64_t> ids(group.size());
  parallel_ranges(ids.size(), 1 << 16, [&](size_t begin, size_t end, int) {
    for (size_t slot = begin; slot < end; ++slot) ids[slot] = in_file_order[group.order()[slot]];
  });
  return ids;
}

}  // namespace hubble
