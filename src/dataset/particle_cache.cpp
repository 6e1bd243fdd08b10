// The file is a checksum, then a record of floats for each particle of the groups' parts, in the snapshot's order, and
// then the rest. Particles that were not loaded leave holes. Each rank reads and writes its own blocks.
#include "dataset/particle_cache.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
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

constexpr uint64_t format_version = 1;
constexpr uint64_t first_record = 1;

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

  uint64_t size() const {
    const off_t end = lseek(descriptor_, 0, SEEK_END);
    check(end >= 0);
    return end;
  }
  template <class T>
  void read(uint64_t offset, std::span<T> items) const {
    transfer(pread, offset, std::as_writable_bytes(items), EIO);
  }
  template <class T>
  void write(uint64_t offset, std::span<T> items) const {
    transfer(pwrite, offset, std::as_bytes(items), ENOSPC);
  }

 private:
  static void check(bool succeeded) {
    if (!succeeded) throw environment_error("{}", std::strerror(errno));
  }

  template <class Call, class Byte>
  void transfer(Call call, uint64_t offset, std::span<Byte> bytes, int error_at_end) const {
    for (size_t done = 0; done < bytes.size();) {
      errno = error_at_end;
      const ssize_t more =
          call(descriptor_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
      check(more > 0);
      done += more;
    }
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

template <class HashOf>
uint64_t ParticleCache::sum_of_hashes(HashOf hash_of) const {
  uint64_t sum = 0;
  world_.together([&] {
    for (size_t i = 0; i < groups_.size(); ++i) {
      const Group& group = *groups_[i];
      const auto hash = hash_of(i);
      sum +=
          sum_over_slots(group, [&](size_t slot) { return hash(record_of(group, group.index_in_part(slot)), slot); });
    }
  });
  return world_.reduced(sum, Reduction::sum);
}

ParticleCache::ParticleCache(World world, std::span<const Group* const> groups, const SnapshotInfo& info, size_t width)
    : world_(std::move(world)),
      groups_(groups.begin(), groups.end()),
      width_(width),
      part_starts_{first_record},
      snapshot_name_(std::filesystem::path(info.path).filename().string().substr(0, 128)) {
  for (size_t part = 0; part < info.parts.size(); ++part) {
    const auto in_part = [&](const Group* group) { return group->origin().part == part; };
    part_starts_.push_back(part_starts_.back() + (std::ranges::any_of(groups, in_part) ? info.parts[part].count : 0));
  }
  key_ = format_version + sum_of_hashes([&](size_t i) {
           return [positions = groups[i]->positions(), &mass = groups[i]->field("mass")](uint64_t record, size_t slot) {
             // Adding zero makes -0 and 0 alike: a rank whose values are all equal keeps only one of them.
             const Vec3 at = positions[slot] + 0.0;
             return mixed(mixed(mixed(mixed(record, at.x), at.y), at.z), mass[slot]);
           };
         });
}

void ParticleCache::depend_on(std::initializer_list<double> settings) {
  for (const double setting : settings) key_ = mixed(key_, setting);
}

void ParticleCache::depend_on_quantity(std::string_view name) {
  depend_on_values([&](const Group& group) {
    return [field = group.has(name) ? group.field(name) : Field(NAN)](size_t slot) {
      return std::isnan(field[slot]) ? 1 : std::bit_cast<uint64_t>(field[slot] + 0.0);
    };
  });
}

void ParticleCache::depend_on_values(const std::function<BitsOfSlot(const Group&)>& values_of) {
  const uint64_t sum = sum_of_hashes([&](size_t i) {
    return [bits_of = values_of(*groups_[i])](uint64_t record, size_t slot) {
      return Random(record, bits_of(slot)).bits();
    };
  });
  key_ = Random(key_, sum).bits();
}

void ParticleCache::place(const std::string& folder, std::string_view particles, std::string_view ending) {
  path_ = std::filesystem::path(folder) / fmt::format("{}.{}.{:016x}.{}", snapshot_name_, particles, key_, ending);
  world_.together([&] {
    std::error_code error;
    if (world_.is_master()) std::filesystem::create_directories(folder, error);
    if (error) throw environment_error("{}: cannot hold the cache ({}); name another folder", folder, error.message());
  });
}

uint64_t ParticleCache::record_of(const Group& group, uint64_t index_in_part) const {
  return part_starts_[group.origin().part] + index_in_part;
}

uint64_t ParticleCache::offset_of(uint64_t record) const {
  return sizeof(uint64_t) + (record - first_record) * width_ * sizeof(float);
}

uint64_t ParticleCache::checksum(std::span<const std::span<const float>> columns,
                                 std::span<const std::byte> rest) const {
  uint64_t sum = sum_of_hashes([&](size_t i) {
    return [own = columns.subspan(i * width_, width_)](uint64_t hash, size_t slot) {
      for (const std::span<const float> column : own) hash = mixed(hash, column[slot]);
      return hash;
    };
  });
  for (size_t done = 0; done < rest.size(); done += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &rest[done], std::min(sizeof(word), rest.size() - done));
    sum = Random(sum, word).bits();
  }
  return sum;
}

std::optional<ParticleCache::Contents> ParticleCache::read() const {
  if (!world_.any(access(path_.c_str(), F_OK) == 0)) return std::nullopt;
  Contents contents;
  uint64_t stored_checksum = 0;
  Progress progress("Reading the cache", particles_in(groups_));
  try {
    world_.together([&] {
      const RecordFile file(path_, O_RDONLY);
      file.read(0, std::span(&stored_checksum, 1));
      for (const Group* group : groups_) {
        for (size_t c = 0; c < width_; ++c) contents.columns.emplace_back(group->size());
        const std::span<Buffer<float>> own = std::span(contents.columns).last(width_);
        for_each_run(*group, progress, [&](const Run& run) {
          std::vector<float> records(run.length * width_);
          file.read(offset_of(record_of(*group, run.first)), std::span(records));
          for (size_t c = 0; c < width_; ++c) {
            for (const auto& [slot, offset] : run.slots_and_offsets) own[c][slot] = records[offset * width_ + c];
          }
        });
      }
      const uint64_t end = offset_of(part_starts_.back());
      contents.rest.resize(std::max(end, file.size()) - end);
      file.read(end, std::span(contents.rest));
    });
    const std::vector<std::span<const float>> columns(contents.columns.begin(), contents.columns.end());
    if (!world_.any(checksum(columns, contents.rest) != stored_checksum)) return contents;
    warn("{}: is damaged, and will be replaced", path_);
  } catch (const Error& error) {
    if (error.fault() == Fault::cancelled) throw;
    warn("{}: cannot be read ({}), and will be replaced", path_, error.what());
  }
  return std::nullopt;
}

void ParticleCache::write(std::span<const std::span<const float>> columns, std::span<const std::byte> rest) const {
  const uint64_t sum = checksum(columns, rest);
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
      if (world_.is_master()) {
        file.write(0, std::span(&sum, 1));
        file.write(offset_of(part_starts_.back()), rest);
      }
      for (size_t i = 0; i < groups_.size(); ++i) {
        for_each_run(*groups_[i], progress, [&](const Run& run) {
          std::vector<float> records(run.length * width_);
          for (size_t c = 0; c < width_; ++c) {
            for (const auto& [slot, offset] : run.slots_and_offsets)
              records[offset * width_ + c] = columns[i * width_ + c][slot];
          }
          file.write(offset_of(record_of(*groups_[i], run.first)), std::span(records));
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
