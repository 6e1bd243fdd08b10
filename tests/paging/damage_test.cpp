#include <cstring>
#include <filesystem>
#include <fstream>

#include "core/random.hpp"
#include "io/atlas/atlas.hpp"
#include "io/open.hpp"
#include "live/sitting.hpp"
#include "written.hpp"

namespace hubble {
namespace {

using io::atlas::StoredBlock;

constexpr std::string_view view = "threads 1\nmode los\ncenter 0.1,0,0\nwidth 0.7\nsize 24x24\n";

// An atlas whose bytes are changed, looked at, and put back.
class Victim {
 public:
  Victim() : part_(io::atlas::atlas_of(*open_snapshot(atlas_.path))->layout().parts[0]), sound_(frames()) {}

  const io::atlas::PartLayout& part() const { return part_; }
  const std::string& path() const { return atlas_.path; }

  template <class T>
  T read(uint64_t offset) const {
    T value;
    std::ifstream(path(), std::ios::binary).seekg(offset).read(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  // Whether the change is refused. Otherwise it must leave the exact map as it was, and with `all` the merged one too.
  template <class T>
  bool is_refused(uint64_t offset, const T& value, bool all) const {
    const T sound = read<T>(offset);
    write(offset, value);
    bool refused = false;
    try {
      const std::array<Frame, 2> found = frames();
      CHECK(test::difference(found[0], sound_[0]) < 1e-6);
      if (all) CHECK(test::difference(found[1], sound_[1]) < 1e-6);
    } catch (const Error& error) {
      CAPTURE(error.what());
      CHECK((error.fault() == Fault::data && test::contains(error.what(), path()) &&
             test::contains(error.what(), "damaged")));
      refused = true;
    }
    write(offset, sound);
    return refused;
  }

 private:
  std::array<Frame, 2> frames() const {
    return {test::saved_frame(path(), view), test::saved_frame(path(), std::string(view) + "detail 3e4")};
  }

  template <class T>
  void write(uint64_t offset, const T& value) const {
    std::fstream(path(), std::ios::binary | std::ios::in | std::ios::out)
        .seekp(offset)
        .write(reinterpret_cast<const char*>(&value), sizeof value);
  }

  test::WrittenAtlas atlas_{1.2e5};
  io::atlas::PartLayout part_;
  std::array<Frame, 2> sound_;
};

// The rows of the table that the tree has.
std::vector<uint64_t> reachable(const Victim& victim) {
  std::vector<uint64_t> rows{victim.part().block_rows - 1};
  for (size_t i = 0; i < rows.size(); ++i) {
    const auto block = victim.read<StoredBlock>(victim.part().blocks_offset + rows[i] * sizeof(StoredBlock));
    for (uint32_t child = 0; child < block.children; ++child) rows.push_back(block.first_child + child);
  }
  return rows;
}

TEST_CASE("a flipped bit in the table of blocks is refused, or changes no map") {
  const Victim victim;
  const std::vector<uint64_t> rows = reachable(victim);
  Random random(1);
  int refusals = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const uint64_t offset = victim.part().blocks_offset + rows[random.below(rows.size())] * sizeof(StoredBlock) +
                            random.below(sizeof(StoredBlock));
    CAPTURE(offset);
    refusals += victim.is_refused<uint8_t>(offset, victim.read<uint8_t>(offset) ^ 1 << random.below(8), true) ? 1 : 0;
  }
  CHECK(refusals > 120);
}

TEST_CASE("a tree that is wrong but has its checksums is refused, or leaves the exact map as it was") {
  const Victim victim;
  const std::vector<uint64_t> rows = reachable(victim);
  Random random(2);
  int refusals = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const uint64_t row = rows[random.below(rows.size())], other = rows[random.below(rows.size())];
    const auto offset_of = [&](uint64_t number) { return victim.part().blocks_offset + number * sizeof(StoredBlock); };
    auto block = victim.read<StoredBlock>(offset_of(row));
    const std::array<uint64_t, 6> numbers{0, 1, other, random.below(100'000), random.bits(), ~uint64_t{0}};
    const uint64_t number = numbers[random.below(numbers.size())];
    const int axis = random.below(3), change = random.below(10);
    switch (change) {
      case 0: block.first_child = number; break;
      case 1: block.children = number; break;
      case 2: block.place = number; break;
      case 3: block.count = number; break;
      case 4: block.particles = number; break;
      case 5: block.first_row = number; break;
      case 6: block.box.low[axis] = random.below(2) == 0 ? NAN : block.box.middle()[axis]; break;
      case 7: block.amount *= random.below(2) == 0 ? NAN : 2; break;
      case 8: block.errors.fill(random.below(2) == 0 ? NAN : -1e30F); break;
      default: block = victim.read<StoredBlock>(offset_of(other));
    }
    block.check = io::atlas::checksum(block, victim.part().group, row);
    CAPTURE(row);
    CAPTURE(change);
    refusals += victim.is_refused(offset_of(row), block, false) ? 1 : 0;
  }
  CHECK(refusals > 100);
}

TEST_CASE("points that are not where the tree says, or do not weigh what it says, are refused") {
  const Victim victim;
  const io::atlas::PartLayout& part = victim.part();
  const auto root = victim.read<StoredBlock>(part.blocks_offset + (part.block_rows - 1) * sizeof(StoredBlock));
  const auto offset_of = [&](const char* name) {
    const io::atlas::Array& array = *io::atlas::find_array(part.merged, name);
    return array.offset + root.place * array.row_bytes();
  };
  const std::string coarsest = std::string(view) + "detail 1";
  for (const char* name : {io::atlas::names::positions, io::atlas::names::masses}) {
    const test::WrittenAtlas copy(1.2e5);
    const float far = 7;
    std::fstream(copy.path, std::ios::binary | std::ios::in | std::ios::out)
        .seekp(offset_of(name))
        .write(reinterpret_cast<const char*>(&far), sizeof far);
    CHECK(test::contains(test::error_of([&] { test::saved_frame(copy.path, coarsest); }), "is a damaged atlas"));
  }
}

}  // namespace
}  // namespace hubble
