// Where things lie in a binary TIPSY file. Nothing in the file says so: it follows from its size and its values.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/family.hpp"
#include "io/records.hpp"

namespace hubble::io::tipsy {

inline constexpr std::array families{Family::gas, Family::dark, Family::star};  // In the file's order.
using Counts = std::array<uint64_t, 3>;

inline uint64_t total(const Counts& counts) { return counts[0] + counts[1] + counts[2]; }

struct Record {
  size_t bytes = 0;
  std::vector<std::string_view> names;  // mass x y z vx vy vz ..., as Hubble calls them, then softening and potential.
  std::vector<Member> members;

  Member member(std::string_view name) const;
};

struct Layout {
  ByteOrder order = ByteOrder::big;
  size_t header_bytes = 32;
  bool double_positions = false;
  bool double_velocities = false;
  bool accelerations = false;  // NEMO's larger records.

  Record record(Family family) const;
  std::string description() const;
};

struct Frame {
  Layout layout;
  uint64_t offset = 0;
  double time = 0;
  Counts counts{};
  uint32_t pad = 0;

  uint64_t start_of(size_t family) const;  // Of its records in the file; 3 gives the frame's end.
  uint64_t end() const { return start_of(3); }
  std::string header() const;
};

bool begins_with_header(std::string_view head);

// Every reading that a header allows, the usual one first.
std::vector<Frame> readings_of(std::string_view header);

// How many of the masses, positions and velocities in these records no simulation would hold.
size_t absurd_values(const Layout& layout, Family family, std::string_view records);

// The file's frames. `double_velocities_alone` is the run's own word, for the one case that values may leave open.
std::vector<Frame> find_frames(const File& file, std::optional<bool> double_velocities_alone = {});

}  // namespace hubble::io::tipsy
