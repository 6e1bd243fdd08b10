// The file is a checksum, then a pair of floats for each particle of the family's parts, in the snapshot's order.
// Particles that were not loaded leave holes. Each rank reads and writes its own blocks.
#include "dataset/smoothing_cache.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <filesystem>

#include "core/atomic_file.hpp"
#include "core/discard_on_stop.hpp"
#include "core/log.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "core/threads.hpp"

namespace hubble {
namespace {

using space::Estimate;
using space::Smoothed;

constexpr uint64_t format_version = 1;
constexpr uint64_t checksum_records = 1;

uint64_t mixed(uint64_t hash, double value) { return Random(hash, std::bit_cast<uint64_t>(value)).bits(); }

// A sum of hashes does not depend on how the particles are dealt or ordered.
template <class Hash>
uint64_t sum_over_slots(const Group& group, Hash hash) {
  std::atomic<uint64_t> total = 0;
  parallel_ranges(group.size(), 1 << 16, [&](size_t begin, size_t end, int) {
    uint64_t sum = 0;
    for (size_t slot = begin; slot < end; ++slot) sum += hash(slot);
    total += sum;
  });
  return total;
}

class RecordFile {
 public:
  RecordFile(const std::string& path, int flags) : descriptor_(open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK)) {
    check(descriptor_ >= 0);
  }
  ~RecordFile() { close(descriptor_); }
  RecordFile(const RecordFile&) = delete;
  RecordFile& operator=(const RecordFile&) = delete;

  void read(uint64_t first, void* records, size_t count) const {
    errno = EIO;
    check(std::cmp_equal(pread(descriptor_, records, count * size, static_cast<off_t>(first * size)), count * size));
  }
  void write(uint64_t first, const void* records, size_t count) const {
    errno = ENOSPC;
    check(std::cmp_equal(pwrite(descriptor_, records, count * size, static_cast<off_t>(first * size)), count * size));
  }

 private:
  static constexpr size_t size = sizeof(Estimate);
  static_assert(size == sizeof(uint64_t), "The checksum fills one record.");

  static void check(bool succeeded) {
    if (!succeeded) throw environment_error("{}", std::strerror(errno));
  }

  int descriptor_;
};

// The kept particles of one block of a share.
struct Run {
  uint64_t first = 0;  // Index in the part of the first of them.
  size_t length = 0;   // Up to the last, holes included.
  std::vector<std::pair<uint32_t, uint32_t>> slots_and_offsets;
};

void for_each_run(const Group& group, Progress& progress, const std::function<void(const Run&)>& take) {
  const Origin& origin = group.origin();
  const Buffer<uint32_t> slots = group.slots_in_file_order();
  const auto ordinal = [&](size_t i) { return origin.complete ? static_cast<uint32_t>(i) : origin.kept[i]; };
  Run run;
  for (size_t i = 0; i < group.size();) {
    const uint32_t start = ordinal(i);
    const uint64_t block_end = (start / origin.share.block + uint64_t{1}) * origin.share.block;
    run.slots_and_offsets.clear();
    for (; i < group.size() && ordinal(i) < block_end; ++i)
      run.slots_and_offsets.emplace_back(slots[i], ordinal(i) - start);
    run.first = origin.share.index_in_part(start);
    run.length = run.slots_and_offsets.back().second + 1;
    take(run);
    progress.advance(run.slots_and_offsets.size());
  }
}

uint64_t particles_in(std::span<const Group* const> groups) {
  uint64_t count = 0;
  for (const Group* group : groups) count += group->size();
  return count;
}

}  // namespace

