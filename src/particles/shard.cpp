// Loading. shard_choosing.cpp has the rest.
#include "particles/shard.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "particles/cells.hpp"

namespace hubble {
namespace {

// Each column, the place in the file, and one more column while they are put in order.
double bytes_to_load(double particles, size_t columns) { return particles * 4 * static_cast<double>(columns + 2); }

std::span<const float> column_named(const FileColumns& columns, const std::string& name) {
  const auto found = std::ranges::find(columns.names, name);
  return found == columns.names.end() ? std::span<const float>{} : columns.values[found - columns.names.begin()].span();
}

void move_into(Group& group, FileColumns& columns, Progress& progress) {
  for (size_t c = 0; c < columns.names.size(); ++c) {
    group.set_in_file_order(columns.names[c], columns.values[c].span());
    columns.values[c] = {};
    progress.advance(group.size() / columns.names.size());
  }
}

void report_columns(const World& world, const SnapshotInfo& info, FileColumns& columns) {
  world.all_reduce(columns.not_finite, Reduction::sum);
  for (size_t c = 0; c < columns.names.size(); ++c) report_not_finite(info, columns.not_finite[c], columns.names[c]);
}

}  // namespace

Shard::Shard(World world, std::shared_ptr<const Snapshot> snapshot, LoadOptions options)
    : world_(std::move(world)), snapshot_(std::move(snapshot)), options_(options) {}

bool Shard::is_loaded(size_t part, Family family) const {
  return std::ranges::any_of(
      groups_, [&](const Group& group) { return group.origin().part == part && group.family() == family; });
}

bool Shard::stores(size_t part, const std::string& quantity) const {
  const bool ignored = smoothing_.resmooth && (quantity == "h" || quantity == "density");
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

void Shard::refuse_if_too_large(double bytes_on_this_rank) const {
  world_.together([&] {
    const double needed = bytes_on_this_rank * world_.ranks_on_node();
    const auto available = static_cast<double>(available_memory());
    if (needed <= available) return;
    throw environment_error(
        "{}: loading it needs {} of memory on this node, which has {} free; use more nodes, load less with --family or "
        "--region, or save one frame with --center and --width, which streams the file",
        snapshot_->info().path, format_bytes(needed), format_bytes(available));
  });
}

void Shard::load(const Selection& selection, std::span<const std::string> quantities) {
  const std::vector<Part>& parts = snapshot_->info().parts;
  std::vector<std::pair<size_t, Family>> missing;
  double bytes = 0;
  for (size_t part = 0; part < parts.size(); ++part) {
    for (const Family family : families_in(parts[part])) {
      if (parts[part].count == 0 || !takes(selection, family, parts[part].type) || is_loaded(part, family)) continue;
      missing.emplace_back(part, family);
      if (family != parts[part].family || options_.region) continue;
      const double mine = static_cast<double>(parts[part].count) * std::min(1.0, options_.fraction) / world_.size();
      bytes += bytes_to_load(mine, first_columns(parts[part], stored_among(part, quantities)).size());
    }
  }
  if (!missing.empty()) refuse_if_too_large(bytes);
  for (const auto& [part, family] : missing) load_part(part, family, stored_among(part, quantities));

  for (Group& group : groups_) {
    if (!takes(selection, group.family(), group.type())) continue;
    std::vector<std::string> names = stored_among(group.origin().part, quantities);
    std::erase_if(names, [&](const std::string& name) { return group.has(name); });
    if (!names.empty()) load_columns(group, names);
  }
}

void Shard::load_part(size_t part, Family family, std::span<const std::string> quantities) {
  const SnapshotInfo& info = snapshot_->info();
  const std::vector<std::string> names = first_columns(info.parts[part], quantities);
  const std::vector<Share> shares = deal(info.parts[part].count, world_.rank(), world_.size(), options_.fraction);
  uint64_t dealt = 0;
  for (const Share& share : shares) dealt += share.count;
  const double mass_scale =
      static_cast<double>(info.parts[part].count) / static_cast<double>(world_.reduced(dealt, Reduction::sum));

  // Reading and ordering take about as long as each other; with a region, finding the particles is nearly all.
  Progress progress(fmt::format("Reading {} {} particles", format_count(info.parts[part].count), name_of(family)),
                    options_.region ? dealt : 2 * dealt);
  std::vector<Group> loaded;  // Added at the end, so that a failure leaves no part half loaded.
  uint64_t unusable = 0;
  for (const Share& share : shares) {
    Origin origin;
    world_.together([&] {
      origin = find_particles(*snapshot_, part, share, family, options_, options_.region ? &progress : nullptr);
    });
    refuse_if_too_large(bytes_to_load(static_cast<double>(count_of(origin)), names.size()));
    FileColumns columns;
    world_.together([&] {
      columns = read_columns(*snapshot_, origin, names, &progress);
      unusable += drop_unusable(origin, columns);
      CellLayout layout = make_cells({columns.values[0].span(), columns.values[1].span(), columns.values[2].span()},
                                     column_named(columns, "density"));
      Group& group = loaded.emplace_back(family, info.parts[part].type, std::move(origin), std::move(layout.cells),
                                         std::move(layout.order));
      move_into(group, columns, progress);
      group.set("mass", Field().add(group.field("mass"), mass_scale));
    });
    report_columns(world_, info, columns);
  }
  report_not_finite(info, world_.reduced(unusable, Reduction::sum), "position or mass");

  for (Group& group : loaded) {
    Box mine;
    for (size_t cell = 0; cell < group.cells().size(); ++cell) mine.include(group.bounds(cell));
    for (const Box& box : world_.all_gather(mine)) bounds_.include(box);
    group_counts_.push_back(world_.reduced<uint64_t>(group.size(), Reduction::sum));
    count_ += group_counts_.back();
    groups_.push_back(std::move(group));
  }
  lightest_dark_mass_.reset();
}

void Shard::load_columns(Group& group, std::span<const std::string> quantities) {
  refuse_if_too_large(static_cast<double>(group.size()) * 4 * static_cast<double>(quantities.size() + 1));
  Progress progress(fmt::format("Reading {} of {}", join(quantities), name_of(group.family())), 2 * group.size());
  FileColumns columns;
  try {
    world_.together([&] {
      columns = read_columns(*snapshot_, group.origin(), {quantities.begin(), quantities.end()}, &progress);
      move_into(group, columns, progress);
    });
  } catch (...) {
    for (const std::string& name : quantities) group.drop(name);  // The ranks must go on agreeing on what is loaded.
    throw;
  }
  report_columns(world_, snapshot_->info(), columns);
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
