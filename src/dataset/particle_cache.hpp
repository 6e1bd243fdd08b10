// Keeps a few numbers for each particle between runs, on any number of ranks.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>

#include "dataset/group.hpp"
#include "io/snapshot.hpp"
#include "parallel/world.hpp"

namespace hubble {

// A file is named by a hash of the particles' positions and masses, and of whatever else the numbers depend on. Any
// change to those gives another name, whatever the snapshot's path or date. All methods are collective.
class ParticleCache {
 public:
  struct Contents {
    std::vector<Buffer<float>> columns;  // By slot. The first group's come first, and then the next one's.
    Bytes rest;                          // What belongs to no particle. Every rank has all of it.
  };
  using BitsOfSlot = std::function<uint64_t(size_t slot)>;

  // Each particle has `width` numbers.
  ParticleCache(World world, std::span<const Group* const> groups, const SnapshotInfo& info, size_t width);

  void depend_on(std::initializer_list<double> settings);
  void depend_on_quantity(std::string_view name);  // Of the groups that have it.
  void depend_on_values(const std::function<BitsOfSlot(const Group&)>& values_of);
  // After those, it names the file SNAPSHOT.PARTICLES.HASH.ENDING. It throws if the folder cannot be made.
  void place(const std::string& folder, std::string_view particles, std::string_view ending);

  const std::string& path() const { return path_; }
  std::optional<Contents> read() const;  // Empty if the file is absent or damaged.
  // Failure is a warning: the results are still good.
  void write(std::span<const std::span<const float>> columns, std::span<const std::byte> rest = {}) const;

 private:
  uint64_t record_of(const Group& group, uint64_t index_in_part) const;
  uint64_t offset_of(uint64_t record) const;
  // The sum over all particles of hash_of(index of the group)(record, slot).
  template <class HashOf>
  uint64_t sum_of_hashes(HashOf hash_of) const;
  uint64_t checksum(std::span<const std::span<const float>> columns, std::span<const std::byte> rest) const;

  World world_;
  std::vector<const Group*> groups_;
  size_t width_;
  std::vector<uint64_t> part_starts_;  // In records, by part, and then their end.
  uint64_t key_ = 0;
  std::string snapshot_name_;
  std::string path_;
};

}  // namespace hubble