SmoothingCache::SmoothingCache(World world, std::span<const Group* const> groups, Vec3 period,
                               const SmoothingOptions& options, const SnapshotInfo& info, const SearchUnits& units)
    : world_(std::move(world)), groups_(groups) {
  uint64_t records = checksum_records;
  for (size_t part = 0; part < info.parts.size(); ++part) {
    part_starts_.push_back(records);
    const auto in_part = [&](const Group* group) { return group->origin().part == part; };
    if (std::ranges::any_of(groups, in_part)) records += info.parts[part].count;
  }

  uint64_t key = 0;
  world_.together([&] {
    for (const Group* group : groups) {
      const Group::Positions positions = group->positions();
      const Field& mass = group->field("mass");
      key += sum_over_slots(*group, [&](size_t slot) {
        // Adding zero makes -0 and 0 alike: a rank whose values are all equal keeps only one of them.
        const Vec3 at = positions[slot] + 0.0;
        return mixed(mixed(mixed(mixed(record_of(*group, group->index_in_part(slot)), at.x), at.y), at.z), mass[slot]);
      });
    }
  });
  key = world_.reduced(key, Reduction::sum) + format_version;
  for (const double setting :
       {period.x, period.y, period.z, 1.0 * options.neighbors, 1.0 * static_cast<int>(options.estimator)}) {
    key = mixed(key, setting);
  }
  if (units.needs_copies) key = mixed(mixed(mixed(key, units.length), units.mass), units.lightest);
  const std::string snapshot = std::filesystem::path(info.path).filename().string().substr(0, 128);
  path_ = std::filesystem::path(options.cache) /
          fmt::format("{}.{}.{:016x}.smooth", snapshot, name_of(groups.front()->family()), key);

  world_.together([&] {
    std::error_code error;
    if (world_.is_master()) std::filesystem::create_directories(options.cache, error);
    if (error)
      throw environment_error("{}: cannot hold the cache ({}); name another folder", options.cache, error.message());
  });
}

uint64_t SmoothingCache::record_of(const Group& group, uint64_t index_in_part) const {
  return part_starts_[group.origin().part] + index_in_part;
}

uint64_t SmoothingCache::checksum(const std::vector<Smoothed>& results) const {
  uint64_t sum = 0;
  world_.together([&] {
    for (size_t i = 0; i < groups_.size(); ++i) {
      const Group& group = *groups_[i];
      sum += sum_over_slots(group, [&](size_t slot) {
        return mixed(mixed(record_of(group, group.index_in_part(slot)), results[i].h[slot]), results[i].density[slot]);
      });
    }
  });
  return world_.reduced(sum, Reduction::sum);
}

std::optional<std::vector<Smoothed>> SmoothingCache::read() const {
  if (!world_.any(access(path_.c_str(), F_OK) == 0)) return std::nullopt;
  std::vector<Smoothed> results;
  uint64_t stored_checksum = 0;
  Progress progress("Reading the cache", particles_in(groups_));
  try {
    world_.together([&] {
      const RecordFile file(path_, O_RDONLY);
      file.read(0, &stored_checksum, checksum_records);
      for (const Group* group : groups_) {
        Smoothed& result =
            results.emplace_back(space::Smoothed{Buffer<float>(group->size()), Buffer<float>(group->size())});
        for_each_run(*group, progress, [&](const Run& run) {
          std::vector<Estimate> records(run.length);
          file.read(record_of(*group, run.first), records.data(), run.length);
          for (const auto& [slot, offset] : run.slots_and_offsets) {
            result.h[slot] = records[offset].h;
            result.density[slot] = records[offset].density;
          }
        });
      }
    });
    if (!world_.any(checksum(results) != stored_checksum)) return results;
    warn("{}: is damaged, and will be replaced", path_);
  } catch (const Error& error) {
    if (error.fault() == Fault::cancelled) throw;
    warn("{}: cannot be read ({}), and will be replaced", path_, error.what());
  }
  return std::nullopt;
}

void SmoothingCache::write(const std::vector<Smoothed>& results) const {
  const uint64_t sum = checksum(results);
  Progress progress("Writing the cache", particles_in(groups_));
  std::optional<AtomicFile> output;
  try {
    world_.together([&] {
      if (world_.is_master()) output.emplace(path_);
    });
    const auto guard = discard_on_stop(output);
    const std::string temporary = world_.broadcast_value(output ? output->temporary_path() : "");
    world_.together([&] {
      const RecordFile file(temporary, O_WRONLY);
      if (world_.is_master()) file.write(0, &sum, checksum_records);
      for (size_t i = 0; i < groups_.size(); ++i) {
        for_each_run(*groups_[i], progress, [&](const Run& run) {
          std::vector<Estimate> records(run.length);
          for (const auto& [slot, offset] : run.slots_and_offsets)
            records[offset] = {results[i].h[slot], results[i].density[slot]};
          file.write(record_of(*groups_[i], run.first), records.data(), run.length);
        });
      }
    });
    world_.together([&] {
      if (output) output->commit();
    });
  } catch (const Error& error) {
    if (error.fault() == Fault::cancelled) throw;
    warn("{}: was not saved ({}); the cache needs a writable folder that all ranks see", path_, error.what());
  }
}

}  // namespace hubble
