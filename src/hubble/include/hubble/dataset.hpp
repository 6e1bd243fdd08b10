#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hubble/arrays.hpp"
#include "hubble/context.hpp"
#include "hubble/map.hpp"
#include "hubble/measurement.hpp"

namespace hubble {

// One of the options that `hubble --help` lists, as its flag would give it: {"width", "50kpc"}, {"width", 2.5} or
// {"face-on"}.
struct HUBBLE_API Keyword {
  Keyword(std::string option, std::string argument = {}) : name(std::move(option)), value(std::move(argument)) {}
  Keyword(std::string option, double number);

  std::string name;
  std::string value;
};

// Like flags, they take effect in a fixed order, whatever their order here.
using Keywords = std::vector<Keyword>;

struct Halos;  // See hubble/halos.hpp.

struct DatasetInfo {
  std::string title;                    // The file's name.
  uint64_t particles = 0;               // Of the whole output, whatever is shown.
  double time = 0;                      // As the file gives it.
  size_t outputs = 1;                   // In the series.
  std::vector<std::string> families;    // Those that have particles.
  std::vector<std::string> quantities;  // Stored and derived, of the families on show.
  std::optional<double> redshift;       // Of a cosmological run.
  std::array<double, 3> period{};       // 0 where an axis is open.
};

// Particles, with the options that say how they are seen. A dataset never changes: view() makes another, which shares
// the particles that are loaded. They are read when they are first needed, and freed with the last dataset that has
// them.
//
// Every call is collective. All ranks of the context make it, rank 0's arguments count, and each gets the same result
// or the same Error. The exception is Fault::bug, which may be one rank's alone: the job must then be ended.
class HUBBLE_API Dataset {
 public:
  // Several files are a series in time. With none, the keyword `sample` names generated particles.
  static Dataset open(const Context& context, const std::vector<std::string>& files, const Keywords& keywords = {});

  // Each rank gives its own particles. The ranks list the same families and columns, and their arrays must stay as they
  // are for as long as this dataset or a view of it is in use.
  static Dataset from_arrays(const Context& context, const std::vector<ParticleArrays>& particles,
                             const ArrayHeader& header = {}, const Keywords& keywords = {});

  // What has to be searched for, such as {"center", "shrink"}, is found here, once.
  Dataset view(const Keywords& keywords) const;

  DatasetInfo info() const;
  std::string option(const std::string& name) const;  // Its value, with what Hubble would choose filled in.

  Map map(const Keywords& keywords = {}) const;  // The values that a .npy file would hold.

  // A sphere is "R" or "X,Y,Z,R". What is left out comes from the view: its centre, and half its width.
  Measurements measure(const std::string& sphere = {}, const Keywords& keywords = {}) const;
  Measurements profile(const std::string& sphere = {}, const Keywords& keywords = {}) const;

  // The catalogue that the option `halos` names, or an atlas's own. Without either, they are found by
  // friends-of-friends.
  Halos halos(const Keywords& keywords = {}) const;
  Halos subhalos(const Keywords& keywords = {}) const;  // Only a finder's catalogue has any.

  // A quantity of the shown particles that have it, in the file's order. It is in the units shown, but x, y and z are
  // the file's coordinates.
  ParticleValues values(const std::string& quantity, const Keywords& keywords = {}) const;
  std::string unit_of(const std::string& quantity) const;  // The unit of those values. It reads no particles.

  // Writes a picture, a map or a movie on rank 0, as -o does.
  void save(const std::string& path, const Keywords& keywords = {}) const;
  // The bytes of the file that save() would write under a name with this ending, such as ".png".
  std::string encode(const std::string& ending, const Keywords& keywords = {}) const;
  // Writes the particles, as --write does.
  void write(const std::string& path, const Keywords& keywords = {}) const;

  // The line for a POSIX shell on which the program shows the same, and saves it if an output is named. Arrays have no
  // file, so the word FILE stands for them.
  std::string command(const std::string& output = {}) const;

  // These are for Hubble's own front ends, and not for callers.
  struct Shared;
  struct State;
  explicit Dataset(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  const State& state() const { return *state_; }

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace hubble
