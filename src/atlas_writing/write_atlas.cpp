#include "atlas_writing/write_atlas.hpp"

#include "atlas_writing/atlas_writer.hpp"
#include "atlas_writing/halo_numbers.hpp"
#include "atlas_writing/overview.hpp"
#include "core/discard_on_stop.hpp"
#include "core/text.hpp"
#include "dataset/export/target.hpp"
#include "io/atlas/creating.hpp"
#include "io/atlas/stored_halos.hpp"

namespace hubble {
namespace {

using atlas_writing::Job;
using io::atlas::Atlas;

// Collective. Calls then(file, path) once the atlas is whole. Only the master has the file, which goes away unless it
// is committed.
template <class Then>
void with_new_atlas(const Job& job, const Atlas* ancestor, Then then) {
  std::optional<AtomicFile> file;
  job.world.together([&] {
    if (job.world.is_master()) file.emplace(job.options.path);
  });
  const auto guard = discard_on_stop(file);
  const std::string path = job.world.broadcast_value(file ? file->temporary_path() : std::string());
  atlas_writing::write_into(job, path, ancestor != nullptr ? &ancestor->layout() : nullptr);
  const AtlasHalos& halos = job.options.halos;
  job.world.together([&] {
    if (file && !halos.origin.empty()) io::atlas::store_halos(path, job.options.path, *halos.catalog);
  });
  then(file, path);
}

void commit(const World& world, std::optional<AtomicFile>& file) {
  world.together([&] {
    if (file) file->commit();
  });
}

void write_whole(const Job& job, const Atlas* ancestor) {
  with_new_atlas(job, ancestor, [&](std::optional<AtomicFile>& file, const std::string&) { commit(job.world, file); });
}

void write_overview(const Job& job, const Atlas& atlas) {
  std::shared_ptr<const Snapshot> overview;
  job.world.together([&] { overview = atlas_writing::overview_of(atlas, job.options.detail); });
  AtlasOptions options{.path = job.options.path, .keep = job.options.keep, .period = job.options.period};
  options.halos = job.options.halos;
  options.halos.found.clear();
  write_whole({job.world, *overview, options, job.memory}, &atlas);
}

// Levels come from a whole atlas, which is written beside the overview and removed again.
void write_overview_of_source(const Job& job) {
  with_new_atlas(job, io::atlas::atlas_of(job.snapshot), [&](std::optional<AtomicFile>& file, const std::string& path) {
    std::shared_ptr<const Snapshot> whole;
    job.world.together([&] { whole = open_snapshot(path); });
    whole->info().count() <= job.options.detail ? commit(job.world, file)
                                                : write_overview(job, *io::atlas::atlas_of(*whole));
  });
}

}  // namespace

bool names_an_atlas(const std::string& path) { return lower(path).ends_with(".hdf5") || lower(path).ends_with(".h5"); }

void write_atlas(const World& world, const Snapshot& snapshot, const AtlasOptions& options) {
  world.together([&] {
    io::atlas::check_can_create(options.path);
    if (world.is_master()) check_snapshot_target(options.path);
  });
  const uint64_t memory = options.memory > 0 ? options.memory : available_memory() / 2 / world.ranks_on_node();
  atlas_writing::HaloNumbers halo_numbers;
  const Job job{world, snapshot, options, atlas_writing::Allowance(world.reduced(memory, Reduction::min)),
                &halo_numbers};
  for (size_t part = 0; !options.halos.found.empty() && part < snapshot.info().parts.size(); ++part) {
    const auto [first, count] = rows_of_rank(job, part);
    halo_numbers.add_part(world, options.halos.found, first, count);
  }
  const Atlas* atlas = io::atlas::atlas_of(snapshot);
  if (options.detail == 0 || options.detail >= snapshot.info().count()) {
    write_whole(job, atlas);
  } else if (atlas != nullptr && !options.load.is_partial() && !options.smoothing.resmooth) {
    write_overview(job, *atlas);
  } else {
    write_overview_of_source(job);
  }
}

}  // namespace hubble
