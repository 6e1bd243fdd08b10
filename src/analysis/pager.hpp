// Particles that are not loaded, but are read from a file where a measurement needs them: those of an atlas.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "dataset/selected_group.hpp"

namespace hubble {

// Which particles are wanted, with which quantities.
struct Query {
  Selection selection;
  std::vector<std::string> quantities;
  Observer observer;
};

// What is known of some neighbouring particles before they are read.
struct Region {
  Box box;
  double most_density = infinity;
  uint64_t particles = 0;
};

// A *stand-in* is some thousands of points that are read in place of all the particles of a region. Together they have
// the region's mass.
enum class StandIns {
  exact_sums,  // Only those that also have its centre of mass.
  rough,       // Also a random subset, unless there are cuts, which may leave it too few.
  any,
};

// Where a pass has to look. Any of the functions may be empty.
struct Quest {
  std::function<bool(const Region&)> enters;
  std::function<bool(const Region&)> takes_stand_in;
  StandIns stand_ins = StandIns::rough;
  // The regions that promise most come first, a few at a time, so that `enters` can learn from them.
  std::function<double(const Region&)> promise;
};

struct PagedCell {
  const SelectedGroup* chosen = nullptr;
  uint32_t cell = 0;
  uint64_t first_row = 0;   // Of real particles in their part, where they are consecutive.
  double multiplicity = 1;  // How many particles each of its points stands for, on average.
  bool is_merged = false;
};

class Pager {
 public:
  // `rows` is how many more of the selected particles have now been read or passed over.
  using Visit = std::function<void(std::span<const PagedCell> cells, uint64_t rows)>;

  virtual ~Pager() = default;

  // It gives the errors and notes of Particles::choose(), alike on all ranks, and returns the particles before any cut.
  virtual uint64_t check(const Query& query) const = 0;
  // Not collective. It reads this rank's share, and visits as much at a time as fits in memory.
  virtual void for_each_turn(const Query& query, const Quest& quest, const Visit& visit) = 0;

  virtual Box bounds(const Selection& selection) const = 0;  // Of its whole families.
};

}  // namespace hubble
